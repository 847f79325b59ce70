// When an endpoint's `ordered` changes, its pending deliveries must follow. A backlog is too large for one commit, so it
// is walked in steps. An ordered endpoint makes no call until the walk is over, or a delivery could pass an earlier one.
import { endpointsBeingReordered, pendingAfter, setOrderingKeys } from '../store/queries/deliveries/ordering';
import type { QueueView } from '../store/queries/endpoints/queues';
import type { Store } from '../store/store';
import { inQueues, type QueueWork } from './queue-work';

const ROWS_IN_A_STEP = 100;
const ENDPOINTS_IN_A_ROUND = 100;

async function step({ tx }: QueueWork, { endpoint, queue }: QueueView): Promise<void> {
  if (queue.reordered_through === null) return;
  const rows = await pendingAfter(tx, endpoint.id, queue.reordered_through, ROWS_IN_A_STEP);
  const ids = rows.map((row) => row.id);
  setOrderingKeys(tx, ids, endpoint.settings.ordered);
  const unblocked = rows.filter((row) => row.stage === 'blocked').length;
  queue.blocked -= unblocked;
  queue.queued += unblocked;
  queue.interruptions++;
  queue.reordered_through = rows.length === ROWS_IN_A_STEP ? ids.at(-1)! : null;
}

/** Call in the commit that changes `ordered`. It takes the first step, which is all that a short queue needs. */
export function startReordering(work: QueueWork, view: QueueView): Promise<void> {
  view.queue.reordered_through = '';
  return step(work, view);
}

/** Takes one more step for each endpoint that needs it. True when there may be more to do. */
export async function continueReordering(store: Store): Promise<boolean> {
  const ids = await endpointsBeingReordered(store.db, ENDPOINTS_IN_A_ROUND);
  for (const id of ids) {
    await inQueues(store, [id], async (work) => {
      for (const view of work.views.values()) await step(work, view);
    });
  }
  return ids.length > 0;
}
