import type { Destination } from './destination';
import type { HttpClientOptions } from './http/http-client';
import { createHttpDestination } from './http/http-destination';
import { firstServerOf } from './kinds';
import { createMessagingDestination } from './messaging/messaging-destination';
import { createNetwork } from './messaging/network';
import { reach } from './network/reach';
import { routeThrough } from './network/route';
import { signedMessage } from './signing/signer';

/** The destination that operations send through: it signs each message, and hands it to the receiver's protocol. */
export function createDestination(options: HttpClientOptions): Destination {
  const route = routeThrough(options.proxyUrl);
  const http = createHttpDestination(options);
  const messaging = createMessagingDestination(createNetwork(options.guard, route));
  return {
    send: (receiver, message) =>
      (receiver.destination ? messaging : http).send(receiver, signedMessage(receiver, message)),
    reach: (receiver, timeoutMs) => reach(options.guard, route, firstServerOf(receiver)!, timeoutMs),
    async close() {
      await Promise.all([http.close(), messaging.close()]);
    },
  };
}
