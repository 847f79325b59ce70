import { describeDuration, SECOND } from '../duration';
import { SLOW_CALL_MS } from '../endpoint/queue';
import type { Delivery, DeliveryStatus } from './delivery';

/** What a delivery's workflow does next. It goes into the history, so it holds no URL and nothing a receiver wrote. */
export interface Step {
  summary: string;
  status: DeliveryStatus;
  attempts: number;
  /** The row's `claim_count`. */
  claims: number;
  /** Null ends the workflow: the delivery has ended, or it waits as a row and will get a new run. */
  send: {
    afterMs: number;
    /** Whether a prompt response is expected, so that the call can be a local activity. */
    isQuick: boolean;
  } | null;
}

const ENDINGS = {
  delivered: 'Delivered',
  failed: 'Failed',
  dead: 'Dead: no retries are left',
  exhausted: 'Exhausted: no retries are left',
  cancelled: 'Cancelled',
};

const FAILURES: Record<string, string> = {
  timeout: 'no response in time',
  connect_failed: 'could not connect',
  tls: 'TLS failed',
  dns: 'the host name did not resolve',
  transport: 'the connection broke',
  login_failed: 'the login was refused',
  unroutable: 'no queue or topic took the message',
  message_too_large: 'the message is too large',
  message_refused: 'the broker refused the message',
  broker_unavailable: 'the broker is unavailable',
  unacknowledged: 'fetched, and not acknowledged in time',
  not_fetched: 'no consumer fetched it',
  endpoint_disabled: 'the endpoint is not active',
  ssrf_rejected: 'the address is not allowed',
  transform: "the endpoint's script failed",
  skipped: "the endpoint's script skipped it",
  api_key_inactive: "the endpoint's owner key is not active",
  api_key_scope_insufficient: "the endpoint's owner key lacks the scope",
  pii_capability_blocked: 'the endpoint may not receive personal data',
};

/** The row's last call in a few words, such as "HTTP 503". */
export function describeLastCall({ error_class, response_status }: Pick<Delivery, 'error_class' | 'response_status'>) {
  if (error_class === null && response_status === null) return 'acknowledged';
  return FAILURES[error_class ?? ''] ?? (response_status === null ? 'refused' : `HTTP ${response_status}`);
}

function lastOutcome(delivery: Delivery): string {
  const { attempt_count, error_class, status } = delivery;
  const call = describeLastCall(delivery);
  if (error_class === 'sender_unavailable')
    return 'Not sent: Hookline could not make the call, which uses no attempt. ';
  if (error_class === 'skipped' || (status === 'failed' && FAILURES[error_class ?? ''])) return `Not sent: ${call}. `;
  if (error_class === 'rate_limited') return `Attempt ${attempt_count + 1}: ${call}, which uses no attempt. `;
  return attempt_count === 0 ? '' : `Attempt ${attempt_count}: ${call}. `;
}

/** The step for a delivery that no longer exists, as its tenant or its retention has ended. */
export const REMOVED: Step = {
  summary: 'The delivery was removed',
  status: 'cancelled',
  attempts: 0,
  claims: 0,
  send: null,
};

/** Reads the next step from the row alone, so that any run of the workflow can take a delivery up at any point. */
export function stepFor(delivery: Delivery, now: number, isQuick = (delivery.duration_ms ?? 0) < SLOW_CALL_MS): Step {
  const { status, stage, attempt_count: attempts, claim_count: claims } = delivery;
  const step = (next: string, afterMs?: number): Step => ({
    summary: lastOutcome(delivery) + next,
    status,
    attempts,
    claims,
    send: afterMs === undefined ? null : { afterMs, isQuick },
  });
  if (status !== 'pending') return step(ENDINGS[status]);
  const waitMs = Math.max(0, delivery.next_attempt_at! - now);
  switch (stage) {
    case 'starting':
      return step('Send now', 0);
    case 'sleeping':
      return step(`Wait ${describeDuration(waitMs)}`, waitMs);
    case 'sending':
      return step('Wait for the outcome of a call that is already open', Math.max(SECOND, delivery.deadline_at! - now));
    case 'held':
      return step("Held, as the endpoint's circuit is open. A new run of this workflow sends it when that closes");
    default:
      return step("It waits in the endpoint's queue. A new run of this workflow sends it when its turn comes");
  }
}
