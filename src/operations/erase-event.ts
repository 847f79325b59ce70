import type { Delivery } from '../domain/delivery';
import type { Event } from '../domain/event';
import { eraseResponseBodies } from '../store/attempts';
import { deliveriesOfEvent } from '../store/deliveries';
import { eraseEventData } from '../store/events';
import type { Store } from '../store/store';
import { lockTenantHeads } from '../store/tenants';
import { LaneWork } from './lane-work';
import { cancel } from './pending-delivery';

/** Erases the event's data and the answers' bodies. Gives the deliveries that this has cancelled. */
export function eraseEvent(store: Store, event: Event): Promise<Delivery[]> {
  return store.db.transaction(async (tx) => {
    // Replays take the tenant's lock too, so no further delivery can appear.
    await lockTenantHeads(tx, [event.tenant_id]);
    const deliveries = await deliveriesOfEvent(tx, event.tenant_id, event.id);
    const work = await LaneWork.lock(
      store,
      tx,
      deliveries.map((delivery) => delivery.endpoint_id),
    );
    const pending = (await work.read(deliveries)).filter((row) => row.status === 'pending');
    for (const row of pending) cancel(work, row);
    eraseEventData(tx, event);
    eraseResponseBodies(
      tx,
      deliveries.map((delivery) => delivery.id),
    );
    await work.save();
    return pending;
  });
}
