import type { Receiver } from '../../domain/endpoint/receiver';
import { MASK, maskUrl } from '../../domain/endpoint/url-masks';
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

type Header = [name: string, value: string, loggedValue?: string];

const TRACEPARENT = /^[\da-f]{2}-[\da-f]{32}-[\da-f]{16}-[\da-f]{2}$/;
const PRINTABLE_ASCII = /^[ -~]+$/;

/** Where two sources set one header, the later wins: our defaults, the URL's credentials, custom headers, OAuth2, the wire. */
export function createHeaderWriter(
  receiver: Receiver,
  { userAgent, basicAuthorization }: { userAgent: string; basicAuthorization: string | null },
): HeaderWriter {
  const fixed: Header[] = [
    ['Content-Type', 'application/json'],
    // Some web application firewalls refuse a request that has no Accept.
    ['Accept', '*/*'],
    ['User-Agent', userAgent],
  ];
  if (basicAuthorization) fixed.push(['Authorization', basicAuthorization, `Basic ${MASK}`]);
  for (const [name, value] of Object.entries(receiver.headers)) fixed.push([name, value, MASK]);
  const url = signedUrlOf(receiver);

  return ({ signatureHeaders, traceparent, tracestate }, accessToken) => {
    const headers = [...fixed];
    if (accessToken !== null) headers.push(['Authorization', `Bearer ${accessToken}`, `Bearer ${MASK}`]);
    for (const [name, value] of Object.entries(signatureHeaders())) {
      headers.push([name, asUtf8Bytes(value), value.replaceAll(url, () => maskUrl(url))]);
    }
    if (traceparent && TRACEPARENT.test(traceparent)) {
      headers.push(['traceparent', traceparent]);
      if (tracestate && PRINTABLE_ASCII.test(tracestate)) headers.push(['tracestate', tracestate]);
    }
    return lastOfEachName(headers);
  };
}

/** undici writes each character as one byte. An event's type may be in any script, and is signed as UTF-8. */
function asUtf8Bytes(value: string): string {
  return PRINTABLE_ASCII.test(value) ? value : Buffer.from(value).toString('latin1');
}

function lastOfEachName(headers: Header[]): RequestHeaders {
  const byName = new Map(headers.map((header) => [header[0].toLowerCase(), header]));
  const written: RequestHeaders = { sent: [], logged: {} };
  for (const [lowerName, [name, value, loggedValue = value]] of byName) {
    written.sent.push(name, value);
    written.logged[lowerName] = loggedValue;
  }
  return written;
}
