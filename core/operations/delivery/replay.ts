import type { Actor } from '../../domain/actor';
import { AHEAD_OF_BACKLOG, type Delivery, newReplay } from '../../domain/delivery/delivery';
import type { Endpoint } from '../../domain/endpoint/endpoint';
import { notFound, Problem } from '../../domain/problem';
import { allows } from '../../domain/event/scopes';
import { ERASED, inactiveRefusal, replayRefusal, throwIfRefused } from '../../domain/verdict/refusals';
import { latestDelivery } from '../../store/queries/deliveries/replays';
import { findEventHeads } from '../../store/queries/events/events';
import type { Store } from '../../store/store';
import { endpointFor } from '../accounts/access';
import { change } from '../change';
import { withEndpointLocked } from '../endpoints/lock';

export const requireActive = (endpoint: Endpoint) => throwIfRefused(inactiveRefusal(endpoint));

export const eventErased = () => new Problem(ERASED.code, ERASED.detail);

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
      const delivery = { ...newReplay(latest, view.policy, work.now), queued_at: AHEAD_OF_BACKLOG };
      const standing = { delivery, endpoint: view.endpoint, endpointRules: view.policy.rules, now: work.now };
      throwIfRefused(replayRefusal(standing, event.data_bytes === null));
      work.add(delivery);
      const after = { endpoint_id: endpoint.id, event_id: eventId, replay_of: latest.id };
      return { result: delivery, target_id: delivery.id, tenant_id: endpoint.tenant_id, after };
    }),
  );
}
