// The kinds of destination that an endpoint may have in place of a URL.
import { z } from 'zod';
import type { DestinationConfig, Receiver } from '../domain/endpoint/receiver';
import { parseTarget } from './http/receiver-url';
import { kafka } from './kafka/kind';
import type { DestinationKind } from './kind';
import type { Server } from './network/server';
import { poll } from './poll/kind';
import { rabbitmq } from './rabbitmq/kind';
import { withSecretsMasked } from './secret-fields';
import { sqs } from './sqs/kind';

const KINDS = {
  sqs,
  rabbitmq,
  kafka,
  poll,
};

export const DESTINATION_KINDS: Record<string, DestinationKind> = KINDS;

type KindSchema = (typeof KINDS)[keyof typeof KINDS]['schema'];

export const destinationSchema = z
  .discriminatedUnion('type', Object.values(KINDS).map(({ schema }) => schema) as [KindSchema], {
    error: ({ code }) => (code === 'invalid_union' ? `must be one of ${Object.keys(KINDS).join(', ')}` : undefined),
  })
  .meta({ id: 'Destination', description: 'Where messages go, in place of a URL.' });

export const kindOf = ({ type }: DestinationConfig) => DESTINATION_KINDS[type]!;

/** With its credentials masked, so that anyone who may see the endpoint may see it. */
export const maskedDestination = (destination: DestinationConfig) =>
  withSecretsMasked(kindOf(destination).schema, destination);

/** The server that a call first connects to; undefined for a kind that makes no connection. */
export function firstServerOf({ url, destination }: Receiver): Server | undefined {
  return destination ? kindOf(destination).servers(destination)[0] : parseTarget(url);
}
