import { inQueues } from '../../dispatch/queue-work';
import { deleteFollowUps, oldestFollowUps } from '../../store/queries/deliveries/follow-ups';
import type { Store } from '../../store/store';

const AT_ONCE = 20;

/** Does some of what replays' arrivals have left to be done. True when there may be more. */
export async function doFollowUps(store: Store, wakeWorkflow: (deliveryId: string) => Promise<void>): Promise<boolean> {
  const followUps = await oldestFollowUps(store.db, AT_ONCE);
  if (followUps.length === 0) return false;
  for (const { id, kind } of followUps) if (kind === 'wake_workflow') await wakeWorkflow(id);
  const replays = followUps.filter(({ kind }) => kind === 'mark_earlier');
  const endpointIds = replays.map((replay) => replay.endpoint_id);
  await inQueues(store, endpointIds, (work) => {
    deleteFollowUps(work.tx, followUps);
    for (const replay of replays) if (work.views.has(replay.endpoint_id)) work.noteArrival(replay);
  });
  return true;
}
