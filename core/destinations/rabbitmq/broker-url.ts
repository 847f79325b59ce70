import { unescape } from 'node:querystring';
import { brokerAt, withoutInvisibles } from '../messaging/broker-address';
import type { Server } from '../network/server';

export interface BrokerUrl {
  /** The form that is stored. It has no query, where other clients keep their own tuning. */
  href: string;
  server: Server;
  username: string;
  password: string;
  virtualHost: string;
}

const ESCAPING = 'percent-encode any / ? or # in a password';

/** Throws an error that says what is wrong. It never quotes the text, which holds a password. */
export function parseBrokerUrl(text: string): BrokerUrl {
  const trimmed = withoutInvisibles(text);
  if (!/^amqps?:\/\//i.test(trimmed)) throw new Error('must start with amqps:// or amqp://');
  if (/[\p{Cc}\p{Cs}]|%00/u.test(trimmed)) throw new Error('must not hold a line break or another control character');

  const url = URL.parse(trimmed);
  const secure = url?.protocol === 'amqps:';
  const server = url && brokerAt(url.hostname, Number(url.port || (secure ? 5671 : 5672)), secure);
  if (!url || !server || `${url.pathname}${url.search}${url.hash}`.includes('@')) {
    throw new Error(`is malformed: check its host and port, and ${ESCAPING}`);
  }
  // Clients fall back on guest:guest, which would be a credential that nobody gave.
  if (!url.username || !url.password)
    throw new Error('must have a user and a password, as in amqps://user:password@host');
  const virtualHost = unescape(url.pathname.slice(1)) || '/';
  if (Buffer.byteLength(virtualHost) > 255) throw new Error('has a virtual host of more than 255 bytes');

  url.search = url.hash = '';
  return { href: url.href, server, username: unescape(url.username), password: unescape(url.password), virtualHost };
}
