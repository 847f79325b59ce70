// A URL's path and query may hold a token, so a script is shown `/***` in their place, and may build on that.
import { MASK, maskUrl, urlParts } from '../../domain/endpoint/url-masks';
import { normalizeUrl, parseTarget } from '../http/receiver-url';

const OWN_PATH = `/${MASK}`;

export function urlShownToScript(url: string): string {
  const { scheme, host, path } = urlParts(url);
  return maskUrl(scheme + host + path);
}

function splitAtQuery(path: string): [path: string, query: string] {
  const at = path.indexOf('?');
  return at === -1 ? [path, ''] : [path.slice(0, at), path.slice(at + 1)];
}

/** What follows `/***` is added to the endpoint's own path and query. */
function withOwnPath(own: string, added: string): string {
  const [ownPath, ownQuery] = splitAtQuery(own);
  const [path, query] = splitAtQuery(added.replace(/^&/, '?'));
  const queries = [ownQuery, query].filter(Boolean).join('&');
  return (path.startsWith('/') ? ownPath.replace(/\/$/, '') : ownPath) + path + (queries && `?${queries}`);
}

/** The URL to call for the one that a script returned. Throws an Error, in words for its author, if it may not be called. */
export function urlFromScript(ownUrl: string, returned: string): string {
  const own = urlParts(ownUrl);
  const url = normalizeUrl(/^\/(?!\/)/.test(returned) ? own.scheme + own.host + returned : returned);
  const { credentials, path } = urlParts(url);
  const { origin } = parseTarget(ownUrl);
  if (credentials || parseTarget(url).origin !== origin) {
    throw new Error(`only the path and the query can be changed, so it must start with ${origin}/`);
  }
  // A script that adds "/x" to a URL that is a bare host has doubled its slash.
  const added = own.path === '/' ? path.replace(/^\/\//, '/') : path;
  const whole = path.startsWith(OWN_PATH) ? withOwnPath(own.path, path.slice(OWN_PATH.length)) : added;
  return normalizeUrl(own.scheme + (own.credentials && `${own.credentials}@`) + own.host + whole);
}
