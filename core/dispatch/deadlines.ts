// Rows whose deadline has come go back to their queue. This sends the retries that wait as rows, and it alone heals a
// killed process, a terminated workflow and a Temporal server that has lost its state.
import { type Delivery, ended, type OwnedStage, ownedBy, queued } from '../domain/delivery/delivery';
import { scheduleEndOf } from '../domain/delivery/retry';
import { downtimeMsSince } from '../domain/downtime';
import { deadlinesIn, type DeliveryRef } from '../store/queries/deliveries/deliveries';
import { readDowntime } from '../store/queries/upkeep/downtime';
import type { Store } from '../store/store';
import { Admission } from './admission';
import type { Capacity } from './capacity';
import { type QueueWork, withDeliveries } from './queue-work';
import { type Released, type Start, startOf } from './released';
import { releaseHeld } from './retry-waits';

export const OVERDUE_AT_ONCE = 250;
export const ANY_TIME = Number.MAX_SAFE_INTEGER;

/** A held row ends when its schedule would have run out, not counting the time in which Hookline could not send. */
async function endHeld(work: QueueWork, rows: Delivery[]): Promise<void> {
  const downtime = await readDowntime(work.tx);
  for (const row of rows) {
    const rules = work.rulesOf(row);
    const endsAt = scheduleEndOf(row, rules) + downtimeMsSince(downtime, row.first_attempt_at!, work.now);
    if (!work.viewOf(row).queue.circuit) releaseHeld(work, row);
    else work.move(row, endsAt > work.now ? ownedBy('held', endsAt) : ended(rules.final_status, work.now));
  }
}

/** Takes rows from an owner who is overdue. One whose endpoint has no backlog is released in the same commit. */
export function takeOverdue(
  store: Store,
  stage: OwnedStage,
  due: DeliveryRef[],
  capacity: Capacity,
): Promise<Released> {
  return withDeliveries(store, due, async (work, found) => {
    const rows = found.filter((row) => row.stage === stage && row.deadline_at! <= work.now);
    const admission = new Admission(work, capacity);
    if (stage === 'held') return endHeld(work, rows).then(() => admission.released);
    await admission.readOrder(rows);
    for (const row of rows) {
      work.interrupt(row, row.status === 'pending' ? queued(row) : { stage: null, deadline_at: null });
      if (row.stage && work.viewOf(row).queue.queued === 1) admission.release(row);
    }
    return admission.released;
  });
}

/** Takes the retries that have no workflow to sleep in, soonest first. The caller starts one for each. */
export async function takeUnscheduled(store: Store, limit: number): Promise<Start[]> {
  const waiting = await deadlinesIn(store.db, 'unscheduled', ANY_TIME, limit);
  if (waiting.length === 0) return [];
  return withDeliveries(store, waiting, (work, rows) => {
    return rows
      .filter((row) => row.stage === 'unscheduled')
      .map((delivery) => {
        work.move(delivery, { ...ownedBy('sleeping', delivery.next_attempt_at!), has_workflow: 1 });
        return startOf(work, delivery);
      });
  });
}

/** Undoes the taking of a row whose workflow could not be started, unless a workflow has got to it after all. */
export function giveBack(store: Store, taken: Delivery): Promise<void> {
  return withDeliveries(store, [taken], (work, [row]) => {
    if (row?.stage !== taken.stage || row.claim_count !== taken.claim_count) return;
    work.move(row, row.stage === 'starting' ? queued(row) : ownedBy('unscheduled', row.next_attempt_at!));
  });
}
