import { startReordering } from '../../dispatch/reordering';
import type { Actor } from '../../domain/actor';
import { DEFAULT_TENANT, forbidden, tenantNamedBy, tenantNotFound } from '../../domain/principal';
import {
  chosenSettings,
  DEFAULT_MAX_IN_FLIGHT,
  type Endpoint,
  type EndpointSettings,
  type EndpointStatus,
  isLive,
} from '../../domain/endpoint/endpoint';
import { checkRights } from '../../domain/endpoint/rights';
import { compileFilter } from '../../domain/event/filter';
import { isSameJson } from '../../domain/json/equality';
import { newId } from '../../domain/ids';
import { policyNotFound } from '../../domain/policy/definition';
import { invalid, Problem } from '../../domain/problem';
import type { SigningMethod } from '../../domain/endpoint/receiver';
import { signsWithEd25519 } from '../../domain/signing/wire';
import { headerSetByWire } from '../../destinations/http/custom-headers';
import type { AddressGuard } from '../../destinations/network/address-guard';
import { maskUrl } from '../../domain/endpoint/url-masks';
import { findKey } from '../../store/queries/accounts/api-keys';
import type { Transaction } from '../../store/database';
import { holdPolicy } from '../../store/queries/events/policies';
import { endpointIdOfUid, isEndpointIdTaken, writeEndpoint } from '../../store/queries/endpoints/endpoints';
import { insertQueue, type QueueView, readQueues } from '../../store/queries/endpoints/queues';
import { markHealthChanged } from '../../store/queries/endpoints/health-changes';
import type { Store } from '../../store/store';
import { lockTenant, reviseTenant } from '../../store/queries/accounts/tenants';
import { endpointFor } from '../accounts/access';
import { change, requireRight } from '../change';
import { auditedValues } from './audited-values';
import { DEFAULT_OVERLAP_MS } from './secrets';
import { editEndpoint, reviseEndpoint } from './lock';
import { requireFewInactive, requirePlaceInQuota } from './quota';
import { applyStatus } from './status';
import {
  changedReceiver,
  type ReceiverChanges,
  refuseCarriedCredentials,
  signingMethodOf,
  withCheckedUrls,
  withNewSecret,
} from './receiver-changes';

/** Null puts a setting back to its default. */
export type EndpointChanges = ReceiverChanges & { [Name in keyof EndpointSettings]?: EndpointSettings[Name] | null } & {
  policy?: string | null;
  owner_key_id?: string | null;
  signing?: SigningMethod;
};

interface Needs {
  store: Store;
  guard: AddressGuard;
  site: { defaultPolicy: string };
}

const DEFAULT_SETTINGS: EndpointSettings = {
  uid: null,
  description: '',
  metadata: {},
  event_types: null,
  tags: null,
  filter: null,
  pii_enabled: false,
  max_in_flight: DEFAULT_MAX_IN_FLIGHT,
  rate_limit: null,
  ordered: false,
};

function changedSettings(before: EndpointSettings, changes: EndpointChanges): EndpointSettings {
  const hasNewFilter = changes.filter !== undefined && !isSameJson(changes.filter, before.filter);
  if (hasNewFilter && changes.filter) compileFilter(changes.filter);
  const names = Object.keys(DEFAULT_SETTINGS) as (keyof EndpointSettings)[];
  const given = names
    .filter((name) => changes[name] !== undefined)
    .map((name) => [name, changes[name] ?? DEFAULT_SETTINGS[name]]);
  return { ...(hasNewFilter ? chosenSettings(before) : before), ...Object.fromEntries(given) };
}

async function ownerFor(
  store: Store,
  tx: Transaction,
  tenantId: string,
  keyId: string | null,
): Promise<Pick<Endpoint, 'owner' | 'owner_key_id'>> {
  if (keyId === null) return { owner: null, owner_key_id: null };
  const key = await findKey(tx, keyId);
  if (key?.role !== 'tenant' || key.tenant_id !== tenantId)
    throw invalid('owner_key_id', "is not a tenant key of the endpoint's tenant");
  if (!isLive(key, store.clock.now())) throw invalid('owner_key_id', 'was revoked or has expired');
  return { owner: { scopes: key.scopes, expires_at: key.expires_at, revoked_at: null }, owner_key_id: keyId };
}

/** The endpoint after the changes, with its policy. Throws a Problem for a change that is bad, or not the caller's to make. */
async function changed(store: Store, tx: Transaction, actor: Actor, before: Endpoint, changes: EndpointChanges) {
  const { owner_key_id = before.owner_key_id } = changes;
  const endpoint: Endpoint = {
    ...before,
    ...(owner_key_id !== before.owner_key_id && (await ownerFor(store, tx, before.tenant_id, owner_key_id))),
    policy: changes.policy ?? before.policy,
    settings: changedSettings(before.settings, changes),
    receiver: changedReceiver(before.receiver, changes),
  };
  checkRights(actor, before, endpoint);
  if (actor.role !== 'admin' && endpoint.receiver.url !== before.receiver.url) {
    refuseCarriedCredentials(before.receiver, changes);
    // The operator trusted the old address with personal data, not the new one.
    endpoint.settings.pii_enabled = false;
  }
  if (changes.uid && ((await endpointIdOfUid(tx, before.tenant_id, changes.uid)) ?? before.id) !== before.id)
    throw new Problem('already_exists', `Another endpoint of the tenant has the uid "${changes.uid}".`, 'uid');
  await holdPolicy(tx, endpoint.policy);
  const policy = (await store.catalogs.current(tx)).policies.get(endpoint.policy);
  if (!policy) throw policyNotFound(endpoint.policy, 'policy');
  const replaced = headerSetByWire(endpoint.receiver.headers, policy.rules.wire);
  if (replaced && (changes.headers || changes.headerPatch || endpoint.policy !== before.policy)) {
    throw invalid(`headers.${replaced}`, "is reserved: Hookline sets it, as part of the policy's wire");
  }
  reviseTenant(tx, endpoint.tenant_id);
  return { endpoint, policy };
}

