import type { Destination } from './destination';
import type { HttpClientOptions } from './http/http-client';
import { createHttpDestination } from './http/http-destination';
import { signedMessage } from './signing/signer';

/** The destination that operations send through: it signs each message, and hands it to the receiver's protocol. */
export function createDestination(options: HttpClientOptions): Destination {
  const http = createHttpDestination(options);
  return {
    ...http,
    send: (receiver, message) => http.send(receiver, signedMessage(receiver, message)),
  };
}
