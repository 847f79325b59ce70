import type { Wire } from '../signing/wire';
import type { ScriptedRequest, Transform } from '../transform/transform';

export type { Wire };

export const SIGNING_METHODS = ['hmac', 'ed25519'] as const;
export type SigningMethod = (typeof SIGNING_METHODS)[number];

export interface SigningSecret {
  /** `whsk_…` for ed25519. Any other is for HMAC, and is `whsec_…` unless it was brought from another sender. */
  secret: string;
  /** Epoch milliseconds at which a rotated secret stops signing; null for the current one. */
  expiresAt: number | null;
  /**
   * Set if the secret is base64 with no `whsec_` before it. Secrets that 0.1.0 stored never have it: their receivers
   * use such a secret's text as the key, even on a wire whose key is `base64`.
   */
  isBareBase64?: boolean;
}

/** The client credentials grant, by which Hookline gets a bearer token for the receiver. */
export interface OAuth2Login {
  token_url: string;
  client_id: string;
  client_secret: string;
  scope?: string;
  /** Further form fields that the token server wants, such as `audience`. */
  extra_params?: Record<string, string>;
}

/** A queue, topic or other place that is not a URL. Its kind, in core/destinations, defines the other fields. */
export interface DestinationConfig {
  type: string;
}

/** How to reach one endpoint. Any field may hold a credential, so the store encrypts the whole. */
export interface Receiver {
  /** With a `destination`, its address, which holds no credential and is only for showing. */
  url: string;
  destination?: DestinationConfig;
  /** Set if consumers poll for its messages. `tokenHash` is null until it has been given a poll token. */
  pull?: { tokenHash: string | null };
  /** The latest URLs that it had before, oldest first, for the log of attempts. */
  earlierUrls?: { version: number; url: string }[];
  headers: Record<string, string>;
  /** Newest first. */
  secrets: SigningSecret[];
  oauth2: OAuth2Login | null;
  tls: { ca?: string; cert?: string; key?: string } | null;
  transform?: Transform;
  /** Encrypts, in the log of attempts, the URLs and headers that its scripts have set. Made with the first script. */
  logKey?: string;
}

/** One attempt's request, before it is signed. */
export interface Message {
  wire: Wire;
  eventId: string;
  eventType: string;
  deliveryId: string;
  /** The event's. On an ordered endpoint, events that have none share the empty key. */
  orderingKey?: string | null;
  body: string;
  /** `application/json` unless given. */
  mediaType?: string | null;
  /** What the endpoint's script set, beyond `body` and `mediaType`. */
  scripted?: ScriptedRequest | undefined;
  /** Counts from 1. A 429 that uses no attempt is followed by the same number. */
  attemptNumber: number;
  /** `timeout`, `connect_failed`, `http_<status>` or `manual_replay`; null on an event's first request. */
  retryReason: string | null;
  /** The publisher's W3C trace context. */
  traceparent: string | null;
  tracestate?: string | null;
  connectTimeoutMs: number;
  /** Bounds the whole attempt. */
  timeoutMs: number;
  /** Told the time at which a request goes onto a connection. */
  onSent?: (sentAt: number) => void;
}
