import { z } from 'zod';
import type { DestinationKind } from '../kind';

const schema = z.strictObject({ type: z.literal('poll') }).meta({
  id: 'PollDestination',
  title: 'Polling',
  description: 'Nothing is sent. A consumer fetches each message with a token, and it is delivered once acknowledged.',
});

export const poll = {
  schema,
  isPulled: true,
  address: () => 'poll://consumer',
  servers: () => [],
  createSender: () => ({
    async send(_config, message) {
      const headers = Object.entries(message.headers()).map(([name, value]) => [name.toLowerCase(), value]);
      return { headers: Object.fromEntries(headers), body: message.body.toString() };
    },
    async close() {},
  }),
} satisfies DestinationKind<z.output<typeof schema>>;
