// Finds what a path names, by its id or its uid. What is another tenant's is simply not found.
import type { Event } from '../../core/domain/event/event';
import { maySee, type Principal } from '../../core/domain/principal';
import { notFound, Problem } from '../../core/domain/problem';
import { endpointFor, eventFor } from '../../core/operations/accounts/access';
import { findTenant, type Tenant } from '../../core/store/queries/accounts/tenants';
import { endpointIdOfUid } from '../../core/store/queries/endpoints/endpoints';
import type { QueueView } from '../../core/store/queries/endpoints/queues';
import { eventIdOfUid } from '../../core/store/queries/events/event-names';
import type { Store } from '../../core/store/store';
import type { Services } from '../http/route';

export const APP = '/api/v1/app/{app_id}';
export const ENDPOINT = `${APP}/endpoint/{endpoint_id}` as const;
export const MESSAGE = `${APP}/msg/{msg_id}` as const;

type Asking<Param extends string> = { principal: Principal; params: Record<Param, string> };

/** The principal, kept to one application. */
export type AppActor = Principal & { tenant_id: string };

export async function orUndefined<Thing>(finding: Promise<Thing>): Promise<Thing | undefined> {
  try {
    return await finding;
  } catch (error) {
    if (error instanceof Problem && error.code === 'not_found') return undefined;
    throw error;
  }
}

export async function appIn({ principal, params }: Asking<'app_id'>, { store, tenantIdOf }: Services) {
  const tenant: Tenant | undefined = await findTenant(store.db, await tenantIdOf(params.app_id));
  if (!tenant || !maySee(principal, { tenant_id: tenant.id })) throw notFound('application', params.app_id);
  return { tenant, actor: { ...principal, tenant_id: tenant.id } satisfies AppActor };
}

export async function endpointNamed(store: Store, actor: AppActor, name: string): Promise<QueueView> {
  return endpointFor(store, actor, (await endpointIdOfUid(store.db, actor.tenant_id, name)) ?? name);
}

export async function endpointIn(request: Asking<'app_id' | 'endpoint_id'>, services: Services) {
  const app = await appIn(request, services);
  const view = await endpointNamed(services.store, app.actor, request.params.endpoint_id);
  return { ...app, view, id: view.endpoint.id };
}

export async function messageIn(request: Asking<'app_id' | 'msg_id'>, services: Services) {
  const { actor } = await appIn(request, services);
  const { store } = services;
  const name = request.params.msg_id;
  const id = (await eventIdOfUid(store.db, actor.tenant_id, name)) ?? name;
  const event: Event | undefined = await orUndefined(eventFor(store, actor, id));
  if (!event) throw notFound('message', name);
  return { actor, event };
}
