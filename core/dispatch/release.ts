import type { Allowance } from './allowance';
import { inFlight, releaseOutlook, turnClassOf } from '../domain/endpoint/queue';
import { headOfQueue } from '../store/queries/deliveries/deliveries';
import type { QueueView } from '../store/queries/endpoints/queues';
import type { Store } from '../store/store';
import { Admission } from './admission';
import { inQueues } from './queue-work';
import type { Released } from './released';

/** Rows that can only fail, or that must stand aside for their order, take no place, so more of them are read. */
const SET_ASIDE_AT_ONCE = 256;

/** How many rows each queue may release: equal parts of its class's allowance by tenant, and of those by queue. */
function sharesOf(views: QueueView[], { releases }: Allowance, now: number): number[] {
  const places = views.map(({ queue, endpoint, policy }) => ({
    turnClass: turnClassOf(queue, endpoint, policy.rules, now),
    tenant: queue.tenant_id,
  }));
  return places.map(({ turnClass, tenant }) => {
    const tenants = places.filter((it) => it.turnClass === turnClass).map((it) => it.tenant);
    const share = releases[turnClass] / new Set(tenants).size / tenants.filter((it) => it === tenant).length;
    return Math.max(1, Math.floor(share));
  });
}

/** Gives these endpoints a turn, in which each may release its share from the head of its queue. */
export function takeTurns(store: Store, endpointIds: string[], allowance: Allowance): Promise<Released> {
  return inQueues(store, endpointIds, async (work) => {
    // Stale by the time that the lock is ours, if another process has just served it.
    const views = endpointIds.flatMap((id) => work.views.get(id) ?? []).filter(({ queue }) => queue.queued > 0);
    const shares = sharesOf(views, allowance, work.now);
    const queues = await Promise.all(
      views.map(({ queue, endpoint, policy }, at) => {
        const { places } = releaseOutlook(queue, endpoint, policy.rules, work.now);
        const room = Math.max(1, Math.min(shares[at]!, places - inFlight(queue)));
        const setsAside = endpoint.status !== 'active' || endpoint.settings.ordered;
        return headOfQueue(
          work.tx,
          endpoint.id,
          setsAside ? Math.max(room, Math.ceil(SET_ASIDE_AT_ONCE / views.length)) : room,
        );
      }),
    );

    const admission = new Admission(store, work, allowance);
    await admission.readOrder(queues.flat());
    for (const [at, { queue }] of views.entries()) {
      const [queuedBefore, limit] = [queue.queued, inFlight(queue) + shares[at]!];
      queue.wake_at = null;
      for (const row of queues[at]!) if (inFlight(queue) >= limit || !admission.release(row)) break;
      if (queue.queued < queuedBefore) queue.turn_at = work.now;
    }
    return admission.finish();
  });
}
