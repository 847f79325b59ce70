// A recovery gives an endpoint one short batch at a time, at the end of its queue. A new event therefore waits behind
// less than two batches, and a busy endpoint still gets the next one once its queue has moved that far.
import type { Delivery } from '../delivery/delivery';
import { LONGEST_HOLD_MS } from '../delivery/gates';
import { durationMs, SECOND } from '../duration';
import type { Endpoint } from '../endpoint/endpoint';
import type { EndpointQueue } from '../endpoint/queue';
import type { Criteria, Obstacle } from './recovery';

/** A batch is this many times `max_in_flight`, and no more than the rate limit lets out in this time. */
const BATCH = { rounds: 4, ms: 2 * SECOND };

export function batchSizeFor({ settings: { max_in_flight, rate_limit } }: Endpoint): number {
  const withinRate = rate_limit ? Math.ceil((rate_limit.count * BATCH.ms) / durationMs(rate_limit.per)) : Infinity;
  return Math.min(BATCH.rounds * max_in_flight, withinRate);
}

/**
 * Whether to leave out an endpoint for not being active. A recovery of that one endpoint waits for it instead, as long
 * as a held delivery would.
 */
export function givesUpOn(criteria: Pick<Criteria, 'endpoint_id'>, endpoint: Endpoint, now: number): boolean {
  if (endpoint.status === 'active') return false;
  if (endpoint.status === 'deleted' || criteria.endpoint_id === null) return true;
  return now >= endpoint.status_changed_at + LONGEST_HOLD_MS;
}

/**
 * What keeps the next batch back. `marker` is the first delivery of the batch before. The first batch has none, and
 * goes even to an open circuit, which a replay that arrives will close.
 */
export function obstacleTo(
  { endpoint, queue }: { endpoint: Endpoint; queue: EndpointQueue },
  marker: Pick<Delivery, 'status' | 'stage'> | undefined,
): Obstacle | null {
  if (endpoint.status !== 'active') return 'endpoint';
  if (marker?.status !== 'pending') return null;
  if (queue.circuit) return 'circuit';
  return marker.stage === 'queued' ? 'turn' : null;
}
