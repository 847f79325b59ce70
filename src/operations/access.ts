// Finders that take the caller. What is another tenant's, or outside a key's scopes, is simply not found.
import { type Caller, maySee, tenantNamedBy, tenantNotFound } from '../domain/caller';
import type { Delivery } from '../domain/delivery';
import { subscribesTo } from '../domain/endpoint';
import type { Event } from '../domain/event';
import { invalid, notFound } from '../domain/problem';
import { allows } from '../domain/scopes';
import { findDelivery } from '../store/deliveries';
import { loadSubscriptions } from '../store/endpoints';
import { findEventsById } from '../store/events';
import { type LaneView, readLanes } from '../store/lanes';
import type { Store } from '../store/store';
import { findTenant } from '../store/tenants';

export function owned<Thing extends { tenant_id: string }>(
  caller: Caller,
  kind: string,
  id: string,
  thing?: Thing,
): Thing {
  if (!thing || !maySee(caller, thing)) throw notFound(kind, id);
  return thing;
}

export async function tenantFor(store: Store, caller: Caller, named: string): Promise<string> {
  if (tenantNamedBy(caller, named) !== caller.tenant_id && !(await findTenant(store.db, named)))
    throw tenantNotFound(named);
  return named;
}

export async function endpointFor(store: Store, caller: Caller, id: string): Promise<LaneView> {
  const view = (await readLanes(store, store.db, [id])).get(id);
  if (!view || view.endpoint.status === 'deleted') throw notFound('endpoint', id);
  owned(caller, 'endpoint', id, view.endpoint);
  return view;
}

export async function deliveryFor(store: Store, caller: Caller, id: string): Promise<Delivery> {
  const delivery = owned(caller, 'delivery', id, await findDelivery(store.db, id));
  if (!allows(caller.scopes, delivery.event_type)) throw notFound('delivery', id);
  return delivery;
}

export async function eventFor(store: Store, caller: Caller, id: string): Promise<Event> {
  const [event, namesake] = await findEventsById(store.db, caller.tenant_id, id);
  if (namesake) throw invalid('tenant_id', 'is needed, as more than one tenant has an event with this id');
  if (!event || !allows(caller.scopes, event.type)) throw notFound('event', id);
  return event;
}

type Labels = Pick<Event, 'type' | 'contains_pii'>;

/** Gives a test of whether an event's data is kept from the caller: personal data that none of its endpoints may get. */
export async function withheldFrom(
  store: Store,
  caller: Caller,
  events: Labels[],
): Promise<(event: Labels) => boolean> {
  if (caller.role === 'admin' || !events.some((event) => event.contains_pii)) return () => false;
  const subscriptions = await loadSubscriptions(store.db, caller.tenant_id!);
  return ({ type, contains_pii }) => contains_pii === 1 && !subscriptions.some((it) => subscribesTo(it, type, true));
}
