import { z } from 'zod';
import { text } from '../../domain/input';
import type { DestinationKind } from '../kind';
import { brokerAt, hostAndPortOf, withoutInvisibles } from '../messaging/broker-address';
import type { Server } from '../network/server';

const DEFAULT_PORT = 9092;
const MOST_BROKERS = 10;

/** As Kafka's own clients do, it ignores a listener's name before the host, as in `SASL_SSL://host:9092`. */
function parseBroker(written: string, secure = false): Server | null {
  const [, host, port] = /^(?:\w+:\/\/)?(\[.*]|[^:]+)(?::(\d+))?\/?$/.exec(written) ?? [];
  return host ? brokerAt(host, Number(port ?? DEFAULT_PORT), secure) : null;
}

const broker = z
  .string()
  .max(300)
  .check((context) => {
    const server = parseBroker(context.value);
    if (server) context.value = hostAndPortOf(server);
    else
      context.issues.push({
        code: 'custom',
        message: 'must be a host and a port, such as kafka.example.com:9092',
        input: context.value,
      });
  });

/** Kafka's own settings list brokers in one text, with commas. */
const splitBrokers = (given: unknown) =>
  [given].flat().flatMap((item) =>
    typeof item === 'string'
      ? withoutInvisibles(item)
          .split(/[\s,]+/)
          .filter(Boolean)
      : item,
  );

const sasl = z.strictObject({
  mechanism: z
    .preprocess(
      (given) => (typeof given === 'string' ? given.trim().toLowerCase() : given),
      z.enum(['plain', 'scram-sha-256', 'scram-sha-512']),
    )
    .nullish()
    .meta({ title: 'SASL mechanism', description: '`plain` unless given.' }),
  username: text(256).trim().min(1).meta({ title: 'SASL user', description: 'A user who may write to the topic.' }),
  password: text(2000)
    .min(1)
    .meta({ title: 'SASL password', description: "That user's password.", 'x-secret': 'value' }),
});

const schema = z
  .strictObject({
    type: z.literal('kafka'),
    brokers: z
      .preprocess((given) => (given == null ? given : splitBrokers(given)), z.array(broker).min(1).max(MOST_BROKERS))
      .meta({
        title: 'Brokers',
        description: `Up to ${MOST_BROKERS} bootstrap servers, each as \`host:port\`.`,
        example: ['kafka.example.com:9092'],
      }),
    topic: z
      .string()
      .trim()
      .regex(/^[\w.-]{1,249}$/, 'must be 1 to 249 letters, digits, ".", "_" or "-"')
      .refine((name) => name !== '.' && name !== '..', 'must not be "." or ".."')
      .meta({ title: 'Topic', description: 'It must exist: it is never created.', example: 'webhooks' }),
    tls: z
      .boolean()
      .nullish()
      .meta({ title: 'Use TLS', description: 'Whether every connection uses TLS. Off unless given.' }),
    sasl: sasl.nullish().meta({ title: 'Login', description: 'For brokers that need a SASL login.' }),
  })
  .meta({
    id: 'KafkaDestination',
    title: 'Kafka',
    description: 'A message is delivered once all in-sync replicas have it.',
  });

export type KafkaConfig = z.output<typeof schema>;

export const bootstrapServersOf = ({ brokers, tls }: KafkaConfig) =>
  brokers.map((written) => parseBroker(written, tls ?? false)!);

export const kafka = {
  schema,
  address: ({ brokers, topic }) => `kafka://${brokers[0]}/${topic}`,
  servers: bootstrapServersOf,
  createSender: (network) => (require('./sender') as typeof import('./sender')).createKafkaSender(network),
} satisfies DestinationKind<KafkaConfig>;
