import { z } from 'zod';
import { text } from '../../domain/input';
import type { DestinationKind } from '../kind';
import { hostAndPortOf } from '../messaging/broker-address';
import { parseBrokerUrl } from './broker-url';

const brokerUrl = z
  .string()
  .max(2000)
  .check((context) => {
    try {
      context.value = parseBrokerUrl(context.value).href;
    } catch (error) {
      context.issues.push({ code: 'custom', message: (error as Error).message, input: context.value });
    }
  });

const shortString = text(255)
  .trim()
  .refine((value) => Buffer.byteLength(value) <= 255, 'must be at most 255 bytes');

const schema = z
  .strictObject({
    type: z.literal('rabbitmq'),
    url: brokerUrl.meta({
      title: 'Broker URL',
      description: 'With a user and a password, and the virtual host as its path. `amqps://` uses TLS.',
      example: 'amqps://hookline:password@rabbit.example.com/production',
      'x-secret': 'password',
    }),
    exchange: shortString.nullish().meta({
      title: 'Exchange',
      description: 'It must exist. Without one, a message goes to the queue that its routing key names.',
      example: 'webhooks',
    }),
    routing_key: shortString.nullish().meta({ title: 'Routing key', description: "The event's type unless given." }),
  })
  .meta({
    id: 'RabbitMqDestination',
    title: 'RabbitMQ',
    description: 'A message is delivered once the broker has routed it to a queue and confirmed it.',
  });

export type RabbitMqConfig = z.output<typeof schema>;

function address({ url, exchange, routing_key }: RabbitMqConfig): string {
  const { server, virtualHost } = parseBrokerUrl(url);
  const path = [virtualHost, exchange || 'amq.default', ...(routing_key ? [routing_key] : [])];
  return `${server.secure ? 'amqps' : 'amqp'}://${hostAndPortOf(server)}/${path.map(encodeURIComponent).join('/')}`;
}

export const rabbitmq = {
  schema,
  address,
  servers: ({ url }) => [parseBrokerUrl(url).server],
  createSender: (network) => (require('./sender') as typeof import('./sender')).createRabbitMqSender(network),
} satisfies DestinationKind<RabbitMqConfig>;
