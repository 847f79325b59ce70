import type { Delivery } from '../api/resources';

type ErrorClass = NonNullable<Delivery['error_class']>;

/** Each way to fail: its short name, and what a person can do about it. */
export const CAUSES: Record<ErrorClass, { label: string; advice: string }> = {
  http_4xx: {
    label: 'Refused (4xx)',
    advice: 'The receiver refused the request. Check its path, its credentials, and the secret that it verifies with.',
  },
  http_5xx: {
    label: 'Server error (5xx)',
    advice: 'The receiver failed while handling the request. Its answer or its own logs should say why.',
  },
  redirect_blocked: {
    label: 'Redirected',
    advice: 'Redirects are never followed. Change the endpoint’s URL to the final address.',
  },
  rate_limited: {
    label: 'Rate limited',
    advice:
      'The receiver asked for fewer requests. A rate limit on the endpoint keeps deliveries within what it takes.',
  },
  gone: {
    label: 'Gone',
    advice: 'The receiver says that this URL is gone for good. Give the endpoint a new URL, or delete it.',
  },
  timeout: {
    label: 'Timed out',
    advice: 'The receiver may have handled it all the same. It should answer first, and do its work afterwards.',
  },
  connect_failed: {
    label: 'Could not connect',
    advice: 'Check that the receiver is running, and that no firewall stands before its port.',
  },
  tls: {
    label: 'TLS failed',
    advice: 'Check the receiver’s certificate: its dates, its names and its chain. A private CA goes on the endpoint.',
  },
  dns: { label: 'Host not found', advice: 'Check the spelling of the URL’s host, and its DNS records.' },
  transport: {
    label: 'Connection broke',
    advice: 'The connection ended before a whole HTTP answer came. Check the receiver, and any proxy before it.',
  },
  login_failed: {
    label: 'OAuth2 login failed',
    advice:
      'The token server gave no token, so the receiver was not called. Check the endpoint’s token URL, client id, secret and scope.',
  },
  endpoint_disabled: {
    label: 'Endpoint not active',
    advice: 'The endpoint was paused, disabled or deleted, so no call was made. Resume it, then replay.',
  },
  ssrf_rejected: {
    label: 'Address not allowed',
    advice: 'The URL leads to a private or reserved address, so no call was made. Use a public one, then replay.',
  },
  api_key_inactive: {
    label: 'Owner key inactive',
    advice: 'The API key that owns the endpoint has expired or was revoked. Move it to another key, then replay.',
  },
  api_key_scope_insufficient: {
    label: 'Outside the key’s scopes',
    advice: 'The API key that owns the endpoint no longer covers this event type. Widen its scopes, then replay.',
  },
  pii_capability_blocked: {
    label: 'Personal data not allowed',
    advice: 'The event holds personal data, which this endpoint may not receive. An admin can allow it.',
  },
};

/** What a pending delivery waits for: in a table's cell, and in a sentence. */
export const WAITS: Record<NonNullable<Delivery['waiting_for']>, { label: string; reason: string }> = {
  retry: { label: 'Waiting to retry', reason: 'It waits for the next attempt in its schedule.' },
  turn: { label: 'Queued', reason: 'It is in the queue, and goes out as soon as its turn comes.' },
  max_in_flight: {
    label: 'Waiting for a free slot',
    reason: 'The endpoint has as many calls open as it allows. It goes out when one of them ends.',
  },
  rate_limit: {
    label: 'Waiting for the rate limit',
    reason: 'The endpoint’s rate limit is used up. It goes out when the limit has room.',
  },
  ordering: {
    label: 'Waiting for an earlier event',
    reason: 'The endpoint takes events in order. It goes out when the one before it, with the same key, has ended.',
  },
  endpoint: {
    label: 'Held until resumed',
    reason: 'The endpoint is paused or disabled. It goes out by itself when the endpoint is resumed.',
  },
};

/** What came of a call, in two or three words: "HTTP 503", "Timed out". Null when nothing has come yet. */
export function outcomeOf(call: { response_status: number | null; error_class: ErrorClass | null }): string | null {
  const answered = call.error_class === null || ANSWERED.includes(call.error_class);
  if (answered && call.response_status !== null) return `HTTP ${call.response_status}`;
  return call.error_class && CAUSES[call.error_class].label;
}

const ANSWERED: ErrorClass[] = ['http_4xx', 'http_5xx', 'redirect_blocked', 'rate_limited', 'gone'];
