import { type Delivery, GRACE_MS, type OwnedStage, ownedBy, queued } from '../domain/delivery/delivery';
import { DAY } from '../domain/duration';
import { type DeliveryRef, dueInStage } from '../store/queries/deliveries/deliveries';
import { writeMeta } from '../store/queries/meta';
import type { Store } from '../store/store';
import { withDeliveries } from './queue-work';

const REQUEUED_AT_ONCE = 250;

/** A sender that is alive tries its record again within this time, even if a try must first fail to connect. */
const PATIENCE_MS = 7000;

/** `expireLeases` puts before this time the leases of a process that is known to be dead. */
const KNOWN_DEAD_BEFORE = 1;

async function requeue(store: Store, stage: OwnedStage, overdue: DeliveryRef[]): Promise<void> {
  await withDeliveries(store, overdue, (work, rows) => {
    for (const row of rows) {
      if (row.stage !== stage || row.due_at! > work.now) continue;
      work.interrupt(row, row.status === 'pending' ? queued(row) : { stage: null, due_at: null });
    }
  });
}

/**
 * Gives a function that puts back in the queue the rows whose owner is overdue, and is true when more may be waiting.
 * This alone heals a killed process, a terminated workflow and a Temporal server that has lost its state.
 */
export function createSweep(store: Store): () => Promise<boolean> {
  let writable: { since: number; until: number } | null = null;

  /**
   * The time before which a lease counts as given up. One also runs out while the store is down, and its holder must
   * get the chance to record, or we would send twice. So while any lease is near its end, the store is tried with
   * writes, and none is taken until it has accepted them for a while.
   */
  async function leasesEndedBefore(): Promise<number> {
    const before = writable;
    writable = null;
    if ((await dueInStage(store.db, 'sending', Date.now() + PATIENCE_MS, 1)).length === 0) return KNOWN_DEAD_BEFORE;
    await store.db.transaction(async (tx) => tx.run(writeMeta('swept_at', String(Date.now()))));
    const now = Date.now();
    writable = { since: before && now - before.until < PATIENCE_MS ? before.since : now, until: now };
    return now - writable.since >= PATIENCE_MS ? now : KNOWN_DEAD_BEFORE;
  }

  return async function sweep() {
    const leaseLimit = await leasesEndedBefore();
    let more = false;
    for (const stage of Object.keys(GRACE_MS) as OwnedStage[]) {
      const overdue = await dueInStage(
        store.db,
        stage,
        stage === 'sending' ? leaseLimit : Date.now(),
        REQUEUED_AT_ONCE,
      );
      if (overdue.length === 0) continue;
      await requeue(store, stage, overdue);
      more ||= overdue.length === REQUEUED_AT_ONCE;
    }
    return more;
  };
}

/** Takes the retries that have no workflow to sleep in, soonest first. The caller starts one for each. */
export async function takeUnscheduled(store: Store, limit: number) {
  const waiting = await dueInStage(store.db, 'unscheduled', Date.now() + 1000 * DAY, limit);
  if (waiting.length === 0) return [];
  return withDeliveries(store, waiting, (work, rows) => {
    const taken = rows.filter((row) => row.stage === 'unscheduled');
    return Promise.all(
      taken.map(async (delivery) => {
        work.move(delivery, { ...ownedBy('sleeping', delivery.next_attempt_at!), has_workflow: 1 });
        return { delivery, timeoutMs: (await store.catalogs.rulesOfVersion(work.tx, delivery.policy_version)).timeout };
      }),
    );
  });
}

/** Undoes the taking of a row whose workflow could not be started, unless a workflow has got to it after all. */
export function giveBack(store: Store, taken: Delivery): Promise<void> {
  return withDeliveries(store, [taken], (work, [row]) => {
    if (row?.stage !== taken.stage || row.claim_count !== taken.claim_count) return;
    work.move(row, row.stage === 'starting' ? queued(row) : ownedBy('unscheduled', row.next_attempt_at!));
  });
}
