import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../domain/duration';
import { OBSTACLES, pendingOf, RECOVERY_GRACE_MS, type Recovery } from '../../domain/recovery/recovery';
import { summarize } from '../../domain/recovery/summary';
import { bookmarksOf } from '../../store/queries/recoveries/bookmarks';
import { countStillQueued } from '../../store/queries/recoveries/candidates';
import { findRecovery, lockRecoveries, RECOVERY_PROGRESS } from '../../store/queries/recoveries/recoveries';
import type { Store } from '../../store/store';
import { obstaclesAt } from './obstacles';
import { continueResuming } from './resume';
import { endpointsInAStep, nextEndpoints } from './selection';
import { sendBatch } from './send-batch';
import { inTenantTurn } from './tenant-turns';

/** What a recovery's workflow is told, and what its query `progress` gives. */
export type Progress = Pick<Recovery, 'status' | 'total' | 'replayed' | 'retried' | 'arrived' | 'failed'> & {
  /** Send more now; wait to be woken, and then send more; wait for the deliveries to end; or stop. */
  next: 'send' | 'wait' | 'await_outcomes' | 'end';
  summary: string;
};

/** How long one call sends for before it reports back to the workflow. */
const RUN_MS = 2 * SECOND;
/** The first and the longest gap between two looks at whether a batch is leaving the queue. */
const LOOK_MS = { first: 5, longest: 200 };

function progressOf(recovery: Recovery): Progress {
  const { status, total, replayed, retried, arrived, failed, waiting_for } = recovery;
  const afterSending = status === 'completed' && pendingOf(recovery) > 0 ? 'await_outcomes' : 'end';
  const next = status !== 'running' ? afterSending : waiting_for ? 'wait' : 'send';
  return { status, total, replayed, retried, arrived, failed, next, summary: summarize(recovery) };
}

/** Goes round the endpoints that need more, from the last one served, until it finds some that can take a batch. */
async function findRoom(store: Store, recovery: Recovery) {
  const limit = endpointsInAStep(recovery);
  const met = new Set<string>();
  for (const start of new Set([recovery.revisited_id, ''])) {
    for (let afterId: string | undefined = start; afterId !== undefined;) {
      const page = await bookmarksOf(store.db, recovery.id, afterId, limit);
      const obstacles = await obstaclesAt(store, page, [recovery]);
      const free = page.filter((bookmark) => !obstacles.has(bookmark));
      if (free.length > 0) return { free, obstacle: null };
      for (const obstacle of obstacles.values()) met.add(obstacle);
      afterId = page[limit - 1]?.endpoint_id;
    }
  }
  return { free: [], obstacle: OBSTACLES.findLast((obstacle) => met.has(obstacle)) ?? null };
}

/** Every endpoint gets a first batch before any gets a second. Gives the deliveries sent, or else why there were none. */
async function takeStep(store: Store, recovery: Recovery) {
  if (recovery.resuming) {
    await continueResuming(store, recovery, recovery.resuming);
    return { sent: [], obstacle: null };
  }
  if (recovery.visited_id !== null) {
    const { ids, last } = await nextEndpoints(store, recovery, recovery.visited_id);
    return { sent: await sendBatch(store, recovery, ids, { visited_id: last }), obstacle: null };
  }
  const { free, obstacle } = await findRoom(store, recovery);
  if (obstacle) return { sent: [], obstacle };
  const ids = free.map((bookmark) => bookmark.endpoint_id);
  return { sent: await sendBatch(store, recovery, ids, { revisited_id: ids.at(-1) ?? '' }), obstacle };
}

/** Keeps a recovery of many endpoints to the pace at which deliveries go out, so that it builds no backlog. */
async function untilHalfHaveLeft(store: Store, deliveryIds: string[]): Promise<void> {
  const deadline = performance.now() + RUN_MS;
  for (let gap = LOOK_MS.first; performance.now() < deadline; gap = Math.min(1.5 * gap, LOOK_MS.longest)) {
    if ((await countStillQueued(store.db, deliveryIds)) <= deliveryIds.length / 2) return;
    await sleep(gap);
  }
}

/** Records what the workflow is about to be told, so that whoever changes the row next knows whether to wake it. */
function report(store: Store, id: string, waiting_for: Recovery['waiting_for']): Promise<Progress | null> {
  return store.db.transaction(async (tx) => {
    const [recovery] = await lockRecoveries(tx, [id]);
    if (!recovery) return null;
    const isRunning = recovery.status === 'running';
    recovery.waiting_for = isRunning ? waiting_for : null;
    recovery.wake_at = isRunning && !waiting_for ? store.clock.now() + RECOVERY_GRACE_MS : null;
    tx.update(RECOVERY_PROGRESS, [recovery]);
    return progressOf(recovery);
  });
}

/** Sends batches for a short while, and says what the workflow must do next. Null if the recovery no longer exists. */
export async function advanceRecovery(store: Store, id: string): Promise<Progress | null> {
  const deadline = performance.now() + RUN_MS;
  let recovery = await findRecovery(store.db, id);
  while (recovery?.status === 'running' && performance.now() < deadline) {
    const seen = recovery;
    const { sent, obstacle } = await inTenantTurn(seen.tenant_id, () => takeStep(store, seen));
    if (obstacle) return report(store, id, obstacle);
    recovery = await findRecovery(store.db, id);
    if (recovery?.status === 'running' && sent.length > 0) await untilHalfHaveLeft(store, sent);
  }
  return report(store, id, null);
}
