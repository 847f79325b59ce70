// Where a delivery waits for its retry: asleep in a workflow, or as a row, which costs Temporal nothing.
import { type Delivery, ownedBy, queued, RETRY_STAGES } from '../domain/delivery/delivery';
import { scheduleEndOf } from '../domain/delivery/retry';
import { SECOND } from '../domain/duration';
import { isPulled } from '../domain/endpoint/pull';
import { classOf, pendingIn } from '../domain/endpoint/queue';
import { retriesIn } from '../store/queries/deliveries/deliveries';
import type { QueueView } from '../store/queries/endpoints/queues';
import type { QueueWork } from './queue-work';

const SHORT_WAIT_MS = 10 * SECOND;
/** A cluster's timers fire up to a second late. A retry that is later than this has waited behind other work. */
const LATE_MS = 2 * SECOND;
/** With fewer pending deliveries than this, an endpoint is not what makes retries late. */
const MANY_PENDING = 10;
const MOVED_AT_ONCE = 256;

/** Holds a retry for an open circuit, until its whole schedule would have run out. */
export function hold(work: QueueWork, row: Delivery): void {
  work.move(row, { ...ownedBy('held', scheduleEndOf(row, work.rulesOf(row))), queued_at: null });
}

/**
 * Whether the endpoint's retries are more than Temporal should be given. Temporal serves in order of arrival, so it
 * would let them delay every other endpoint's; as rows, they take turns with the others in the dispatcher.
 */
function isRetryStorm(work: QueueWork, row: Delivery, isShort: boolean, lateMs: number): boolean {
  const { queue } = work.viewOf(row);
  if (pendingIn(queue) < MANY_PENDING || row.attempt_count < 2) return false;
  return lateMs > LATE_MS || (isShort && queue.queued > 0 && classOf(queue, work.now) === 'slow');
}

/** Has a row wait for its `next_attempt_at`. `lateMs` is how late its workflow made the call, or null if none made it. */
export function waitForRetry(work: QueueWork, row: Delivery, lateMs: number | null): void {
  const { queue, endpoint, policy } = work.viewOf(row);
  if (queue.circuit) return hold(work, row);
  if (isPulled(endpoint)) return work.move(row, ownedBy('delayed', row.next_attempt_at!));
  const isShort = row.next_attempt_at! - row.last_attempt_at! <= SHORT_WAIT_MS;
  const asRow = (isShort && policy.rules.first_attempt === 'direct') || isRetryStorm(work, row, isShort, lateMs ?? 0);
  const stage = asRow ? 'delayed' : lateMs === null ? 'unscheduled' : 'sleeping';
  work.move(row, ownedBy(stage, row.next_attempt_at!));
}

/**
 * The stages whose rows are in the wrong one, as the circuit has opened or closed or the endpoint has been deleted.
 * Held rows join a long queue only as it shortens, so that new events take turns with them.
 */
export function stagesToMove({ queue, endpoint }: QueueView) {
  const mayRelease = !queue.circuit && (queue.queued < MOVED_AT_ONCE || endpoint.status !== 'active');
  const mustMove = queue.circuit !== null || endpoint.status === 'deleted';
  return RETRY_STAGES.filter((stage) => queue[stage] > 0 && (stage === 'held' ? mayRelease : mustMove));
}

/** What failed in the outage is retried at once, but only once in its life. Any other row keeps to its schedule. */
export function releaseHeld(work: QueueWork, row: Delivery): void {
  const { catch_up_since } = work.viewOf(row).queue;
  const { now } = work;
  const isDue = row.next_attempt_at! <= now;
  if (!isDue && (row.brought_forward || (row.last_attempt_at ?? 0) < (catch_up_since ?? Infinity))) {
    return work.move(row, ownedBy('delayed', row.next_attempt_at!));
  }
  const next = { next_attempt_at: now, queued_at: now };
  work.move(row, { ...next, ...queued(next), brought_forward: isDue ? row.brought_forward : 1 });
}

/** Moves some of the rows that `stagesToMove` names. The queue stays in line for more turns until none is left. */
export async function moveRetries(work: QueueWork, view: QueueView, queuesInTurn: number): Promise<void> {
  const [stage] = stagesToMove(view);
  if (!stage) return;
  const { endpoint, queue } = view;
  const rows = await retriesIn(work.tx, endpoint.id, stage, Math.ceil(MOVED_AT_ONCE / queuesInTurn));
  for (const row of await work.withRules(rows)) {
    if (endpoint.status === 'deleted') work.move(row, queued(row));
    else if (queue.circuit) hold(work, row);
    else releaseHeld(work, row);
  }
}
