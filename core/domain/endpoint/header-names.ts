const SET_BY_HOOKLINE = new Set(['host', 'content-length', 'content-encoding', 'traceparent']);

const HOP_BY_HOP = new Set([
  'connection',
  'expect',
  'http2-settings',
  'keep-alive',
  'proxy-authenticate',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'transfer-encoding',
  'upgrade',
]);

const HTTP_TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const MAX_NAME_LENGTH = 256;

/** Null if an endpoint or a wire may set a header of this name, else why not. */
export function headerNameRefusal(name: string): string | null {
  if (name.length > MAX_NAME_LENGTH) return `A header's name is at most ${MAX_NAME_LENGTH} characters`;
  if (!HTTP_TOKEN.test(name)) {
    return `${JSON.stringify(name)} is not a header name: use letters, digits and hyphens, with no space or colon`;
  }
  if (SET_BY_HOOKLINE.has(name.toLowerCase())) return `${name} is reserved: Hookline sets it`;
  if (HOP_BY_HOP.has(name.toLowerCase())) return `${name} is reserved: it controls the connection`;
  return null;
}
