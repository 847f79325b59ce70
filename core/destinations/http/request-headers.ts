import type { Message, Receiver } from '../../domain/endpoint/receiver';
import { signingKeyOf, wireHeaders } from '../signing/wire-headers';

/** One request's headers, twice over. */
export interface RequestHeaders {
  /** Names and values in turn, as undici takes them. */
  sent: string[];
  /** Lower-case names, with credentials masked. */
  logged: Record<string, string>;
}

/** Signs a message now, and gives all the headers that go with it. */
export type HeaderWriter = (message: Message, body: Buffer, accessToken: string | null) => RequestHeaders;

type Header = [name: string, value: string, loggedValue?: string];

const MASK = '***';
const TRACEPARENT = /^[\da-f]{2}-[\da-f]{32}-[\da-f]{16}-[\da-f]{2}$/;

/** Of the three sources of `Authorization`, OAuth2 wins over a custom header, and that over the URL's credentials. */
export function createHeaderWriter(
  receiver: Receiver,
  { userAgent, basicAuthorization }: { userAgent: string; basicAuthorization: string | null },
): HeaderWriter {
  const keys = receiver.secrets.map(signingKeyOf);
  const byName = new Map<string, Header>([
    ['content-type', ['Content-Type', 'application/json']],
    ['user-agent', ['User-Agent', userAgent]],
  ]);
  if (basicAuthorization) byName.set('authorization', ['Authorization', basicAuthorization, `Basic ${MASK}`]);
  for (const [name, value] of Object.entries(receiver.headers)) byName.set(name.toLowerCase(), [name, value, MASK]);
  if (receiver.oauth2) byName.delete('authorization');
  const fixed: RequestHeaders = { sent: [], logged: {} };
  for (const header of byName.values()) add(fixed, ...header);

  return (message, body, accessToken) => {
    const headers = { sent: fixed.sent.slice(), logged: Object.assign({}, fixed.logged) };
    if (accessToken !== null) add(headers, 'Authorization', `Bearer ${accessToken}`, `Bearer ${MASK}`);
    const signed: Record<string, string> = wireHeaders(message, body, keys, Date.now());
    for (const name in signed) add(headers, name, signed[name] ?? '');
    if (message.traceparent && TRACEPARENT.test(message.traceparent)) add(headers, 'traceparent', message.traceparent);
    return headers;
  };
}

function add({ sent, logged }: RequestHeaders, name: string, value: string, loggedValue = value): void {
  sent.push(name, value);
  logged[name.toLowerCase()] = loggedValue;
}
