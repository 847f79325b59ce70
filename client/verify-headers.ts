import { WebhookVerificationError } from './verify-error';

export type Wire = 'standard' | 'omi' | 'officehero';

/** Node's `request.headers`, a Fetch `Headers`, or a plain object with names in any case. */
export type WebhookHeaders = Record<string, string | string[] | undefined> | { get(name: string): string | null };

/** What a request says of itself, not yet checked. */
export interface Claim {
  wire: Wire;
  id: string;
  /** Unix seconds, as written. */
  timestamp: string;
  /** What precedes the body in the signed text. */
  signedPrefix: string;
  /** HMAC digests: base64 on the standard wire, hex on the others. */
  digests: string[];
  /** ed25519 signatures, in base64. */
  signatures: string[];
}

const SIGNATURE_HEADERS: Record<Wire, string> = {
  standard: 'webhook-signature',
  omi: 'Omi-Signature',
  officehero: 'OH-Signature',
};

/** The one wire that is named, or else all. */
export function acceptedWires(wire: Wire | undefined): Wire[] {
  if (!wire) return Object.keys(SIGNATURE_HEADERS) as Wire[];
  if (Object.hasOwn(SIGNATURE_HEADERS, wire)) return [wire];
  throw new TypeError(`There is no wire "${wire}": use standard, omi or officehero`);
}

/** Reads the headers of the first of `wires` whose signature header is there. */
export function readClaim(headers: WebhookHeaders, wires: Wire[]): Claim {
  const found = wires.find((candidate) => valueOf(headers, SIGNATURE_HEADERS[candidate]));
  if (!found) throw missing(wires.map((candidate) => SIGNATURE_HEADERS[candidate]).join(' or '));

  const claim = claimOn(found, (name) => {
    const value = valueOf(headers, name);
    if (!value) throw missing(name);
    return value;
  });
  if (!/^\d{1,12}$/.test(claim.timestamp)) {
    throw new WebhookVerificationError('malformed_header', "The signature's timestamp is not in Unix seconds");
  }
  return claim;
}

function claimOn(wire: Wire, header: (name: string) => string): Claim {
  const signature = header(SIGNATURE_HEADERS[wire]);
  if (wire === 'standard') {
    const id = header('webhook-id');
    const timestamp = header('webhook-timestamp');
    const parts = signature.split(/,? +/);
    const signedPrefix = `${id}.${timestamp}.`;
    return { wire, id, timestamp, signedPrefix, digests: tagged(parts, 'v1,'), signatures: tagged(parts, 'v1a,') };
  }

  const parts = signature.split(',').map((part) => part.trim());
  const { id, timestamp, digests } =
    wire === 'omi'
      ? { id: header('Omi-Event-Id'), timestamp: header('Omi-Signature-Timestamp'), digests: parts }
      : { id: header('OH-Event-Id'), timestamp: tagged(parts, 't=')[0] ?? '', digests: tagged(parts, 'v1=') };
  return { wire, id, timestamp, signedPrefix: `${timestamp}.`, digests, signatures: [] };
}

function tagged(parts: string[], tag: string): string[] {
  return parts.filter((part) => part.startsWith(tag)).map((part) => part.slice(tag.length));
}

function valueOf(headers: WebhookHeaders, name: string): string | undefined {
  if (typeof headers.get === 'function') return headers.get(name) ?? undefined;
  const wanted = name.toLowerCase();
  const value = Object.entries(headers).find(([key]) => key.toLowerCase() === wanted)?.[1];
  return Array.isArray(value) ? value.join(', ') : value;
}

function missing(name: string): WebhookVerificationError {
  return new WebhookVerificationError('missing_header', `The request has no ${name} header`);
}
