import type { Actor } from '../../domain/actor';
import { forbidden } from '../../domain/principal';
import { eraseResponseBodies } from '../../store/queries/deliveries/attempts';
import { deliveriesOfEvent } from '../../store/queries/deliveries/deliveries';
import { eraseEventData } from '../../store/queries/events/events';
import type { Store } from '../../store/store';
import { lockTenantHeads } from '../../store/queries/accounts/tenants';
import { QueueWork } from '../../dispatch/queue-work';
import { cancel } from '../delivery/pending-delivery';
import { eventFor } from '../accounts/access';
import { change } from '../change';
import type { Nudge } from '../ports';

/** Erases the event's data and the responses' bodies, and cancels its pending deliveries. */
export async function eraseEvent(
  { store, nudge }: { store: Store; nudge: Nudge },
  actor: Actor,
  id: string,
): Promise<void> {
  if (actor.type === 'portal_link') throw forbidden('A portal link cannot erase an event.');
  const event = await eventFor(store, actor, id);
  const cancelled = await change(store, actor, 'event.erased', async (tx) => {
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
    return { result: pending, target_id: id, tenant_id: event.tenant_id };
  });
  for (const delivery of cancelled) if (delivery.has_workflow) nudge.delivery(delivery.id);
}
