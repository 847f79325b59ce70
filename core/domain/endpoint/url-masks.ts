// Many receivers put a token in their URL's path or query, so those parts are as secret as the signing secret.
import type { Receiver } from './receiver';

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

/** Where a receiver's messages go, for anyone to read. */
export const publicAddressOf = ({ url, destination }: Receiver) => (destination ? url : maskUrl(url));

/** The scheme, host and port. Unlike `URL`, it reads any scheme, and a list of hosts. */
export function originOf(url: string): string {
  const { scheme, host } = urlParts(url);
  return scheme + host;
}

/** The parts of a normalized URL, as they are written in it. `host` includes the port, and `path` the query. */
export function urlParts(url: string): Record<'scheme' | 'credentials' | 'host' | 'path', string> {
  const [, scheme = '', credentials = '', host = '', path = ''] =
    /^([a-z]+:\/\/)(?:([^/?#]*)@)?([^/?#]*)(.*)$/is.exec(url) ?? [];
  return { scheme, credentials, host, path };
}
