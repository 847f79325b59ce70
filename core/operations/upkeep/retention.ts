import {
  removeDeletedEndpoints,
  removeEndedDeliveries,
  removeExpiredRecords,
  removeRedatedEvents,
  removeUnusedEvents,
} from '../../store/queries/upkeep/retention';
import type { Store } from '../../store/store';

/** One pass over what is older than the retention period. It yields between steps, each a short transaction. */
export async function* removeExpired({ db, clock }: Store, retentionMs: number): AsyncGenerator<void> {
  const cutoff = clock.now() - retentionMs;
  for (let at = await removeEndedDeliveries(db, cutoff); at; at = await removeEndedDeliveries(db, cutoff, at)) yield;
  for (const removeEvents of [removeUnusedEvents, removeRedatedEvents]) {
    for (let at = await removeEvents(db, cutoff); at; at = await removeEvents(db, cutoff, at)) yield;
  }
  while (await removeExpiredRecords(db, cutoff, clock.now())) yield;
  while (await removeDeletedEndpoints(db, cutoff)) yield;
}
