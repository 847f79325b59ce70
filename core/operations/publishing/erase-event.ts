import type { Delivery } from '../../domain/delivery/delivery';
import type { Event } from '../../domain/event/event';
import { eraseResponseBodies } from '../../store/queries/deliveries/attempts';
import { deliveriesOfEvent } from '../../store/queries/deliveries/deliveries';
import { eraseEventData } from '../../store/queries/events/events';
import type { Store } from '../../store/store';
import { lockTenantHeads } from '../../store/queries/accounts/tenants';
import { QueueWork } from '../../dispatch/queue-work';
import { cancel } from '../delivery/pending-delivery';

/** Erases the event's data and the answers' bodies. Gives the deliveries that this has cancelled. */
export function eraseEvent(store: Store, event: Event): Promise<Delivery[]> {
  return store.db.transaction(async (tx) => {
    // Replays take the tenant's lock too, so no further delivery can appear.
    await lockTenantHeads(tx, [event.tenant_id]);
    const deliveries = await deliveriesOfEvent(tx, event.tenant_id, event.id);
    const work = await QueueWork.lock(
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
