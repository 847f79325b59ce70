import type { Actor } from '../../domain/actor';
import { AHEAD_OF_BACKLOG, type Delivery, newReplay } from '../../domain/delivery/delivery';
import type { Endpoint } from '../../domain/endpoint/endpoint';
import { notFound, Problem } from '../../domain/problem';
import { allows } from '../../domain/event/scopes';
import { latestDelivery } from '../../store/queries/deliveries/replays';
import { findEventHeads } from '../../store/queries/events/events';
import type { Store } from '../../store/store';
import { endpointFor } from '../accounts/access';
import { change } from '../change';
import { withEndpointLocked } from '../endpoints/lock';

export function requireActive({ status }: Endpoint): void {
  if (status !== 'active') throw new Problem('endpoint_not_active', `The endpoint is ${status}. Resume it first.`);
}

export function eventErased(): Problem {
  return new Problem('event_erased', "The event's content has been erased.");
}

export async function replay(store: Store, actor: Actor, endpointId: string, eventId: string): Promise<Delivery> {
  const { endpoint } = await endpointFor(store, actor, endpointId);
  return change(store, actor, 'delivery.replayed', (tx) =>
    withEndpointLocked(store, tx, endpoint, async (work, view) => {
      const [[event], latest] = await Promise.all([
        findEventHeads(work.tx, endpoint.tenant_id, [eventId]),
        latestDelivery(work.tx, endpoint.id, eventId),
      ]);
      if (!event || !latest || !allows(actor.scopes, event.type))
        throw notFound('delivery to this endpoint of the event', eventId);
      if (event.data_bytes === null) throw eventErased();
      requireActive(view.endpoint);
      const delivery = { ...newReplay(latest, view.policy, work.now), queued_at: AHEAD_OF_BACKLOG };
      work.add(delivery);
      const after = { endpoint_id: endpoint.id, event_id: eventId, replay_of: latest.id };
      return { result: delivery, target_id: delivery.id, tenant_id: endpoint.tenant_id, after };
    }),
  );
}
