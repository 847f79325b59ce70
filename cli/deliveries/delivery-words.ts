import type { Attempt, Delivery } from '../../client';
import { describeDuration } from '../../core/domain/duration';
import { counted } from '../terminal/output';

const WAITING_FOR: Record<string, string> = {
  turn: 'waiting for its turn',
  max_in_flight: "waiting under the endpoint's max_in_flight",
  rate_limit: "waiting under the endpoint's rate_limit",
  ordering: 'waiting for an earlier event with its ordering key',
  endpoint: 'waiting for the endpoint to be resumed',
};

/** "HTTP 503", "timeout", or null before the first attempt. */
export function shortResult({ response_status, error_class }: Delivery): string | null {
  return response_status ? `HTTP ${response_status}` : error_class;
}

export function describeAttempt({ response_status, duration_ms, error_class, error_message }: Attempt): string {
  if (error_class === null) return `HTTP ${response_status} in ${duration_ms} ms`;
  return `${error_message?.replace(/\.$/, '')} (${error_class}, ${duration_ms} ms)`;
}

/** What happens next; null once it has ended. */
export function describeNext({ status, waiting_for, next_attempt_at }: Delivery): string | null {
  if (status !== 'pending') return null;
  if (waiting_for !== 'retry' || next_attempt_at === null) return WAITING_FOR[waiting_for ?? ''] ?? 'being sent';
  const waitMs = Date.parse(next_attempt_at) - Date.now();
  return waitMs < 1000 ? 'retry now' : `retry in ${describeDuration(waitMs)}`;
}

export function describeState(delivery: Delivery): string {
  const { status, attempt_count, error_message } = delivery;
  if (status === 'pending') return `pending, ${describeNext(delivery)}`;
  const cause = status === 'delivered' || status === 'cancelled' || !error_message ? '' : `: ${error_message}`;
  return `${status} after ${counted(attempt_count, 'attempt')}${cause}`;
}
