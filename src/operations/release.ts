import type { Allowance } from '../domain/allowance';
import { inFlight, releaseOutlook, turnClassOf } from '../domain/lane';
import { headOfQueue } from '../store/deliveries';
import type { LaneView } from '../store/lanes';
import type { Store } from '../store/store';
import { Admission } from './admission';
import { inLanes } from './lane-work';
import type { Released } from './ports';

/** Rows that can only fail, or that must stand aside for their order, take no place, so more of them are read. */
const SET_ASIDE_AT_ONCE = 256;

/** How many rows each lane may release: equal parts of its class's allowance by tenant, and of those by lane. */
function sharesOf(views: LaneView[], { releases }: Allowance, now: number): number[] {
  const places = views.map(({ lane, endpoint, policy }) => ({
    turnClass: turnClassOf(lane, endpoint, policy.rules, now),
    tenant: lane.tenant_id,
  }));
  return places.map(({ turnClass, tenant }) => {
    const tenants = places.filter((it) => it.turnClass === turnClass).map((it) => it.tenant);
    const share = releases[turnClass] / new Set(tenants).size / tenants.filter((it) => it === tenant).length;
    return Math.max(1, Math.floor(share));
  });
}

/** Gives these endpoints a turn, in which each may release its share from the head of its queue. */
export function takeTurns(store: Store, endpointIds: string[], allowance: Allowance): Promise<Released> {
  return inLanes(store, endpointIds, async (work) => {
    // Stale by the time that the lock is ours, if another process has just served it.
    const views = endpointIds.flatMap((id) => work.views.get(id) ?? []).filter(({ lane }) => lane.queued > 0);
    const shares = sharesOf(views, allowance, work.now);
    const queues = await Promise.all(
      views.map(({ lane, endpoint, policy }, at) => {
        const { places } = releaseOutlook(lane, endpoint, policy.rules, work.now);
        const room = Math.max(1, Math.min(shares[at]!, places - inFlight(lane)));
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
    for (const [at, { lane }] of views.entries()) {
      const [queuedBefore, limit] = [lane.queued, inFlight(lane) + shares[at]!];
      lane.wake_at = null;
      for (const row of queues[at]!) if (inFlight(lane) >= limit || !admission.release(row)) break;
      if (lane.queued < queuedBefore) lane.turn_at = work.now;
    }
    return admission.finish();
  });
}
