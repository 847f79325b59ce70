// Sends to every kind of destination but HTTP. The kind's sender speaks the protocol; this does the rest of an attempt.
import type { Exchange, Outcome } from '../../domain/delivery/outcome';
import { credentialsOf, maskEchoes, spellingsOf } from '../../domain/endpoint/echo-mask';
import type { Receiver } from '../../domain/endpoint/receiver';
import { urlVersionOf } from '../../domain/endpoint/url-history';
import type { Destination, SignedMessage } from '../destination';
import type { Network, SendAttempt, Sender } from '../kind';
import { DESTINATION_KINDS, kindOf } from '../kinds';
import { CallFailure } from '../network/call-failure';
import { Deadline } from '../network/deadline';
import { type TlsIdentity, tlsIdentityOf } from '../network/tls-identity';
import { secretValuesOf } from '../secret-fields';
import { messageHeaders } from './message-headers';

/** A failure's message may quote the broker, which chooses how long that is. */
const MAX_MESSAGE_LENGTH = 600;

function outcomeOf({ errorClass, message }: CallFailure, receiver: Receiver): Outcome {
  const destination = receiver.destination!;
  const secrets = secretValuesOf(kindOf(destination).schema, destination).flatMap(spellingsOf);
  // The address holds no secret, so its path need not be masked.
  const masked = maskEchoes(message, [...secrets, ...credentialsOf({ ...receiver, url: '' })]);
  return {
    kind: 'failed',
    errorClass,
    message: masked.slice(0, MAX_MESSAGE_LENGTH).replace(/[\p{Cc}\p{Cs}]+/gu, ' '),
    retryReason: errorClass === 'timeout' ? 'timeout' : 'connect_failed',
    retryAfterMs: null,
  };
}

export function createMessagingDestination(network: Network): Pick<Destination<SignedMessage>, 'send' | 'close'> {
  const senders = new Map<string, Sender>();
  const identities = new WeakMap<Receiver, TlsIdentity>();

  function senderOf(type: string): Sender {
    if (!senders.has(type)) senders.set(type, DESTINATION_KINDS[type]!.createSender(network));
    return senders.get(type)!;
  }

  async function send(receiver: Receiver, message: SignedMessage): Promise<Exchange> {
    const destination = receiver.destination!;
    const sender = senderOf(destination.type);
    if (!identities.has(receiver)) identities.set(receiver, tlsIdentityOf(receiver.tls));
    const { eventId, eventType, orderingKey = null, body, connectTimeoutMs } = message;
    const startedAt = Date.now();
    const startTick = performance.now();
    const deadline = new Deadline(message.timeoutMs);
    const attempt: SendAttempt = { deadline, connectTimeoutMs, identity: identities.get(receiver)!, remoteIp: null };
    const sending: Pick<Exchange, 'sentAt' | 'requestHeaders' | 'toFetch'> = { sentAt: null, requestHeaders: {} };

    function headers(): Record<string, string> {
      const { sent, logged } = messageHeaders(receiver, message);
      sending.requestHeaders = logged;
      sending.sentAt = Date.now();
      message.onSent?.(sending.sentAt);
      return sent;
    }

    let outcome: Outcome = { kind: 'acknowledged' };
    try {
      const toFetch = await sender.send(destination, { eventId, eventType, orderingKey, body, headers }, attempt);
      if (toFetch) sending.toFetch = toFetch;
    } catch (error) {
      if (!(error instanceof CallFailure)) throw error;
      outcome = outcomeOf(error, receiver);
    } finally {
      deadline.cancel();
    }
    const durationMs = Math.round(performance.now() - startTick);
    const where = { url: receiver.url, urlVersion: urlVersionOf(receiver), remoteIp: attempt.remoteIp };
    return { outcome, response: null, destinationType: destination.type, ...where, ...sending, startedAt, durationMs };
  }

  async function close(): Promise<void> {
    await Promise.all([...senders.values()].map((sender) => sender.close()));
  }

  return { send, close };
}
