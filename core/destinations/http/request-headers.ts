import type { Receiver } from '../../domain/endpoint/receiver';
import { MASK } from '../../domain/endpoint/url-masks';
import type { SignedMessage } from '../destination';
import { signedUrlOf } from '../signing/signer';

/** One request's headers, as they are sent and as they are logged. */
export interface RequestHeaders {
  /** Names and values in turn, as undici takes them. */
  sent: string[];
  /** Lower-case names, with credentials masked. */
  logged: Record<string, string>;
}

/** Gives all the headers for a message that is about to be sent. */
export type HeaderWriter = (message: SignedMessage, accessToken: string | null) => RequestHeaders;

const TRACEPARENT = /^[\da-f]{2}-[\da-f]{32}-[\da-f]{16}-[\da-f]{2}$/;
const PRINTABLE_ASCII = /^[ -~]+$/;

/** Where two sources set one header, the later wins: our defaults, the URL's credentials, custom headers, the script's, the message's media type, OAuth2, the wire. */
export function createHeaderWriter(
  receiver: Receiver,
  { userAgent, basicAuthorization }: { userAgent: string; basicAuthorization: string | null },
): HeaderWriter {
  const fixed: RequestHeaders = { sent: [], logged: {} };
  set(fixed, 'Content-Type', 'application/json');
  // Some web application firewalls refuse a request that has no Accept.
  set(fixed, 'Accept', '*/*');
  set(fixed, 'User-Agent', userAgent);
  if (basicAuthorization) set(fixed, 'Authorization', basicAuthorization, `Basic ${MASK}`);
  for (const [name, value] of Object.entries(receiver.headers)) set(fixed, name, value, MASK);
  const ownUrl = signedUrlOf(receiver);

  return ({ signatureHeaders, mediaType, traceparent, tracestate, scripted }, accessToken) => {
    const headers = { sent: fixed.sent.slice(), logged: Object.assign({}, fixed.logged) };
    const url = scripted?.url ? signedUrlOf({ url: scripted.url }) : ownUrl;
    if (scripted) for (const [name, value] of Object.entries(scripted.headers)) set(headers, name, value, MASK);
    if (mediaType) set(headers, 'Content-Type', mediaType);
    if (accessToken !== null) set(headers, 'Authorization', `Bearer ${accessToken}`, `Bearer ${MASK}`);
    for (const [name, value] of Object.entries(signatureHeaders())) {
      set(headers, name, asUtf8Bytes(value), value.includes(url) ? MASK : value);
    }
    if (traceparent && TRACEPARENT.test(traceparent)) {
      set(headers, 'traceparent', traceparent);
      if (tracestate && PRINTABLE_ASCII.test(tracestate)) set(headers, 'tracestate', tracestate);
    }
    return headers;
  };
}

/** undici writes each character as one byte. An event's type may be in any script, and is signed as UTF-8. */
function asUtf8Bytes(value: string): string {
  return PRINTABLE_ASCII.test(value) ? value : Buffer.from(value).toString('latin1');
}

/** Adds a header, in place of any earlier one of that name. */
function set({ sent, logged }: RequestHeaders, name: string, value: string, loggedValue = value): void {
  const lowerName = name.toLowerCase();
  if (Object.hasOwn(logged, lowerName)) {
    const earlier = sent.findIndex((text, at) => at % 2 === 0 && text.toLowerCase() === lowerName);
    sent.splice(earlier, 2);
  }
  sent.push(name, value);
  logged[lowerName] = loggedValue;
}
