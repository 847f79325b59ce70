// amqplib gives the broker's reply code for a closed channel. For a refused login it gives only text, which the tests
// against a real broker hold in place.
import { CallFailure, shortageOf } from '../network/call-failure';
import type { Server } from '../network/server';

const ACCESS_REFUSED = 403;
const NOT_FOUND = 404;
const CONTENT_TOO_LARGE = 311;

/** What the broker said, without amqplib's framing. */
const replyTextOf = ({ message }: Error) => /with message "(.*)"$/s.exec(message)?.[1];

export function loginFailure(error: Error, { secure }: Server, virtualHost: string): Error {
  const { message } = error;
  const refused = (cause: string) => new CallFailure('login_failed', cause);
  if (message.startsWith('Handshake terminated by server: 403'))
    return refused('RabbitMQ refused the user or password');
  if (message.startsWith('SASL mechanism')) return refused('RabbitMQ takes no login by password on this port');
  if (message.startsWith('Expected ConnectionOpenOk')) {
    return refused(
      `RabbitMQ refused the virtual host "${virtualHost}": it does not exist, the user may not use it, or it takes no more connections`,
    );
  }
  const advice = secure ? 'check the port' : 'check the port, and use amqps:// if it needs TLS';
  const cause = replyTextOf(error) ?? `it closed the connection or does not speak AMQP 0-9-1, so ${advice}`;
  return shortageOf(error) ?? new CallFailure('connect_failed', `The server did not complete the login: ${cause}`);
}

/** The broker closed the channel because of the message that was published on it. */
export function channelFailure(error: Error & { code?: number }, exchange: string): CallFailure {
  const said = replyTextOf(error) ?? error.message;
  if (error.code === NOT_FOUND) return new CallFailure('unroutable', `RabbitMQ has no exchange "${exchange}": ${said}`);
  if (error.code === ACCESS_REFUSED) {
    return new CallFailure('login_failed', `The user may not publish to this exchange: ${said}`);
  }
  // RabbitMQ uses the general code PRECONDITION_FAILED for this.
  if (error.code === CONTENT_TOO_LARGE || /message size \d+ is larger/.test(said)) {
    return new CallFailure('message_too_large', `The message is larger than RabbitMQ takes: ${said}`);
  }
  return new CallFailure('message_refused', `RabbitMQ refused the message: ${said}`);
}

export function unroutable(exchange: string, routingKey: string): CallFailure {
  const cause = exchange
    ? `No queue is bound to the exchange "${exchange}" for the routing key "${routingKey}"`
    : `RabbitMQ has no queue "${routingKey}": with no exchange, the routing key must name a queue`;
  return new CallFailure('unroutable', cause);
}

export const nacked = () =>
  new CallFailure(
    'message_refused',
    'RabbitMQ refused the message: a queue that it is routed to is full or has failed',
  );

export const unwritable = (error: Error) =>
  new CallFailure('message_refused', `The message's headers or routing key do not fit AMQP's limits: ${error.message}`);

export function connectionLost(error: Error | undefined): CallFailure {
  const said = error && replyTextOf(error);
  return new CallFailure(
    'transport',
    `The connection closed before RabbitMQ confirmed the message${said ? `: ${said}` : ''}`,
  );
}

export const blocked = (reason: string) =>
  new CallFailure('broker_unavailable', `RabbitMQ is blocking publishers: ${reason}`);

export const notConfirmed = (limitMs: number) =>
  new CallFailure('timeout', `RabbitMQ did not confirm the message within ${limitMs} ms`);
