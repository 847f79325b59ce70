import { types } from 'node:util';
import {
  placeholdersIn,
  type ResolvedWire,
  resolveWires,
  splitTemplate,
  type Wire,
  WIRE_NAMES,
} from './verify-definition';
import { WebhookVerificationError } from './verify-error';
import { type Claim, findWire, missingHeader, readClaim, type WebhookHeaders } from './verify-headers';
import { signatureCheckFor } from './verify-secrets';

export interface VerifyOptions {
  /** The endpoint's secret, or its `whpk_…` public key. With several, as during a rotation, any one may match. */
  secret: string | readonly string[];
  /**
   * The endpoint's `wire`: a name, a definition, or a list of which the first that the request has is checked.
   * Without it, the request's headers choose among the named wires that sign a time: all but `github` and `shopify`.
   */
  wire?: Wire;
  /** The endpoint's URL, for a wire that signs `{url}`. */
  url?: string;
  /** How far the signature's time may be from now, either way. 300 unless set. */
  toleranceSeconds?: number;
  /** The time, in epoch milliseconds. `Date.now` unless set. */
  now?: () => number;
}

export interface VerifiedWebhook<Payload = unknown> {
  /** The wire that was checked: its name, or `custom` for a definition. */
  wire: ResolvedWire['name'];
  /**
   * The event's id, the same on every retry and replay. It is from the wire's header, or else the body's `id`, or else
   * empty. Of the named wires only `standard` and `svix` sign that header: on the others, trust the id in `payload`.
   */
  id: string;
  /** When this attempt was signed. For a wire that signs no time, when it was verified. */
  timestamp: Date;
  /** The body, parsed as JSON. */
  payload: Payload;
}

/** Takes the body exactly as it arrived. Throws a `WebhookVerificationError` unless the webhook is genuine. */
export type Verifier<Payload = unknown> = (
  body: string | Uint8Array | ArrayBuffer,
  headers: WebhookHeaders,
) => VerifiedWebhook<Payload>;

const NAMED = resolveWires(WIRE_NAMES);

/** Reads the secrets and the wire once, and throws at once if one is missing or malformed. */
export function createVerifier<Payload = unknown>(options: VerifyOptions): Verifier<Payload> {
  const { secret, wire, url, toleranceSeconds = 300, now = Date.now } = options;
  // A wire that signs no time is never assumed: where it is sent beside another, it would let old requests be replayed.
  const wires = wire ? resolveWires(wire) : NAMED.filter(({ signedTime }) => signedTime);
  for (const one of wires) requireSignedValues(one, url);
  const secrets = [secret].flat();
  const checks = (secrets.length > 0 ? secrets : [undefined]).map((one) => signatureCheckFor(one, wires));

  return (body, headers) => {
    const bytes = bytesOf(body);
    const claim = readClaim(headers, wireOf(headers, wires));
    const signedAtMs = signedTimeOf(claim);
    const signed = signedText(claim, bytes, url);
    if (!checks.some((check) => check(claim, signed))) {
      const hint = "check that the secret is this endpoint's, and that the body is exactly as it arrived";
      throw new WebhookVerificationError('invalid_signature', `No signature matches: ${hint}`);
    }
    if (signedAtMs !== null) requireRecent(Math.floor(now() / 1000) - Math.floor(signedAtMs / 1000), toleranceSeconds);

    const payload = parse(bytes) as Payload;
    if (payload === undefined) {
      throw new WebhookVerificationError('invalid_json', 'The signature matches, but the body is not JSON');
    }
    const id = claim.values.id ?? fieldOf(payload, 'id');
    return { wire: claim.wire.name, id, timestamp: new Date(signedAtMs ?? now()), payload };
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

/** Throws a TypeError if the wire signs a value that is neither in its headers, nor in the body, nor in the options. */
function requireSignedValues({ signed, signature = '', headers }: ResolvedWire, url: string | undefined): void {
  const sent = [signature, ...Object.values(headers)].flatMap(placeholdersIn);
  const known = ['body', 'id', 'type', ...sent.filter((name) => name !== 'url'), ...(url ? ['url'] : [])];
  const unknown = placeholdersIn(signed).find((name) => !known.includes(name));
  if (unknown === 'url') throw new TypeError("The wire signs {url}: pass the endpoint's URL as the option `url`");
  if (unknown) throw new TypeError(`The wire signs {${unknown}}, which none of its headers holds`);
}

function wireOf(headers: WebhookHeaders, wires: ResolvedWire[]): ResolvedWire {
  const found = findWire(headers, wires);
  if (found) return found;
  const other = findWire(headers, NAMED);
  const advice = other ? `. It has ${other.signatureHeader}: to check that, name the wire "${other.name}"` : '';
  throw missingHeader(wires.map(({ signatureHeader }) => signatureHeader).join(' or '), advice);
}

/** In epoch milliseconds; null if the wire signs no time. */
function signedTimeOf({ wire: { signedTime }, values }: Claim): number | null {
  if (!signedTime) return null;
  const text = values[signedTime] ?? '';
  const number = /^\d{1,15}$/.test(text) ? Number(text) : NaN;
  const ms = { timestamp: number * 1000, timestamp_ms: number }[signedTime] ?? Date.parse(text);
  if (Number.isNaN(ms)) throw new WebhookVerificationError('malformed_header', "The signature's time cannot be read");
  return ms;
}

function signedText({ wire, values }: Claim, body: Buffer, url = ''): Buffer {
  const parts = splitTemplate(wire.signed).map((part, at) => {
    if (at % 2 === 0) return Buffer.from(part);
    if (part === 'body') return body;
    if (part === 'url') return Buffer.from(url.replace(/^(\w+:\/\/)[^/?#]*@/, '$1'));
    return Buffer.from(values[part] ?? fieldOf(parse(body), part));
  });
  return Buffer.concat(parts);
}

function requireRecent(ageSeconds: number, toleranceSeconds: number): void {
  if (Math.abs(ageSeconds) <= toleranceSeconds) return;
  const when = ageSeconds > 0 ? `${ageSeconds} seconds ago` : `${-ageSeconds} seconds from now`;
  const message = `The signature is dated ${when}, and the limit is ${toleranceSeconds}: check this machine's clock`;
  throw new WebhookVerificationError('timestamp_out_of_range', message);
}

/** Undefined if the bytes are not JSON. */
function parse(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}

function fieldOf(payload: unknown, name: string): string {
  const value = (payload as Record<string, unknown> | null | undefined)?.[name];
  return typeof value === 'string' ? value : '';
}
