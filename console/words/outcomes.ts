import type { Delivery } from '../api/resources';

type ErrorClass = NonNullable<Delivery['error_class']>;

/** Each way to fail, in two or three words. */
export const CAUSE_LABELS: Record<ErrorClass, string> = {
  http_4xx: 'Refused (4xx)',
  http_5xx: 'Server error (5xx)',
  redirect_blocked: 'Redirected',
  rate_limited: 'Rate limited',
  gone: 'Gone',
  timeout: 'Timed out',
  connect_failed: 'Could not connect',
  tls: 'TLS failed',
  dns: 'Host not found',
  transport: 'Connection broke',
  login_failed: 'Login failed',
  unroutable: 'No such queue or topic',
  message_too_large: 'Message too large',
  message_refused: 'Message refused',
  broker_unavailable: 'Broker unavailable',
  unacknowledged: 'Not acknowledged',
  not_fetched: 'Not fetched',
  transform: 'The script failed',
  skipped: 'Skipped by the script',
  sender_unavailable: 'The sender could not call',
  endpoint_disabled: 'Endpoint not active',
  ssrf_rejected: 'Address not allowed',
  api_key_inactive: 'Owner key inactive',
  api_key_scope_insufficient: 'Outside the key’s scopes',
  pii_capability_blocked: 'Personal data not allowed',
};

const WITH_RESPONSE: ErrorClass[] = ['http_4xx', 'http_5xx', 'redirect_blocked', 'rate_limited', 'gone'];

/** What came of a call: "HTTP 503", "Timed out", or "Acknowledged" by a destination. Null when nothing has come yet. */
export function outcomeOf(call: Pick<Delivery, 'response_status' | 'error_class' | 'duration_ms'>): string | null {
  const responded = call.error_class === null || WITH_RESPONSE.includes(call.error_class);
  if (responded && call.response_status !== null) return `HTTP ${call.response_status}`;
  if (call.error_class) return CAUSE_LABELS[call.error_class];
  return call.duration_ms === null ? null : 'Acknowledged';
}
