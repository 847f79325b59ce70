import { QueueWork } from '../../dispatch/queue-work';
import type { Actor } from '../../domain/actor';
import type { Delivery } from '../../domain/delivery/delivery';
import type { Event } from '../../domain/event/event';
import { forbidden } from '../../domain/principal';
import type { Transaction } from '../../store/database';
import { lockTenantHeads } from '../../store/queries/accounts/tenants';
import { deliveriesOfEvent } from '../../store/queries/deliveries/deliveries';
import { eraseDeliveryDetails } from '../../store/queries/deliveries/erasure';
import { eraseEventData } from '../../store/queries/events/events';
import type { Store } from '../../store/store';
import { eventFor } from '../accounts/access';
import { change } from '../change';
import { cancel } from '../delivery/pending-delivery';
import type { Nudge } from '../ports';

/** Erases the event's data and all that was derived from it. Gives the deliveries that this has cancelled. */
export async function eraseWithin(
  store: Store,
  tx: Transaction,
  event: Pick<Event, 'tenant_id' | 'seq' | 'id'>,
): Promise<Delivery[]> {
  // Replays take the tenant's lock too, so no further delivery can appear.
  await lockTenantHeads(tx, [event.tenant_id]);
  const found = await deliveriesOfEvent(tx, event.tenant_id, event.id);
  const work = await QueueWork.lock(
    store,
    tx,
    found.map((delivery) => delivery.endpoint_id),
  );
  const pending = (await work.read(found)).filter((row) => row.status === 'pending');
  for (const row of pending) cancel(work, row);
  await work.save();
  eraseEventData(tx, event);
  await eraseDeliveryDetails(
    tx,
    found.map((delivery) => delivery.id),
  );
  return pending;
}

export async function eraseEvent(
  { store, nudge }: { store: Store; nudge: Nudge },
  actor: Actor,
  id: string,
): Promise<void> {
  if (actor.type === 'portal_link') throw forbidden('A portal link cannot erase an event.');
  const event = await eventFor(store, actor, id);
  const cancelled = await change(store, actor, 'event.erased', async (tx) => ({
    result: await eraseWithin(store, tx, event),
    target_id: id,
    tenant_id: event.tenant_id,
  }));
  for (const delivery of cancelled) if (delivery.has_workflow) nudge.delivery(delivery.id);
}
