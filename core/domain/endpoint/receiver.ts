export const WIRES = ['standard', 'omi', 'officehero'] as const;
export type Wire = (typeof WIRES)[number];

export const SIGNING_METHODS = ['hmac', 'ed25519'] as const;
export type SigningMethod = (typeof SIGNING_METHODS)[number];

export interface SigningSecret {
  /** `whsec_…` for HMAC (the `omi` and `officehero` wires also take other strings), `whsk_…` for ed25519. */
  secret: string;
  /** Epoch milliseconds at which a rotated secret stops signing; null for the current one. */
  expiresAt: number | null;
}

/** How to reach one endpoint. Any field may hold a credential, so the store encrypts the whole. */
export interface Receiver {
  url: string;
  headers: Record<string, string>;
  /** Newest first. */
  secrets: SigningSecret[];
  oauth2: { token_url: string; client_id: string; client_secret: string; scope?: string } | null;
  tls: { ca?: string; cert?: string; key?: string } | null;
}

/** One attempt's request, before it is signed. */
export interface Message {
  wire: Wire;
  eventId: string;
  body: string;
  /** Counts from 1. A 429 that uses no attempt is followed by the same number. */
  attemptNumber: number;
  /** `timeout`, `connect_failed`, `http_<status>` or `manual_replay`; null on an event's first request. */
  retryReason: string | null;
  /** The publisher's W3C trace context. */
  traceparent: string | null;
  connectTimeoutMs: number;
  /** Bounds the whole attempt. */
  timeoutMs: number;
  /** Told the time at which a request goes onto a connection. */
  onSent?: (sentAt: number) => void;
}
