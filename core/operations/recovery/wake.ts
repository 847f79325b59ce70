// A recovery that waits has no timer in Temporal and writes nothing. A worker's loop reads a page of bookmarks now and
// then, and signals the workflows that can go on.
import { RECOVERY_GRACE_MS, type Recovery } from '../../domain/recovery/recovery';
import { type BookmarkKey, bookmarksAfter, deleteBookmarks } from '../../store/queries/recoveries/bookmarks';
import { dueRecoveries, findRecoveries, noteWoken, wakeRecovery } from '../../store/queries/recoveries/recoveries';
import type { Store } from '../../store/store';
import { obstaclesAt } from './obstacles';

const BOOKMARKS_AT_ONCE = 250;
const START: BookmarkKey = { recovery_id: '', endpoint_id: '' };

/**
 * Gives a function that looks at the next page of bookmarks each time that it is called. It makes due the recoveries
 * that have something to do, and deletes the bookmarks of those that were cancelled or removed.
 */
export function createRecoveryWatch(store: Store): () => Promise<void> {
  let after = START;
  return async function watch() {
    const page = await bookmarksAfter(store.db, after, BOOKMARKS_AT_ONCE);
    after = page[BOOKMARKS_AT_ONCE - 1] ?? START;
    if (page.length === 0) return;
    const recoveries = await findRecoveries(store.db, [...new Set(page.map((it) => it.recovery_id))]);
    const running = new Map(recoveries.filter((it) => it.status === 'running').map((it) => [it.id, it]));
    const leftOver = page.filter((it) => !running.has(it.recovery_id));
    const waiting = page.filter((it) => running.get(it.recovery_id)?.waiting_for);
    const obstacles = await obstaclesAt(store, waiting, recoveries);

    // A recovery is also woken when its reason for waiting is out of date, which it can be only for one endpoint.
    const toWake = waiting.filter((bookmark) => {
      const { endpoint_id, waiting_for } = running.get(bookmark.recovery_id)!;
      return !obstacles.has(bookmark) || (endpoint_id !== null && obstacles.get(bookmark) !== waiting_for);
    });
    if (toWake.length + leftOver.length === 0) return;
    await store.db.transaction(async (tx) => {
      for (const id of new Set(toWake.map((it) => it.recovery_id))) wakeRecovery(tx, id);
      for (const { recovery_id, endpoint_id } of leftOver) deleteBookmarks(tx, recovery_id, [endpoint_id]);
    });
  };
}

/** Calls `signal` for the recoveries that are due. True when more may be. */
export async function wakeDueRecoveries(store: Store, signal: (recovery: Recovery) => Promise<void>): Promise<boolean> {
  const now = store.clock.now();
  const due = await dueRecoveries(store.db, now, now + 2 * RECOVERY_GRACE_MS);
  if (due.length === 0) return false;
  await Promise.all(due.map(signal));
  await store.db.transaction(async (tx) => {
    for (const recovery of due.toSorted((a, b) => (a.id < b.id ? -1 : 1))) {
      noteWoken(tx, recovery, store.clock.now() + RECOVERY_GRACE_MS);
    }
  });
  return true;
}
