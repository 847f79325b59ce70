// A thousand events to a hundred endpoints are too many rows for one commit, which everybody else would wait for. So
// a commit writes only so many, and stores the rest as lists, each of which then gets a short commit of its own.
import type { Capacity } from '../../dispatch/capacity';
import { type Delivery, newDelivery } from '../../domain/delivery/delivery';
import { SECOND } from '../../domain/duration';
import type { Subscription } from '../../domain/endpoint/endpoint';
import type { Event } from '../../domain/event/event';
import { newId } from '../../domain/ids';
import type { Transaction } from '../../store/database';
import { findEventHeads } from '../../store/queries/events/events';
import { type FanOut, type FanOutRef, oldestFanOut, takeFanOut } from '../../store/queries/events/fan-outs';
import type { Store } from '../../store/store';
import { lockTenantHeads } from '../../store/queries/accounts/tenants';
import { Admission } from '../../dispatch/admission';
import { type QueueWork, onQueues } from '../../dispatch/queue-work';
import { cancel } from '../delivery/pending-delivery';
import type { Released } from '../../dispatch/released';

/** A delivery that has its id, and no row yet. */
export interface Planned {
  id: string;
  event: Event;
  to: Subscription;
}

export const ROWS_IN_A_COMMIT = 1000;
/** A list that is this old has lost its publisher's process. */
const ABANDONED_AFTER_MS = 5 * SECOND;

function add(work: QueueWork, id: string, event: Event, endpointId: string): Delivery {
  const { endpoint, policy } = work.views.get(endpointId)!;
  const delivery = newDelivery(event, endpointId, policy, work.now, id);
  if (endpoint.settings.ordered) delivery.ordering_key = event.ordering_key ?? '';
  work.add(delivery);
  return delivery;
}

/** Divides one publisher's deliveries. Ordered ones are never put off, or a later event could pass them. */
export function divide(planned: Planned[], room: number): { now: Planned[]; later: FanOut[] } {
  if (planned.length <= room) return { now: planned, later: [] };
  const now: Planned[] = [];
  const later: FanOut[] = [];
  const open = new Map<string, FanOut>();
  for (const delivery of planned) {
    const { id, event, to } = delivery;
    if (now.length < room || to.settings.ordered) {
      now.push(delivery);
      continue;
    }
    let list = open.get(event.tenant_id);
    if (!list || list.deliveries.length === ROWS_IN_A_COMMIT) {
      list = { id: newId('row'), tenant_id: event.tenant_id, deliveries: [] };
      open.set(event.tenant_id, list);
      later.push(list);
    }
    list.deliveries.push([id, to.id, event.id]);
  }
  return { now, later };
}

/** Writes the rows. Given this process's capacity, one whose endpoint has no backlog is released in this very commit. */
export function writeDeliveries(
  store: Store,
  tx: Transaction,
  planned: Planned[],
  capacity?: Capacity,
): Promise<Released | undefined> {
  const endpointIds = planned.map(({ to }) => to.id);
  return onQueues(store, tx, endpointIds, (work) => {
    const admission = capacity && new Admission(work, capacity);
    for (const { id, event, to } of planned) {
      const delivery = add(work, id, event, to.id);
      if (work.viewOf(delivery).queue.queued === 1 && delivery.ordering_key === null)
        admission?.release(delivery, event);
    }
    return admission?.released;
  });
}

export function writePutOff(store: Store, { id, tenant_id }: FanOutRef): Promise<void> {
  return store.db.transaction(async (tx) => {
    // Erasing an event takes this lock too, so it either finds these rows or is seen here.
    await lockTenantHeads(tx, [tenant_id]);
    const promised = await takeFanOut(tx, id);
    const heads = await findEventHeads(tx, tenant_id, [...new Set(promised.map(([, , eventId]) => eventId))]);
    const events = new Map(heads.map((head) => [head.id, { ...head, data: null }]));
    const endpointIds = promised.map(([, endpointId]) => endpointId);
    await onQueues(store, tx, endpointIds, (work) => {
      for (const [deliveryId, endpointId, eventId] of promised) {
        const event = events.get(eventId);
        // Its tenant has been deleted.
        if (!event || !work.views.has(endpointId)) continue;
        const delivery = add(work, deliveryId, event, endpointId);
        if (event.data_bytes === null) cancel(work, delivery);
        else delivery.data_length = event.data_bytes;
      }
    });
  });
}

/** True when more may be waiting. */
export async function writeAbandoned(store: Store): Promise<boolean> {
  const abandoned = await oldestFanOut(store.db, Date.now() - ABANDONED_AFTER_MS);
  if (abandoned) await writePutOff(store, abandoned);
  return abandoned !== undefined;
}
