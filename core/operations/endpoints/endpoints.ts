import { startReordering } from '../../dispatch/reordering';
import type { Actor } from '../../domain/actor';
import { DEFAULT_TENANT, tenantNamedBy, tenantNotFound } from '../../domain/principal';
import type { EndpointStatus } from '../../domain/endpoint/endpoint';
import { asAppliedTo, isPulled } from '../../domain/endpoint/pull';
import type { AddressGuard } from '../../destinations/network/address-guard';
import { originOf, publicAddressOf } from '../../domain/endpoint/url-masks';
import type { Transaction } from '../../store/database';
import { holdPolicy } from '../../store/queries/events/policies';
import { writeEndpoint } from '../../store/queries/endpoints/endpoints';
import { insertQueue, type QueueView, readQueues } from '../../store/queries/endpoints/queues';
import { markHealthChanged } from '../../store/queries/endpoints/health-changes';
import type { Store } from '../../store/store';
import { lockTenant, reviseTenant } from '../../store/queries/accounts/tenants';
import { endpointFor } from '../accounts/access';
import { change, requireRight } from '../change';
import { newPollToken, withPollToken } from '../polling/tokens';
import { checkScript } from '../transformations/transform-changes';
import { auditedValues } from './audited-values';
import { draftChange, type DraftContext, draftEndpoint, type EndpointChanges, type NewEndpoint } from './drafts';
import { editEndpoint, reviseEndpoint } from './lock';
import { requireFewInactive, requirePlaceInQuota } from './quota';
import { applyStatus } from './status';
import { withCheckedUrls } from './receiver-changes';

export interface EndpointNeeds {
  store: Store;
  guard: AddressGuard;
  site: { defaultPolicy: string };
}

/** Drafts within the transaction, and keeps the endpoint's policy from being deleted before the commit. */
function contextIn(store: Store, tx: Transaction, given: Omit<DraftContext, 'reader' | 'findPolicy'>): DraftContext {
  async function findPolicy(name: string) {
    await holdPolicy(tx, name);
    return (await store.catalogs.current(tx)).policies.get(name);
  }
  return { ...given, reader: tx, findPolicy };
}

/** `defaultPolicy` takes the place of the tenant's own, whatever the actor's rights. A polling endpoint gets a token. */
export async function createEndpoint(
  { store, guard, site }: EndpointNeeds,
  actor: Actor,
  given: NewEndpoint,
  defaultPolicy?: string,
): Promise<QueueView & { pollToken?: string }> {
  requireRight(actor, 'endpoint.created');
  const tenantId = tenantNamedBy(actor, given.tenant_id) ?? DEFAULT_TENANT;
  const changes = await withCheckedUrls(guard, given);
  await checkScript(tenantId, given);
  return change(store, actor, 'endpoint.created', async (tx, now) => {
    const tenant = await lockTenant(tx, tenantId);
    if (!tenant) throw tenantNotFound(tenantId);
    const policy = defaultPolicy ?? tenant.default_policy ?? site.defaultPolicy;
    const draft = await draftEndpoint(contextIn(store, tx, { actor, now, defaultPolicy: policy }), tenantId, changes);
    const pollToken = isPulled(draft) ? newPollToken() : undefined;
    const endpoint = pollToken ? withPollToken(draft, pollToken) : draft;
    reviseTenant(tx, tenantId);
    await requireFewInactive(tx, tenant);
    if (endpoint.status === 'active') await requirePlaceInQuota(tx, tenant);
    writeEndpoint(tx, store.cipher, endpoint, publicAddressOf(endpoint.receiver));
    insertQueue(tx, endpoint);
    markHealthChanged(tx, [endpoint.id], now);
    const view = (await readQueues(store, tx, [endpoint.id])).get(endpoint.id)!;
    return {
      result: { ...view, pollToken },
      target_id: endpoint.id,
      tenant_id: tenantId,
      after: auditedValues(endpoint),
    };
  });
}

export async function changeEndpoint(
  { store, guard, site }: EndpointNeeds,
  actor: Actor,
  id: string,
  given: EndpointChanges & { status?: EndpointStatus },
): Promise<QueueView> {
  requireRight(actor, 'endpoint.updated');
  const seen = await endpointFor(store, actor, id);
  const checked = await withCheckedUrls(guard, given, seen.endpoint.receiver);
  await checkScript(seen.endpoint.tenant_id, given, seen.endpoint.receiver);
  return editEndpoint(store, actor, 'endpoint.updated', id, async (work, view, tenant) => {
    const before = view.endpoint;
    const defaultPolicy = tenant.default_policy ?? site.defaultPolicy;
    const context = contextIn(store, work.tx, { actor, now: work.now, defaultPolicy });
    const { endpoint, policy } = await draftChange(context, before, checked);
    reviseTenant(work.tx, tenant.id);
    reviseEndpoint(work, view, { ...endpoint, updated_at: work.now });
    view.policy = asAppliedTo(endpoint, policy);
    if (endpoint.policy !== before.policy) work.signalBy(view, work.now);
    if (endpoint.settings.ordered !== before.settings.ordered) await startReordering(work, view);
    if (given.status) await applyStatus(work, view, tenant, actor, given.status);
  });
}

/** Its row stays, for the log and for the deliveries that are yet to fail. Its credentials and labels do not. */
export async function deleteEndpoint(store: Store, actor: Actor, id: string): Promise<void> {
  await editEndpoint(store, actor, 'endpoint.deleted', id, async (work, view, tenant) => {
    const url = originOf(view.endpoint.receiver.url);
    const settings = { ...view.endpoint.settings, description: '', metadata: {}, filter: null, tags: null };
    view.endpoint = {
      ...view.endpoint,
      settings,
      receiver: { url, headers: {}, secrets: [], oauth2: null, tls: null },
    };
    await applyStatus(work, view, tenant, actor, 'deleted');
    reviseTenant(work.tx, tenant.id);
  });
}
