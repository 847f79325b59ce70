import type { Principal } from '../../domain/principal';
import { AHEAD_OF_BACKLOG, type Delivery, newReplay } from '../../domain/delivery/delivery';
import type { Endpoint } from '../../domain/endpoint/endpoint';
import { notFound, Problem } from '../../domain/problem';
import { allows } from '../../domain/event/scopes';
import { deliveriesOfEvent } from '../../store/queries/deliveries/deliveries';
import { findEventHeads } from '../../store/queries/events/events';
import type { Store } from '../../store/store';
import { inEndpoint } from '../endpoints/lock';

export function requireActive({ status }: Endpoint): void {
  if (status !== 'active') throw new Problem('endpoint_not_active', `The endpoint is ${status}. Resume it first.`);
}

export function eventErased(): Problem {
  return new Problem('event_erased', "The event's content has been erased.");
}

export function replay(store: Store, principal: Principal, endpoint: Endpoint, eventId: string): Promise<Delivery> {
  return inEndpoint(store, endpoint, async (work, view) => {
    const [[event], deliveries] = await Promise.all([
      findEventHeads(work.tx, endpoint.tenant_id, [eventId]),
      deliveriesOfEvent(work.tx, endpoint.tenant_id, eventId),
    ]);
    const latest = deliveries.findLast((delivery) => delivery.endpoint_id === endpoint.id);
    if (!event || !latest || !allows(principal.scopes, event.type))
      throw notFound('delivery to this endpoint of the event', eventId);
    if (event.data_bytes === null) throw eventErased();
    requireActive(view.endpoint);
    const delivery = { ...newReplay(latest, view.policy, work.now), due_at: AHEAD_OF_BACKLOG };
    work.add(delivery);
    return delivery;
  });
}
