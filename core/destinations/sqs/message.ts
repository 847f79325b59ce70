// Fits a message to SQS's rules for attributes, groups and deduplication.
import { hash } from 'node:crypto';
import type { SendMessageCommandInput } from '@aws-sdk/client-sqs';
import type { OutgoingMessage } from '../kind';

const MOST_ATTRIBUTES = 10;
/** Holds, as a JSON object, the headers that cannot be attributes of their own. */
const OTHER_HEADERS = 'other-headers';
const ATTRIBUTE_NAME = /^(?!aws\.|amazon\.)[\w-]+(\.[\w-]+)*$/i;
const FIFO_ID = /^[!-~]{1,128}$/;

function attributesOf(headers: Record<string, string>): SendMessageCommandInput['MessageAttributes'] {
  const all = Object.entries(headers);
  let own = all.filter(
    ([name, value]) => value !== '' && name !== OTHER_HEADERS && name.length <= 256 && ATTRIBUTE_NAME.test(name),
  );
  if (own.length < all.length || own.length > MOST_ATTRIBUTES) {
    own = own.slice(0, MOST_ATTRIBUTES - 1);
    own.push([OTHER_HEADERS, JSON.stringify(Object.fromEntries(all.filter((header) => !own.includes(header))))]);
  }
  return Object.fromEntries(own.map(([name, StringValue]) => [name, { DataType: 'String', StringValue }]));
}

/** A text that SQS would refuse as a group or deduplication id is replaced by its hash. */
const fifoIdOf = (text: string) => (FIFO_ID.test(text) ? text : hash('sha256', text));

export function sendMessageInput(queueUrl: string, message: OutgoingMessage): SendMessageCommandInput {
  const { eventId, orderingKey, body } = message;
  return {
    QueueUrl: queueUrl,
    MessageBody: body.toString(),
    MessageAttributes: attributesOf(message.headers()),
    ...(queueUrl.endsWith('.fifo') && {
      MessageGroupId: fifoIdOf(orderingKey ?? eventId),
      MessageDeduplicationId: fifoIdOf(eventId),
    }),
  };
}
