import { inQueues, type QueueWork, withDeliveries } from '../../dispatch/queue-work';
import { type Delivery, ownedBy, RETRY_STAGES } from '../../domain/delivery/delivery';
import { type Trouble, withHeartbeat } from '../../domain/downtime';
import { MINUTE } from '../../domain/duration';
import { retriesAfter } from '../../store/queries/deliveries/deliveries';
import { queueIdsAfter, type QueueView } from '../../store/queries/endpoints/queues';
import { lockDowntime, writeDowntime } from '../../store/queries/upkeep/downtime';
import type { Store } from '../../store/store';

/** Workers' clocks may differ by a little. A heartbeat further ahead than this means that the clock was set back. */
const CLOCK_SET_BACK_MS = MINUTE;
const AT_ONCE = 200;

/** Records that a worker runs, and the trouble that it has. True if the clock has been set back since the last time. */
export function heartbeat({ db, clock }: Store, trouble: Trouble | null): Promise<boolean> {
  return db.transaction(async (tx) => {
    const before = await lockDowntime(tx);
    const now = clock.now();
    const aheadMs = (before.seen_at ?? now) - now;
    if (aheadMs <= 0 || aheadMs > CLOCK_SET_BACK_MS) writeDowntime(tx, withHeartbeat(before, trouble, now));
    return aheadMs > CLOCK_SET_BACK_MS;
  });
}

/** What happened "tomorrow" counts as having happened now, and what was to wait until tomorrow waits no longer. */
function redateQueue(work: QueueWork, view: QueueView): void {
  const { queue } = view;
  const { tally, circuit, hold } = queue;
  const notAhead = <Time extends number | null>(at: Time) => (at !== null && at > work.now ? work.now : at);
  queue.rate_window = queue.rate_window.map(([at, calls]) => [notAhead(at), calls]);
  queue.progress_at = notAhead(queue.progress_at);
  queue.wake_at = null;
  queue.hold = hold && { ...hold, until: notAhead(hold.until), throttled: null };
  queue.circuit = circuit && {
    ...circuit,
    since: notAhead(circuit.since),
    failing_since: notAhead(circuit.failing_since),
    next_probe_at: notAhead(circuit.next_probe_at),
  };
  if (tally.failing_since === null && queue.signal_at === null) return;
  const { failing_since, dead_check_at, gone_at } = tally;
  const times = { failing_since: notAhead(failing_since), dead_check_at: notAhead(dead_check_at) };
  queue.tally = { ...tally, ...times, gone_at: gone_at.map(notAhead) };
  work.signalBy(view, work.now);
}

/** A retry that was scheduled "tomorrow" keeps the length of its wait, from now. */
function redateRetry(work: QueueWork, row: Delivery): void {
  const aheadMs = (row.last_attempt_at ?? 0) - work.now;
  if (aheadMs <= 0 || !RETRY_STAGES.some((stage) => stage === row.stage)) return;
  const next_attempt_at = row.next_attempt_at! - aheadMs;
  const first_attempt_at = Math.min(row.first_attempt_at!, work.now);
  const wait = ownedBy(row.stage === 'held' ? 'held' : 'unscheduled', next_attempt_at);
  work.move(row, { ...wait, next_attempt_at, first_attempt_at, last_attempt_at: work.now });
}

/** After the clock has been set back: nothing is left waiting for a time that was written while it ran ahead. */
export async function redateAfterClockChange(store: Store): Promise<void> {
  for (let ids = await queueIdsAfter(store.db, '', AT_ONCE); ids.length > 0;) {
    await inQueues(store, ids, (work) => work.views.forEach((view) => redateQueue(work, view)));
    ids = await queueIdsAfter(store.db, ids.at(-1)!, AT_ONCE);
  }
  for (let page = await retriesAfter(store.db, undefined, AT_ONCE); page.length > 0;) {
    await withDeliveries(store, page, (work, rows) => rows.forEach((row) => redateRetry(work, row)));
    page = await retriesAfter(store.db, page.at(-1), AT_ONCE);
  }
}
