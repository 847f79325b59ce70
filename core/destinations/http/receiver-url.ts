import { unescape } from 'node:querystring';

/** A URL taken apart for calling. */
export interface Target {
  origin: string;
  secure: boolean;
  /** A name in its ASCII form, or an IP address without brackets. */
  host: string;
  port: number;
  /** With the query. */
  path: string;
  /** The `Authorization` value for the URL's user and password, if it has any. */
  basicAuthorization: string | null;
}

/**
 * The form in which a URL is stored and called: trimmed, without a fragment, and with its query as it was written.
 * An error never quotes the text, which may hold a password.
 */
export function normalizeUrl(text: string): string {
  const { url, query } = parse(text);
  return url.href + query;
}

export function parseTarget(text: string): Target {
  const { url, query } = parse(text);
  const secure = url.protocol === 'https:';
  return {
    origin: url.origin,
    secure,
    host: withoutBrackets(url.hostname),
    port: Number(url.port || (secure ? 443 : 80)),
    path: url.pathname + query,
    basicAuthorization: url.username || url.password ? basic(unescape(url.username), unescape(url.password)) : null,
  };
}

export function basic(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}

export function withoutBrackets(host: string): string {
  return host.startsWith('[') ? host.slice(1, -1) : host;
}

/** The query is kept apart because `URL` rewrites characters such as `'` in it, and a signed query would break. */
function parse(text: string): { url: URL; query: string } {
  // Text copied from a page or a chat often brings an invisible character with it.
  const trimmed = text.replace(/^[\s\p{Cf}]+|(?<![\s\p{Cf}])[\s\p{Cf}]+$/gu, '');
  if (!/^https?:\/\//i.test(trimmed)) throw new Error('The URL must start with https:// or http://');
  if (/^https?:\/\/(https?:)?\//i.test(trimmed)) throw new Error('The URL has no host, or has its scheme twice');
  if (/[\p{Cc}\p{Cs}]/u.test(trimmed)) throw new Error('The URL holds a line break or another control character');

  const [, base = '', query = ''] = /^([^?#]*)(\?[^#]*)?/.exec(trimmed) ?? [];
  if (!URL.canParse(base)) {
    throw new Error('The URL is malformed: check its host and port, and percent-encode any / ? or # in a password');
  }
  const url = new URL(base);
  if (url.port === '0') throw new Error("The URL's port must be from 1 to 65535");
  return { url, query: query.replace(/[^!-~]+/g, encodeURIComponent) };
}
