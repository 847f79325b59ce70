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
    type: 'poll',
    title: 'Polling',
    description:
      'Nothing is sent. A consumer fetches each message with a token, and it is delivered once acknowledged.',
    fields: [],
  },
];
