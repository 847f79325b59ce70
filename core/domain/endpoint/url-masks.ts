// Many receivers put a token in their URL's path or query, so those parts are as secret as the signing secret.

/** Shown in place of a credential. Sent back in a change, it means "as it is". */
export const MASK = '***';

/**
 * The URL for those who may read secrets: whole, but for its password. Where there is no password the user is masked,
 * since that is how an API key is written.
 */
export function maskPassword(url: string): string {
  return url.replace(/^(\s*[a-z]+:\/\/(?:[^:/?#]*:)?)[^/?#]+@/i, `$1${MASK}@`);
}

/** The URL for everyone else, and for all that is stored unencrypted: only its scheme, host and port can be read. */
export function maskUrl(url: string): string {
  const { scheme, credentials, host, path } = urlParts(url);
  return `${scheme}${credentials && `${MASK}@`}${host}${path.length > 1 ? `/${MASK}` : path}`;
}

/** The parts of a normalized URL, as they are written in it. `host` includes the port, and `path` the query. */
export function urlParts(url: string): Record<'scheme' | 'credentials' | 'host' | 'path', string> {
  const [, scheme = '', credentials = '', host = '', path = ''] =
    /^([a-z]+:\/\/)(?:([^/?#]*)@)?([^/?#]*)(.*)$/is.exec(url) ?? [];
  return { scheme, credentials, host, path };
}
