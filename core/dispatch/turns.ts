// Which row goes next: tenants take turns, a tenant's endpoints take turns within that, and each gives its oldest rows.
import { isPulled } from '../domain/endpoint/pull';
import { classOf, type DispatchGroup, inFlight, mostInFlight } from '../domain/endpoint/queue';
import { headOfQueue } from '../store/queries/deliveries/deliveries';
import type { QueueView } from '../store/queries/endpoints/queues';
import { queuesInGroup, reserveTurns, tenantsInGroup } from '../store/queries/endpoints/turns';
import type { Store } from '../store/store';
import { Admission } from './admission';
import type { Capacity } from './capacity';
import { onQueues, type QueueWork } from './queue-work';
import type { Released } from './released';
import { moveRetries, stagesToMove } from './retry-waits';

/** Keeps a commit short, since publishers may be waiting for the same queues. */
export const ROWS_IN_A_TURN = 200;

/** How many rows each endpoint may release, by its id. */
type Shares = Map<string, number>;

/** Gives the function that divides the next `rows` of a group, equally by tenant and then by endpoint. */
export function createRoundRobin({ db }: Store, group: DispatchGroup): (rows: number) => Promise<Shares> {
  let lastTenant = '';
  return async function nextShares(rows) {
    const laps = [...new Set([lastTenant, ''])].map((after) => tenantsInGroup(db, group, after, rows));
    const tenants = [...new Set((await Promise.all(laps)).flat())].slice(0, rows);
    lastTenant = tenants.at(-1) ?? '';
    const each = Math.floor(rows / tenants.length);
    const endpointIds = await Promise.all(tenants.map((tenantId) => queuesInGroup(db, group, tenantId, each)));
    return new Map(endpointIds.flatMap((ids) => ids.map((id) => [id, Math.floor(each / ids.length)] as const)));
  };
}

/** Rows that leave the queue with no call need no room, so an endpoint that may have such rows has more of them read. */
function rowsToRead(work: QueueWork, view: QueueView, share: number, capacity: Capacity): number {
  const { queue, endpoint } = view;
  if (queue.queued === 0) return 0;
  if (endpoint.status !== 'active' || endpoint.settings.ordered || queue.circuit || isPulled(endpoint)) {
    return Math.max(share, Math.ceil(ROWS_IN_A_TURN / work.views.size));
  }
  if (!capacity.hasRoomFor(queue, classOf(queue, work.now))) return 0;
  return Math.max(1, Math.min(share, mostInFlight(queue, endpoint) - inFlight(queue)));
}

/** Gives these endpoints a turn, in which each may release its share from the head of its queue. */
export function takeTurns(store: Store, shares: Shares, capacity: Capacity): Promise<Released & { turns: number }> {
  async function releaseShares(work: QueueWork) {
    const views = [...work.views.values()];
    const heads = await Promise.all(
      views.map(async (view) => {
        const limit = rowsToRead(work, view, shares.get(view.endpoint.id)!, capacity);
        return limit > 0 ? headOfQueue(work.tx, view.endpoint.id, limit) : [];
      }),
    );
    const admission = new Admission(work, capacity);
    await admission.readOrder(await work.withRules(heads.flat()));
    for (const [at, { queue }] of views.entries()) {
      const most = inFlight(queue) + shares.get(queue.endpoint_id)!;
      queue.wake_at = null;
      queue.turn_at = work.now;
      for (const row of heads[at]!) if (inFlight(queue) >= most || !admission.release(row)) break;
    }
    const toMove = views.filter((view) => stagesToMove(view).length > 0);
    await Promise.all(toMove.map((view) => moveRetries(work, view, toMove.length)));
    return { ...admission.released, turns: views.length };
  }

  return store.db.transaction(async (tx) =>
    onQueues(store, tx, await reserveTurns(store.db, tx, [...shares.keys()]), releaseShares),
  );
}
