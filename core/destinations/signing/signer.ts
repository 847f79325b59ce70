// The one signer: it follows a wire's definition, whether that is built in or comes from a policy.
import { createHmac, sign } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Message, Receiver } from '../../domain/endpoint/receiver';
import { urlParts } from '../../domain/endpoint/url-masks';
import { definitionsOf, PLACEHOLDER, type Placeholder, type WireDefinition } from '../../domain/signing/wire';
import type { SignedMessage } from '../destination';
import { type SigningKey, signingKeyOf } from './secrets';

/** Gives a placeholder's value. */
type Values = (name: string) => string;

const splitTemplates = new LRUCache<string, string[]>({ max: 10_000 });
const decodedKeys = new WeakMap<Receiver, SigningKey[]>();

export function signedMessage(receiver: Receiver, message: Message): SignedMessage {
  const body = Buffer.from(message.body);
  const { eventId, eventType, mediaType, traceparent, tracestate, connectTimeoutMs, timeoutMs, onSent } = message;
  const signNow = () => signatureHeaders(receiver, message, body, Date.now());
  return {
    eventId,
    eventType,
    orderingKey: message.orderingKey,
    mediaType,
    traceparent,
    tracestate,
    connectTimeoutMs,
    timeoutMs,
    onSent,
    scripted: message.scripted,
    body,
    signatureHeaders: signNow,
  };
}

/** The headers of the message's wires, signed at `nowMs` by the secrets that are live then, newest first. */
export function signatureHeaders(
  receiver: Receiver,
  message: Message,
  body: Buffer,
  nowMs: number,
): Record<string, string> {
  const keys = keysOf(receiver).filter(({ expiresAt }) => expiresAt === null || expiresAt > nowMs);
  const values: Values = (name) => placeholderValue(name as Placeholder, receiver, message, nowMs);
  const headers: Record<string, string> = {};
  for (const wire of definitionsOf(message.wire)) {
    const signed = signedParts(wire, body, values);
    const signers = wire.separator === undefined ? keys.slice(0, 1) : keys;
    const signatures = signers.map((key) => signatureOf(wire, key, signed, values)).join(wire.separator);
    for (const [header, template] of Object.entries(wire.headers)) {
      const value = fill(template, (name) => (name === 'signatures' ? signatures : values(name)));
      if (value !== '') headers[header] = value;
    }
  }
  return headers;
}

/** What `{url}` stands for: the URL as the receiver sees it, without a user or password. */
export function signedUrlOf({ url }: Pick<Receiver, 'url'>): string {
  const { scheme, host, path } = urlParts(url);
  return scheme + host + path;
}

function keysOf(receiver: Receiver): SigningKey[] {
  if (!decodedKeys.has(receiver)) decodedKeys.set(receiver, receiver.secrets.map(signingKeyOf));
  return decodedKeys.get(receiver)!;
}

function placeholderValue(name: Placeholder, receiver: Receiver, message: Message, nowMs: number): string {
  switch (name) {
    case 'id':
      return message.eventId;
    case 'delivery_id':
      return message.deliveryId;
    case 'type':
      return message.eventType;
    case 'timestamp':
      return String(Math.floor(nowMs / 1000));
    case 'timestamp_ms':
      return String(nowMs);
    case 'timestamp_iso':
      return new Date(nowMs).toISOString();
    case 'attempt':
      return String(message.attemptNumber);
    case 'retry_count':
      return message.attemptNumber > 1 ? String(message.attemptNumber - 1) : '';
    case 'retry_reason':
      return message.retryReason ?? '';
    case 'url':
      return signedUrlOf({ url: message.scripted?.url ?? receiver.url });
  }
}

/** The signed text in pieces, so that the body is not copied. */
function signedParts({ signed }: WireDefinition, body: Buffer, values: Values): (string | Buffer)[] {
  const pieces: (string | Buffer)[] = [];
  let text = '';
  for (const [at, part] of partsOf(signed).entries()) {
    if (at % 2 === 0) text += part;
    else if (part !== 'body') text += values(part);
    else {
      pieces.push(text, body);
      text = '';
    }
  }
  return [...pieces, text];
}

function signatureOf(wire: WireDefinition, key: SigningKey, signed: (string | Buffer)[], values: Values): string {
  const written = (template: string, digest: string) =>
    fill(template, (name) => (name === 'digest' ? digest : values(name)));

  if (key.privateKey && wire.ed25519_signature) {
    const bytes = Buffer.concat(signed.map((part) => Buffer.from(part)));
    return written(wire.ed25519_signature, sign(null, bytes, key.privateKey).toString(wire.encoding));
  }
  const hmac = createHmac(wire.algorithm.slice('hmac-'.length), key.hmacKeys[wire.key]);
  for (const part of signed) if (part !== '') hmac.update(part);
  return written(wire.signature ?? '{digest}', hmac.digest(wire.encoding));
}

/** A value is never read as a template, whatever braces it holds. */
function fill(template: string, values: Values): string {
  return partsOf(template).reduce((text, part, at) => text + (at % 2 === 0 ? part : values(part)), '');
}

/** Literal text at the even indexes, and placeholders' names at the odd ones. */
function partsOf(template: string): string[] {
  let parts = splitTemplates.get(template);
  if (!parts) splitTemplates.set(template, (parts = template.split(PLACEHOLDER)));
  return parts;
}
