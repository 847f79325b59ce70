import type { LoggedScript } from '../transform/transform';

/** How a broker that was reached can fail to take a message. One that refuses the credentials is `login_failed`. */
export const BROKER_ERROR_CLASSES = [
  'unroutable',
  'message_too_large',
  'message_refused',
  'broker_unavailable',
] as const;

/** Why a call that was made did not acknowledge the delivery. */
export const CALL_ERROR_CLASSES = [
  'http_4xx',
  'http_5xx',
  'redirect_blocked',
  'rate_limited',
  'gone',
  'timeout',
  'connect_failed',
  'tls',
  'dns',
  'transport',
  'login_failed',
  ...BROKER_ERROR_CLASSES,
  'unacknowledged',
] as const;

/** Why a delivery ended with no call. */
export const GATE_ERROR_CLASSES = [
  'endpoint_disabled',
  'ssrf_rejected',
  'api_key_inactive',
  'api_key_scope_insufficient',
  'pii_capability_blocked',
  'not_fetched',
] as const;

/** Why the endpoint's script ended a delivery with no call: it failed, or it set `cancel`. */
const SCRIPT_ERROR_CLASSES = ['transform', 'skipped'] as const;

/** With `sender_unavailable`, our own trouble kept the latest call from being made, and the delivery waits. */
export const ERROR_CLASSES = [
  ...CALL_ERROR_CLASSES,
  ...GATE_ERROR_CLASSES,
  ...SCRIPT_ERROR_CLASSES,
  'sender_unavailable',
] as const;

export type BrokerErrorClass = (typeof BROKER_ERROR_CLASSES)[number];
export type GateErrorClass = (typeof GATE_ERROR_CLASSES)[number];
export type ErrorClass = (typeof ERROR_CLASSES)[number];

export interface Failure {
  /** Its class under a policy that has no rule for its kind. */
  errorClass: ErrorClass;
  /** The cause, in words. Holds no credential. */
  message: string;
  /** What the next attempt tells the receiver, such as `timeout` or `http_503`. */
  retryReason: string;
  /** How long the receiver asks us to wait, if it says. */
  retryAfterMs: number | null;
}

/** What came of a call, in terms that fit every kind of destination. No policy has judged it yet. */
export type Outcome = { kind: 'acknowledged' } | ({ kind: 'failed' | 'throttled' | 'gone' } & Failure);

export interface LoggedResponse {
  status: number;
  /** Lower-case names; a repeated header is joined with ", ". */
  headers: Record<string, string>;
  /** The first 4 KiB, as readable text. */
  body: string;
}

/** One call and its outcome, as the attempt log keeps it. */
export interface Exchange {
  outcome: Outcome;
  /** Null when none came, and for a destination that gives none. */
  response: LoggedResponse | null;
  /** Where the call went, with credentials, path and query masked. */
  url: string;
  /** Which of the endpoint's URLs that was: see url-history.ts. */
  urlVersion?: number;
  /** Absent for an HTTP call. */
  destinationType?: string;
  remoteIp: string | null;
  /** As sent, with credentials masked. */
  requestHeaders: Record<string, string>;
  /** Both are set if the endpoint's script made the request. */
  script?: LoggedScript | undefined;
  scriptedBody?: string | undefined;
  /** Epoch milliseconds at which the attempt began. */
  startedAt: number;
  /** Epoch milliseconds at which the request went onto a connection, or null if it never did. */
  sentAt: number | null;
  /** For a pulled endpoint, the signed message. Nothing has been sent, and its consumer will decide the outcome. */
  toFetch?: { headers: Record<string, string>; body: string };
  durationMs: number;
}
