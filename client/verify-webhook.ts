import { types } from 'node:util';
import { WebhookVerificationError } from './verify-error';
import { acceptedWires, readClaim, type WebhookHeaders, type Wire } from './verify-headers';
import { signatureCheckFor } from './verify-secrets';

export interface VerifyOptions {
  /** The endpoint's secret, or its `whpk_…` public key. With several, as during a rotation, any one may match. */
  secret: string | readonly string[];
  /** Accepts this wire alone. Without it, the request's headers tell which it is. */
  wire?: Wire;
  /** How far the signature's time may be from now, either way. 300 unless set. */
  toleranceSeconds?: number;
  /** The time, in epoch milliseconds. `Date.now` unless set. */
  now?: () => number;
}

export interface VerifiedWebhook<Payload = unknown> {
  wire: Wire;
  /**
   * The event's id, the same on every retry and replay. Only the standard wire signs this header: on the other two,
   * the id that is signed is the envelope's, in `payload`.
   */
  id: string;
  /** When this attempt was signed. */
  timestamp: Date;
  /** The body, parsed as JSON. */
  payload: Payload;
}

/** Takes the body exactly as it arrived. Throws a `WebhookVerificationError` unless the webhook is genuine. */
export type Verifier<Payload = unknown> = (
  body: string | Uint8Array | ArrayBuffer,
  headers: WebhookHeaders,
) => VerifiedWebhook<Payload>;

/** Reads the secrets once, and throws at once if one is missing or malformed. */
export function createVerifier<Payload = unknown>(options: VerifyOptions): Verifier<Payload> {
  const { secret, wire, toleranceSeconds = 300, now = Date.now } = options;
  const wires = acceptedWires(wire);
  const secrets = [secret].flat();
  const checks = (secrets.length > 0 ? secrets : [undefined]).map(signatureCheckFor);

  return (body, headers) => {
    const bytes = bytesOf(body);
    const claim = readClaim(headers, wires);
    if (!checks.some((check) => check(claim, bytes))) {
      const hint = "check that the secret is this endpoint's, and that the body is exactly as it arrived";
      throw new WebhookVerificationError('invalid_signature', `No signature matches: ${hint}`);
    }

    const ageSeconds = Math.floor(now() / 1000) - Number(claim.timestamp);
    if (!(Math.abs(ageSeconds) <= toleranceSeconds)) {
      const when = ageSeconds > 0 ? `${ageSeconds} seconds ago` : `${-ageSeconds} seconds from now`;
      const message = `The signature is dated ${when}, and the limit is ${toleranceSeconds}: check this machine's clock`;
      throw new WebhookVerificationError('timestamp_out_of_range', message);
    }
    const timestamp = new Date(Number(claim.timestamp) * 1000);
    return { wire: claim.wire, id: claim.id, timestamp, payload: parse(bytes) as Payload };
  };
}

/** Verifies one webhook: see `Verifier`. */
export function verify<Payload = unknown>(
  body: string | Uint8Array | ArrayBuffer,
  headers: WebhookHeaders,
  options: VerifyOptions,
): VerifiedWebhook<Payload> {
  return createVerifier<Payload>(options)(body, headers);
}

function bytesOf(body: string | Uint8Array | ArrayBuffer): Buffer {
  if (typeof body === 'string') return Buffer.from(body);
  if (types.isUint8Array(body)) return Buffer.from(body.buffer, body.byteOffset, body.byteLength);
  if (types.isArrayBuffer(body)) return Buffer.from(body);
  const message = 'The body must be the raw text or bytes of the request: once parsed, it cannot be verified';
  throw new WebhookVerificationError('body_not_raw', message);
}

function parse(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    throw new WebhookVerificationError('invalid_json', 'The signature matches, but the body is not JSON');
  }
}
