import type { Delivery } from './delivery';

/** How far an event has come on its way to one endpoint, its replays included. */
export const PROGRESS_STATES = ['arrived', 'waiting', 'failed', 'retrying', 'cancelled'] as const;
export type Progress = (typeof PROGRESS_STATES)[number];

/** Takes the event's first delivery to the endpoint. Null if it failed with no call, as for an inactive endpoint. */
export function progressOf({ status, recovered_by, first_attempt_at }: Delivery): Progress | null {
  if (status === 'delivered' || recovered_by !== null) return 'arrived';
  if (status === 'pending') return first_attempt_at === null ? 'waiting' : 'retrying';
  if (status === 'cancelled') return 'cancelled';
  return first_attempt_at === null ? null : 'failed';
}
