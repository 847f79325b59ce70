// A wire says how a request is signed, and which headers carry the signature. It is data, so a policy can define its own.

export const WIRE_NAMES = ['standard', 'omi', 'officehero', 'svix', 'github', 'stripe', 'shopify'] as const;
export type WireName = (typeof WIRE_NAMES)[number];

export const ALGORITHMS = ['hmac-sha256', 'hmac-sha512', 'hmac-sha1'] as const;

/** The texts are templates, in which a placeholder such as `{id}` stands for a value of the attempt. */
export interface WireDefinition {
  /** The text that is signed. It holds `{body}`. */
  signed: string;
  algorithm: (typeof ALGORITHMS)[number];
  /** The HMAC key: the secret's own text, or the bytes that it encodes after any `whsec_`. */
  key: 'text' | 'base64';
  /** How a digest is written. */
  encoding: 'hex' | 'base64';
  /** One secret's signature; `{digest}` unless given. */
  signature?: string;
  /** The same for an ed25519 key. Without it, the wire is for HMAC alone. */
  ed25519_signature?: string;
  /** Goes between the signatures of several live secrets. Without it, the newest secret alone signs. */
  separator?: string;
  /** At least one holds `{signatures}`. A header whose value comes out empty is not sent. */
  headers: Record<string, string>;
}

/** All the wires of a list are sent. */
export type Wire = WireName | WireDefinition | (WireName | WireDefinition)[];

/** The placeholders that any template may hold. */
export const PLACEHOLDERS = [
  'id',
  'delivery_id',
  'type',
  'timestamp',
  'timestamp_ms',
  'timestamp_iso',
  'attempt',
  'retry_count',
  'retry_reason',
  'url',
] as const;
export type Placeholder = (typeof PLACEHOLDERS)[number];

/** Finds a template's placeholders, and captures their names. Any other brace is literal text. */
export const PLACEHOLDER = /\{(\w+)\}/g;

const standardWebhooks = (prefix: string): WireDefinition => ({
  signed: '{id}.{timestamp}.{body}',
  algorithm: 'hmac-sha256',
  key: 'base64',
  encoding: 'base64',
  signature: 'v1,{digest}',
  ed25519_signature: 'v1a,{digest}',
  separator: ' ',
  headers: {
    [`${prefix}-id`]: '{id}',
    [`${prefix}-timestamp`]: '{timestamp}',
    [`${prefix}-signature`]: '{signatures}',
  },
});

const TEXT_KEY_HEX = { algorithm: 'hmac-sha256', key: 'text', encoding: 'hex' } as const;

export const NAMED_WIRES: Record<WireName, WireDefinition> = {
  standard: standardWebhooks('webhook'),
  omi: {
    signed: '{timestamp}.{body}',
    ...TEXT_KEY_HEX,
    separator: ',',
    headers: {
      'Omi-Event-Id': '{id}',
      'Omi-Signature-Timestamp': '{timestamp}',
      'Omi-Signature': '{signatures}',
      'Omi-Retry-Count': '{retry_count}',
      'Omi-Retry-Reason': '{retry_reason}',
    },
  },
  officehero: {
    signed: '{timestamp}.{body}',
    ...TEXT_KEY_HEX,
    signature: 'v1={digest}',
    separator: ',',
    headers: {
      'OH-Event-Id': '{id}',
      'Idempotency-Key': '{id}',
      'OH-Event-Attempt': '{attempt}',
      'OH-Signature': 't={timestamp},{signatures}',
    },
  },
  svix: standardWebhooks('svix'),
  github: {
    signed: '{body}',
    ...TEXT_KEY_HEX,
    signature: 'sha256={digest}',
    headers: { 'X-GitHub-Delivery': '{id}', 'X-GitHub-Event': '{type}', 'X-Hub-Signature-256': '{signatures}' },
  },
  stripe: {
    signed: '{timestamp}.{body}',
    ...TEXT_KEY_HEX,
    signature: 'v1={digest}',
    separator: ',',
    headers: { 'Stripe-Signature': 't={timestamp},{signatures}' },
  },
  shopify: {
    signed: '{body}',
    algorithm: 'hmac-sha256',
    key: 'text',
    encoding: 'base64',
    headers: {
      'X-Shopify-Event-Id': '{id}',
      'X-Shopify-Webhook-Id': '{delivery_id}',
      'X-Shopify-Topic': '{type}',
      'X-Shopify-Hmac-Sha256': '{signatures}',
    },
  },
};

export function definitionsOf(wire: Wire): WireDefinition[] {
  return (Array.isArray(wire) ? wire : [wire]).map((one) => (typeof one === 'string' ? NAMED_WIRES[one] : one));
}

/** Whether an endpoint with an ed25519 key can use the wire: every signature that it sends must be verifiable. */
export const signsWithEd25519 = (wire: Wire) => definitionsOf(wire).every((it) => it.ed25519_signature !== undefined);

/** The names and templates of all the headers that the wire may send. */
export const headersOf = (wire: Wire) => definitionsOf(wire).flatMap(({ headers }) => Object.entries(headers));
