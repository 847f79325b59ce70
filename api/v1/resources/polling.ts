import { z } from 'zod';
import { durationMs } from '../../../core/domain/duration';
import { POLL_TOKEN_PREFIX } from '../../../core/domain/endpoint/pull';
import { duration, text } from '../../../core/domain/input';
import { formatTime } from '../../../core/domain/time';
import { rotatePollToken, signInWithPollToken } from '../../../core/operations/polling/tokens';
import { readBearerKey } from '../../http/read-request';
import { route, TENANT_ACCESS } from '../../http/route';
import { timestamp } from '../fields';

const MOST_IN_A_POLL = 1000;
const DEFAULT_LIMIT = 100;

const deliveryIds = z.array(text(128).trim()).max(MOST_IN_A_POLL).nullish();

/** A bare number counts seconds, as it does for queues' long polls. */
const durationOrSeconds = (min: string, max: string) =>
  z.preprocess((value) => (/^\d+(\.\d+)?$/.test(String(value)) ? `${value}s` : value), duration(min, max)).nullish();

const pollInput = z.strictObject({
  limit: z
    .int()
    .min(0)
    .max(MOST_IN_A_POLL)
    .nullish()
    .meta({
      description: `The most messages to fetch; ${DEFAULT_LIMIT} unless given. With 0, the call only acknowledges and releases.`,
    }),
  wait: durationOrSeconds('0s', '60s').meta({
    description: 'How long to wait if nothing is ready, up to 60s. It does not wait unless this is given.',
    example: '30s',
  }),
  ack: deliveryIds.meta({ description: 'The `delivery_id` of each message that has been handled.' }),
  release: deliveryIds.meta({
    description: 'Messages to give back unhandled. They come again at once, and use no attempt.',
  }),
  ack_within: durationOrSeconds('1s', '1h').meta({
    description:
      "The time to acknowledge the messages of this response, up to 1h. The policy's `timeout` unless given.",
    example: '2m',
  }),
});

const messageSchema = z
  .object({
    delivery_id: z.string(),
    event_id: z.string().meta({ description: 'The same each time that the event comes.' }),
    event_type: z.string(),
    attempt: z.int().meta({ description: 'Counts from 1.' }),
    headers: z.record(z.string(), z.string()).meta({ description: "The signature's headers, with lower-case names." }),
    body: z.string().meta({ description: 'Exactly the text that was signed.' }),
    ack_by: timestamp.meta({ description: 'It comes again unless it is acknowledged by then.' }),
  })
  .meta({ id: 'PolledMessage' });

export const pollTokenSchema = z
  .string()
  .meta({ description: 'It can poll this endpoint, and nothing else. It is shown only once.' });

export const pollingRoutes = [
  route({
    ...TENANT_ACCESS,
    method: 'POST',
    path: '/v1/webhook-endpoints/{id}/poll',
    name: 'pollEndpoint',
    summary: "Fetch and acknowledge a polling endpoint's messages",
    description:
      "It takes the endpoint's `poll_token` as its key too. What is not acknowledged comes again, and a late or repeated acknowledgement is harmless. A response holds 4 MiB of messages at most, or one larger message.",
    isPoll: true,
    ownIdempotency: true,
    signIn(request, { id }, { store }) {
      const key = readBearerKey(request);
      // PostgreSQL refuses a NUL, which no id holds.
      return key.startsWith(POLL_TOKEN_PREFIX)
        ? signInWithPollToken(store, String(id).replaceAll('\0', ' '), key)
        : undefined;
    },
    body: pollInput,
    response: z.object({ data: z.array(messageSchema) }),
    problems: ['not_a_polling_endpoint'],
    async handle({ principal, params, body, inTurn, closed }, { poller }) {
      const messages = await poller.poll({
        principal,
        endpointId: params.id,
        limit: body.limit ?? DEFAULT_LIMIT,
        waitMs: body.wait ? durationMs(body.wait) : 0,
        ack: body.ack ?? [],
        release: body.release ?? [],
        ackWithinMs: body.ack_within ? durationMs(body.ack_within) : undefined,
        signal: closed(),
        inTurn,
      });
      return { data: messages.map((message) => ({ ...message, ack_by: formatTime(message.ack_by) })) };
    },
  }),
  route({
    ...TENANT_ACCESS,
    method: 'POST',
    path: '/v1/webhook-endpoints/{id}/poll-token/rotate',
    name: 'rotatePollToken',
    action: 'endpoint.poll_token_rotated',
    summary: "Replace a polling endpoint's token",
    description: 'The old token stops working at once. Deliveries wait for the consumers to get the new one.',
    response: z.object({ poll_token: pollTokenSchema }),
    problems: ['not_a_polling_endpoint'],
    handle: async ({ principal, params }, { store }) => ({
      poll_token: await rotatePollToken(store, principal, params.id),
    }),
  }),
];
