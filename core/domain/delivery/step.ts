import type { Delivery, DeliveryStatus } from './delivery';
import { describeDuration, SECOND } from '../duration';

/** What a delivery's workflow does next. It goes into the history, so it holds no URL and nothing a receiver wrote. */
export type Step = { story: string; status: DeliveryStatus; attempts: number; claims: number } & (
  { next: 'wait'; waitMs: number } | { next: 'end' | 'hand_back' }
);

const ENDINGS = {
  delivered: 'Delivered',
  failed: 'Failed',
  dead: 'Dead: no retries are left',
  exhausted: 'Exhausted: no retries are left',
  cancelled: 'Cancelled',
};

const FAILURES: Record<string, string> = {
  timeout: 'no answer in time',
  connect_failed: 'could not connect',
  tls: 'TLS failed',
  dns: 'the host name did not resolve',
  transport: 'the connection broke',
  endpoint_disabled: 'the endpoint is not active',
  ssrf_rejected: 'the address is not allowed',
  api_key_inactive: "the endpoint's owner key is not active",
  api_key_scope_insufficient: "the endpoint's owner key lacks the scope",
  pii_capability_blocked: 'the endpoint may not receive personal data',
};

function lastOutcome({ attempt_count, response_status, error_class, status }: Delivery): string {
  const failure = FAILURES[error_class ?? ''];
  if (status === 'failed' && failure) return `Not sent: ${failure}. `;
  if (error_class === 'rate_limited') return `Attempt ${attempt_count + 1}: HTTP 429, which uses no attempt. `;
  return attempt_count === 0 ? '' : `Attempt ${attempt_count}: ${failure ?? `HTTP ${response_status}`}. `;
}

/** The step for a delivery that no longer exists, as its tenant or its retention has ended. */
export const REMOVED: Step = {
  story: 'The delivery was removed',
  status: 'cancelled',
  attempts: 0,
  claims: 0,
  next: 'end',
};

/** Reads the next step from the row alone, so that any workflow can take a delivery up at any point. */
export function stepFor(delivery: Delivery, now: number): Step {
  const { status, stage } = delivery;
  const told = (story: string) => ({ story, status, attempts: delivery.attempt_count, claims: delivery.claim_count });
  if (status !== 'pending') return { ...told(lastOutcome(delivery) + ENDINGS[status]), next: 'end' };
  if (stage === 'queued' || stage === 'blocked') {
    return { ...told("Waits in the endpoint's queue; a new run of this workflow will send it"), next: 'hand_back' };
  }
  if (stage === 'sending') {
    const waitMs = Math.max(5 * SECOND, delivery.due_at! - now);
    return { ...told('Wait for the outcome of a call that is already open'), next: 'wait', waitMs };
  }
  const waitMs = Math.max(1, delivery.next_attempt_at! - now);
  return { ...told(`${lastOutcome(delivery)}Wait ${describeDuration(waitMs)}`), next: 'wait', waitMs };
}
