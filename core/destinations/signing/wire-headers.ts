import { createHmac, sign, type KeyObject } from 'node:crypto';
import type { Message, SigningSecret, Wire } from '../../domain/endpoint/receiver';
import { privateKeyOf, standardHmacKeyOf } from './secrets';

export const WIRE_HEADER_NAMES = [
  'webhook-id',
  'webhook-timestamp',
  'webhook-signature',
  'Omi-Event-Id',
  'Omi-Signature-Timestamp',
  'Omi-Signature',
  'Omi-Retry-Count',
  'Omi-Retry-Reason',
  'OH-Event-Id',
  'Idempotency-Key',
  'OH-Event-Attempt',
  'OH-Signature',
] as const;

export type WireHeaders = Partial<Record<(typeof WIRE_HEADER_NAMES)[number], string>>;

/** A secret, decoded once for all the calls that it signs. */
export interface SigningKey extends SigningSecret {
  standardHmacKey: Buffer;
  privateKey: KeyObject | null;
}

interface Signing {
  keys: SigningKey[];
  seconds: string;
  body: Buffer;
}

export function signingKeyOf({ secret, expiresAt }: SigningSecret): SigningKey {
  return { secret, expiresAt, standardHmacKey: standardHmacKeyOf(secret), privateKey: privateKeyOf(secret) };
}

/** The headers of the message's wire, signed at `nowMs` by every key that is live then, in the order given. */
export function wireHeaders(message: Message, body: Buffer, keys: SigningKey[], nowMs: number): WireHeaders {
  const live = keys.filter(({ expiresAt }) => expiresAt === null || expiresAt > nowMs);
  return HEADERS_BY_WIRE[message.wire](message, { keys: live, seconds: String(Math.floor(nowMs / 1000)), body });
}

const HEADERS_BY_WIRE: Record<Wire, (message: Message, signing: Signing) => WireHeaders> = {
  standard: ({ eventId }, { keys, seconds, body }) => ({
    'webhook-id': eventId,
    'webhook-timestamp': seconds,
    'webhook-signature': keys.map((key) => standardSignature(key, `${eventId}.${seconds}.`, body)).join(' '),
  }),

  omi: ({ eventId, attemptNumber, retryReason }, signing) => ({
    'Omi-Event-Id': eventId,
    'Omi-Signature-Timestamp': signing.seconds,
    'Omi-Signature': hexDigests(signing).join(','),
    ...(attemptNumber > 1 && { 'Omi-Retry-Count': String(attemptNumber - 1) }),
    ...(retryReason !== null && { 'Omi-Retry-Reason': retryReason }),
  }),

  officehero: ({ eventId, attemptNumber }, signing) => ({
    'OH-Event-Id': eventId,
    'Idempotency-Key': eventId,
    'OH-Event-Attempt': String(attemptNumber),
    'OH-Signature': `t=${signing.seconds},v1=${hexDigests(signing).join(',v1=')}`,
  }),
};

function standardSignature({ privateKey, standardHmacKey }: SigningKey, prefix: string, body: Buffer): string {
  if (privateKey) return `v1a,${sign(null, Buffer.concat([Buffer.from(prefix), body]), privateKey).toString('base64')}`;
  return `v1,${createHmac('sha256', standardHmacKey).update(prefix).update(body).digest('base64')}`;
}

/** Keyed with the secret's whole text, prefix included, as Stripe's verifier expects. */
function hexDigests({ keys, seconds, body }: Signing): string[] {
  return keys.map(({ secret }) => createHmac('sha256', secret).update(`${seconds}.`).update(body).digest('hex'));
}
