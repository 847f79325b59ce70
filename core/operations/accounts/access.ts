// Finders that take the actor. What is another tenant's, or outside a key's scopes, is simply not found.
import type { Actor } from '../../domain/actor';
import { isStaff, maySee, tenantNamedBy, tenantNotFound } from '../../domain/principal';
import type { Delivery } from '../../domain/delivery/delivery';
import { subscribesTo } from '../../domain/endpoint/endpoint';
import type { Event } from '../../domain/event/event';
import { invalid, notFound } from '../../domain/problem';
import { allows } from '../../domain/event/scopes';
import { findDelivery } from '../../store/queries/deliveries/deliveries';
import { loadSubscriptions } from '../../store/queries/endpoints/endpoints';
import { findEventsById } from '../../store/queries/events/events';
import { type QueueView, readQueues } from '../../store/queries/endpoints/queues';
import type { Store } from '../../store/store';
import { findTenant } from '../../store/queries/accounts/tenants';

export function owned<Thing extends { tenant_id: string }>(
  actor: Actor,
  kind: string,
  id: string,
  thing?: Thing,
): Thing {
  if (!thing || !maySee(actor, thing)) throw notFound(kind, id);
  return thing;
}

export async function tenantFor(store: Store, actor: Actor, named: string): Promise<string> {
  if (tenantNamedBy(actor, named) !== actor.tenant_id && !(await findTenant(store.db, named)))
    throw tenantNotFound(named);
  return named;
}

export async function endpointFor(store: Store, actor: Actor, id: string): Promise<QueueView> {
  const view = (await readQueues(store, store.db, [id])).get(id);
  if (!view || view.endpoint.status === 'deleted') throw notFound('endpoint', id);
  owned(actor, 'endpoint', id, view.endpoint);
  return view;
}

export async function deliveryFor(store: Store, actor: Actor, id: string): Promise<Delivery> {
  const delivery = owned(actor, 'delivery', id, await findDelivery(store.db, id));
  if (!allows(actor.scopes, delivery.event_type)) throw notFound('delivery', id);
  return delivery;
}

export async function eventFor(store: Store, actor: Actor, id: string): Promise<Event> {
  const [event, namesake] = await findEventsById(store.db, actor.tenant_id, id);
  if (namesake) throw invalid('tenant_id', 'is needed, as more than one tenant has an event with this id');
  if (!event || !allows(actor.scopes, event.type)) throw notFound('event', id);
  return event;
}

type Labels = Pick<Event, 'type' | 'contains_pii'>;

/** Gives a test of whether an event's data is kept from the actor: personal data that none of its endpoints may get. */
export async function withheldFrom(store: Store, actor: Actor, events: Labels[]): Promise<(event: Labels) => boolean> {
  if (isStaff(actor) || !events.some((event) => event.contains_pii)) return () => false;
  const subscriptions = await loadSubscriptions(store.db, actor.tenant_id!);
  return ({ type, contains_pii }) => contains_pii === 1 && !subscriptions.some((it) => subscribesTo(it, type, true));
}
