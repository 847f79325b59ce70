import { WIRE_HEADER_NAMES } from '../signing/wire-headers';

const SET_BY_HOOKLINE = new Set(
  [...WIRE_HEADER_NAMES, 'host', 'content-type', 'content-length', 'content-encoding', 'traceparent'].map((name) =>
    name.toLowerCase(),
  ),
);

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
const MAX_VALUE_LENGTH = 8192;

/** Null if an endpoint may send this header, else why not. The value may be a credential, and is never quoted. */
export function headerRefusal(name: string, value: string): string | null {
  if (name.length > MAX_NAME_LENGTH) return `A header's name is at most ${MAX_NAME_LENGTH} characters`;
  if (!HTTP_TOKEN.test(name)) {
    return `${JSON.stringify(name)} is not a header name: use letters, digits and hyphens, with no space or colon`;
  }
  if (SET_BY_HOOKLINE.has(name.toLowerCase())) return `${name} is reserved: Hookline sets it`;
  if (HOP_BY_HOP.has(name.toLowerCase())) return `${name} is reserved: it controls the connection`;
  if (/[\r\n]/.test(value)) return `The value of ${name} holds a line break`;
  if (/[^\t -~\xa0-\xff]/.test(value)) {
    return `The value of ${name} holds a control or non-Latin character, which HTTP cannot carry: encode it first`;
  }
  if (value.length > MAX_VALUE_LENGTH) return `The value of ${name} is over ${MAX_VALUE_LENGTH} characters`;
  return null;
}
