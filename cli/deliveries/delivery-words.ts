import type { Attempt, Delivery } from '../../client';
import { describeDuration } from '../../core/domain/duration';
import { counted } from '../terminal/output';

/** "HTTP 503", "timeout", "acknowledged", or null before the first attempt. */
export function shortResult({ status, response_status, error_class }: Delivery): string | null {
  if (response_status) return `HTTP ${response_status}`;
  return status === 'delivered' ? 'acknowledged' : error_class;
}

export function describeAttempt({ response_status, duration_ms, error_class, error_message }: Attempt): string {
  if (error_class === null)
    return `${response_status ? `HTTP ${response_status}` : 'Acknowledged'} in ${duration_ms} ms`;
  return `${error_message?.replace(/\.$/, '')} (${error_class}, ${duration_ms} ms)`;
}

/** What happens next, such as "retry in 5 minutes"; null when nothing does. */
export function describeNext({ verdict }: Delivery): string | null {
  const { step, summary, at } = verdict.next;
  if (step === 'none') return null;
  if (at === null) return summary.toLowerCase();
  const waitMs = Date.parse(at) - Date.now();
  return `${summary.toLowerCase()} ${waitMs < 1000 ? 'now' : `in ${describeDuration(waitMs)}`}`;
}

export function describeArrival({ verdict: { arrived, replay_id } }: Delivery): string {
  return arrived === 'yes' && replay_id ? `yes, by the replay ${replay_id}` : arrived.replace('_', ' ');
}

export function describeState(delivery: Delivery): string {
  const { status, attempt_count, verdict } = delivery;
  if (status === 'pending') return `pending, ${describeNext(delivery)}`;
  const end = `${status} after ${counted(attempt_count, 'attempt')}`;
  if (status === 'delivered') return end;
  if (verdict.arrived === 'yes') return `${end}, but ${verdict.replay_id ? 'a replay' : 'an open call'} arrived`;
  return status === 'cancelled' ? end : `${end}: ${verdict.cause?.detail}`;
}
