import { z } from 'zod';
import { text } from '../../domain/input';
import { normalizeUrl, parseTarget } from '../http/receiver-url';
import type { DestinationKind } from '../kind';

const queueUrl = z
  .string()
  .max(1000)
  .check((context) => {
    const refuse = (message: string) => context.issues.push({ code: 'custom', message, input: context.value });
    if (/^\s*arn:/i.test(context.value)) return void refuse("is an ARN: give the queue's URL");
    try {
      context.value = normalizeUrl(context.value).replace(/\/$/, '');
    } catch (error) {
      return void refuse((error as Error).message);
    }
    const { path, basicAuthorization } = parseTarget(context.value);
    if (basicAuthorization || path.includes('?')) refuse('must have no user, password or query');
    else if (path === '/') refuse("must end in the queue's name");
  });

const keyPart = text(256)
  .trim()
  .min(1)
  .regex(/^[!-~]*$/, 'must hold no spaces, and only ASCII characters');

const schema = z
  .strictObject({
    type: z.literal('sqs'),
    queue_url: queueUrl.meta({
      title: 'Queue URL',
      description: 'A queue whose name ends in `.fifo` is sent to as a FIFO queue.',
      example: 'https://sqs.eu-west-1.amazonaws.com/123456789012/webhooks',
    }),
    region: z
      .string()
      .trim()
      .regex(/^[a-z\d]+(-[a-z\d]+){0,7}$/, 'must be a region such as eu-west-1')
      .max(63)
      .nullish()
      .meta({ title: 'Region', description: "Read from the queue's URL unless given, or else `us-east-1`." }),
    access_key_id: keyPart.meta({
      title: 'Access key ID',
      description: 'Of an IAM user that may `sqs:SendMessage` to the queue.',
    }),
    secret_access_key: keyPart.meta({
      title: 'Secret access key',
      description: 'The secret of that access key.',
      'x-secret': 'value',
    }),
  })
  .meta({ id: 'SqsDestination', title: 'Amazon SQS', description: 'A message is delivered once the queue has it.' });

export type SqsConfig = z.output<typeof schema>;

export const sqs = {
  schema,
  address: ({ queue_url }) => queue_url,
  servers: ({ queue_url }) => [parseTarget(queue_url)],
  createSender: (network) => (require('./sender') as typeof import('./sender')).createSqsSender(network),
} satisfies DestinationKind<SqsConfig>;