type NewEndpoint = EndpointChanges & {
  url: string;
  id?: string | null;
  tenant_id?: string | null;
  secret?: string | null;
  status?: EndpointStatus | null;
};

/** Ids are unique across tenants, so a tenant that could choose one could learn of, or take, another's. */
async function idsFor(
  tx: Transaction,
  actor: Actor,
  id: NewEndpoint['id'],
): Promise<Pick<Endpoint, 'id' | 'serial_id'>> {
  if (!id) return { id: newId('ep') };
  if (actor.role !== 'admin') throw forbidden("Only an admin key may choose an endpoint's id.", 'id');
  if (!(await isEndpointIdTaken(tx, id))) return { id, serial_id: newId('ep') };
  throw new Problem('already_exists', `An endpoint "${id}" exists, or was deleted and its log is still kept.`, 'id');
}

/** `defaultPolicy` takes the place of the tenant's own, whatever the actor's rights. */
export async function createEndpoint(
  { store, guard, site }: Needs,
  actor: Actor,
  given: NewEndpoint,
  defaultPolicy?: string,
): Promise<QueueView> {
  requireRight(actor, 'endpoint.created');
  const tenantId = tenantNamedBy(actor, given.tenant_id) ?? DEFAULT_TENANT;
  const changes = await withCheckedUrls(guard, given);
  return change(store, actor, 'endpoint.created', async (tx, now) => {
    const tenant = await lockTenant(tx, tenantId);
    if (!tenant) throw tenantNotFound(tenantId);
    const blank: Endpoint = {
      ...(await idsFor(tx, actor, given.id)),
      tenant_id: tenantId,
      status: given.status ?? 'active',
      disabled_reason: given.status === 'disabled' ? 'manual' : null,
      locked: false,
      epoch: 0,
      status_changed_at: now,
      policy: defaultPolicy ?? tenant.default_policy ?? site.defaultPolicy,
      settings: DEFAULT_SETTINGS,
      receiver: { url: changes.url, headers: {}, secrets: [], oauth2: null, tls: null },
      ...(await ownerFor(
        store,
        tx,
        tenantId,
        actor.role === 'tenant' && actor.type === 'api_key' ? actor.key_id : null,
      )),
    };
    const { endpoint, policy } = await changed(store, tx, actor, blank, changes);
    const rotation = { secret: given.secret, method: given.signing ?? 'hmac', wire: policy.rules.wire, overlapMs: 0 };
    endpoint.receiver = withNewSecret(endpoint.receiver, rotation, now);
    await requireFewInactive(tx, tenant);
    if (endpoint.status === 'active') await requirePlaceInQuota(tx, tenant);
    writeEndpoint(tx, store.cipher, endpoint, maskUrl(endpoint.receiver.url));
    insertQueue(tx, endpoint);
    markHealthChanged(tx, [endpoint.id], now);
    const view = (await readQueues(store, tx, [endpoint.id])).get(endpoint.id)!;
    return { result: view, target_id: endpoint.id, tenant_id: tenantId, after: auditedValues(endpoint) };
  });
}

export async function changeEndpoint(
  { store, guard, site }: Needs,
  actor: Actor,
  id: string,
  given: EndpointChanges & { status?: EndpointStatus },
): Promise<QueueView> {
  requireRight(actor, 'endpoint.updated');
  const seen = await endpointFor(store, actor, id);
  const checked = await withCheckedUrls(guard, given, seen.endpoint.receiver);
  return editEndpoint(store, actor, 'endpoint.updated', id, async (work, view, tenant) => {
    const before = view.endpoint;
    const changes =
      given.policy === null ? { ...checked, policy: tenant.default_policy ?? site.defaultPolicy } : checked;
    const { endpoint, policy } = await changed(store, work.tx, actor, before, changes);
    const { wire } = policy.rules;
    const { signing: method = signingMethodOf(before.receiver) } = changes;
    if (method !== signingMethodOf(before.receiver)) {
      endpoint.receiver = withNewSecret(
        endpoint.receiver,
        { secret: undefined, method, wire, overlapMs: DEFAULT_OVERLAP_MS },
        work.now,
      );
    } else if (method === 'ed25519' && !signsWithEd25519(wire) && endpoint.policy !== before.policy) {
      throw invalid('policy', 'has a wire that is for HMAC alone, and the endpoint signs with ed25519');
    }
    reviseEndpoint(work, view, { ...endpoint, updated_at: work.now });
    view.policy = policy;
    if (endpoint.policy !== before.policy) work.signalBy(view, work.now);
    if (endpoint.settings.ordered !== before.settings.ordered) await startReordering(work, view);
    if (given.status) await applyStatus(work, view, tenant, actor, given.status);
  });
}

/** Its row stays, for the log and for the deliveries that are yet to fail. Its credentials and labels do not. */
export async function deleteEndpoint(store: Store, actor: Actor, id: string): Promise<void> {
  await editEndpoint(store, actor, 'endpoint.deleted', id, async (work, view, tenant) => {
    const url = new URL(view.endpoint.receiver.url).origin;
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
