// Made from each kind's schema by `npm run generate`. Do not edit.
import type { DestinationKind } from './destination-kind';

export const DESTINATION_KINDS: DestinationKind[] = [
  {
    type: 'sqs',
    title: 'Amazon SQS',
    description: 'A message is delivered once the queue has it.',
    fields: [
      {
        name: 'queue_url',
        title: 'Queue URL',
        description: 'A queue whose name ends in `.fifo` is sent to as a FIFO queue.',
        control: 'text',
        isRequired: true,
        example: 'https://sqs.eu-west-1.amazonaws.com/123456789012/webhooks',
      },
      {
        name: 'region',
        title: 'Region',
        description: "Read from the queue's URL unless given, or else `us-east-1`.",
        control: 'text',
        isRequired: false,
      },
      {
        name: 'access_key_id',
        title: 'Access key ID',
        description: 'Of an IAM user that may `sqs:SendMessage` to the queue.',
        control: 'text',
        isRequired: true,
      },
      {
        name: 'secret_access_key',
        title: 'Secret access key',
        description: 'The secret of that access key.',
        control: 'secret',
        isRequired: true,
      },
    ],
  },
  {
    type: 'rabbitmq',
    title: 'RabbitMQ',
    description: 'A message is delivered once the broker has routed it to a queue and confirmed it.',
    fields: [
      {
        name: 'url',
        title: 'Broker URL',
        description: 'With a user and a password, and the virtual host as its path. `amqps://` uses TLS.',
        control: 'text',
        isRequired: true,
        holdsPassword: true,
        example: 'amqps://hookline:password@rabbit.example.com/production',
      },
      {
        name: 'exchange',
        title: 'Exchange',
        description: 'It must exist. Without one, a message goes to the queue that its routing key names.',
        control: 'text',
        isRequired: false,
        example: 'webhooks',
      },
      {
        name: 'routing_key',
        title: 'Routing key',
        description: "The event's type unless given.",
        control: 'text',
        isRequired: false,
      },
    ],
  },
  {
    type: 'kafka',
    title: 'Kafka',
    description: 'A message is delivered once all in-sync replicas have it.',
    fields: [
      {
        name: 'brokers',
        title: 'Brokers',
        description: 'Up to 10 bootstrap servers, each as `host:port`.',
        control: 'list',
        isRequired: true,
        example: 'kafka.example.com:9092',
      },
      {
        name: 'topic',
        title: 'Topic',
        description: 'It must exist: it is never created.',
        control: 'text',
        isRequired: true,
        example: 'webhooks',
      },
      {
        name: 'tls',
        title: 'Use TLS',
        description: 'Whether every connection uses TLS. Off unless given.',
        control: 'boolean',
        isRequired: false,
      },
      {
        name: 'sasl',
        title: 'Login',
        description: 'For brokers that need a SASL login.',
        control: 'group',
        isRequired: false,
        fields: [
          {
            name: 'mechanism',
            title: 'SASL mechanism',
            description: '`plain` unless given.',
            control: 'choice',
            isRequired: false,
            choices: ['plain', 'scram-sha-256', 'scram-sha-512'],
          },
          {
            name: 'username',
            title: 'SASL user',
            description: 'A user who may write to the topic.',
            control: 'text',
            isRequired: true,
          },
          {
            name: 'password',
            title: 'SASL password',
            description: "That user's password.",
            control: 'secret',
            isRequired: true,
          },
        ],
      },
    ],
  },
  {
    type: 'poll',
    title: 'Polling',
    description:
      'Nothing is sent. A consumer fetches each message with a token, and it is delivered once acknowledged.',
    fields: [],
  },
];
