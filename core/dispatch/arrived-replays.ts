import type { Delivery } from '../domain/delivery/delivery';
import type { Transaction } from '../store/database';
import type { DeliveryRef } from '../store/queries/deliveries/deliveries';
import { addFollowUps } from '../store/queries/deliveries/follow-ups';
import { DELIVERY_LINKS, madeGoodBy } from '../store/queries/deliveries/replays';

/** An event may have been replayed any number of times, so a commit marks this many, and leaves the rest to later ones. */
const EARLIER_REPLAYS_AT_ONCE = 500;

/**
 * Sets `recovered_by` on the earlier deliveries of the events that these replays have brought to their endpoints, and
 * gives those of them that must now be cancelled. A replay that has not had its first attempt is not among them, as
 * each request for a replay sends the event.
 */
export async function markRecovered(tx: Transaction, arrived: DeliveryRef[]): Promise<Delivery[]> {
  const ids = arrived.map(({ id }) => id);
  const { firsts, replays } = await madeGoodBy(tx, ids, EARLIER_REPLAYS_AT_ONCE);
  if (replays.length === EARLIER_REPLAYS_AT_ONCE) addFollowUps(tx, 'mark_earlier', arrived);

  const earlier = new Map<string, Delivery>();
  for (const { replay_id, ...row } of [...firsts, ...replays]) earlier.set(row.id, { ...row, recovered_by: replay_id });
  const rows = [...earlier.values()];
  tx.update(DELIVERY_LINKS, rows);
  const needless = rows.filter((row) => row.status === 'pending' && (!row.replay_of || row.first_attempt_at !== null));
  const asleep = needless.filter((row) => row.stage === 'sleeping');
  addFollowUps(tx, 'wake_workflow', asleep);
  return needless;
}
