import { urlParts } from '../../domain/endpoint/url-masks';
import { normalizeUrl, parseTarget } from '../http/receiver-url';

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
  const whole = own.path === '/' ? path.replace(/^\/\//, '/') : path;
  return normalizeUrl(own.scheme + (own.credentials && `${own.credentials}@`) + own.host + whole);
}
