import { type Principal, DEFAULT_TENANT, tenantNamedBy, tenantNotFound } from '../../domain/principal';
import { DAY } from '../../domain/duration';
import {
  DEFAULT_MAX_IN_FLIGHT,
  type Endpoint,
  type EndpointSettings,
  type EndpointStatus,
  isLive,
} from '../../domain/endpoint/endpoint';
import { checkRights } from '../../domain/endpoint/rights';
import { compileFilter } from '../../domain/event/filter';
import { newId } from '../../domain/ids';
import { policyNotFound } from '../../domain/policy/definition';
import { invalid } from '../../domain/problem';
import type { SigningMethod } from '../../domain/endpoint/receiver';
import type { AddressGuard } from '../../destinations/network/address-guard';
import { maskUrl } from '../../destinations/http/receiver-url';
import { findKey } from '../../store/queries/accounts/api-keys';
import type { Transaction } from '../../store/database';
import { startOrdering, stopOrdering } from '../../store/queries/deliveries/deliveries';
import { writeEndpoint } from '../../store/queries/endpoints/endpoints';
import { insertQueue, type QueueView, readQueues } from '../../store/queries/endpoints/queues';
import { markNews } from '../../store/queries/endpoints/health-changes';
import type { Store } from '../../store/store';
import { lockTenant, reviseTenant } from '../../store/queries/accounts/tenants';
import { inEndpoint, requirePlaceInQuota, reviseEndpoint } from './lock';
import { applyStatus } from './status';
import {
  changedReceiver,
  type ReceiverChanges,
  refuseCarriedCredentials,
  type Rotation,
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

export const DEFAULT_OVERLAP_MS = DAY;

const DEFAULT_SETTINGS: EndpointSettings = {
  description: '',
  metadata: {},
  event_types: null,
  filter: null,
  pii_enabled: false,
  max_in_flight: DEFAULT_MAX_IN_FLIGHT,
  rate_limit: null,
  ordered: false,
};

export const actorOf = (principal: Principal) => (principal.role === 'admin' ? 'admin' : 'tenant');

function changedSettings(before: EndpointSettings, changes: EndpointChanges): EndpointSettings {
  if (changes.filter) compileFilter(changes.filter);
  const names = Object.keys(DEFAULT_SETTINGS) as (keyof EndpointSettings)[];
  const given = names
    .filter((name) => changes[name] !== undefined)
    .map((name) => [name, changes[name] ?? DEFAULT_SETTINGS[name]]);
  return { ...before, ...Object.fromEntries(given) };
}

async function ownerFor(
  tx: Transaction,
  tenantId: string,
  keyId: string | null,
): Promise<Pick<Endpoint, 'owner' | 'owner_key_id'>> {
  if (keyId === null) return { owner: null, owner_key_id: null };
  const key = await findKey(tx, keyId);
  if (key?.role !== 'tenant' || key.tenant_id !== tenantId)
    throw invalid('owner_key_id', "is not a tenant key of the endpoint's tenant");
  if (!isLive(key, Date.now())) throw invalid('owner_key_id', 'was revoked or has expired');
  return { owner: { scopes: key.scopes, expires_at: key.expires_at, revoked_at: null }, owner_key_id: keyId };
}

/** The endpoint after the changes, with its policy. Throws a Problem for a change that is bad, or not the caller's to make. */
async function changed(
  store: Store,
  tx: Transaction,
  principal: Principal,
  before: Endpoint,
  changes: EndpointChanges,
) {
  const { owner_key_id = before.owner_key_id } = changes;
  const endpoint: Endpoint = {
    ...before,
    ...(owner_key_id !== before.owner_key_id && (await ownerFor(tx, before.tenant_id, owner_key_id))),
    policy: changes.policy ?? before.policy,
    settings: changedSettings(before.settings, changes),
    receiver: changedReceiver(before.receiver, changes),
  };
  checkRights(principal, before, endpoint);
  if (principal.role !== 'admin' && endpoint.receiver.url !== before.receiver.url) {
    refuseCarriedCredentials(before.receiver, changes);
    // The operator trusted the old address with personal data, not the new one.
    endpoint.settings.pii_enabled = false;
  }
  const policy = (await store.catalogs.current(tx)).policies.get(endpoint.policy);
  if (!policy) throw policyNotFound(endpoint.policy, 'policy');
  reviseTenant(tx, endpoint.tenant_id);
  return { endpoint, policy };
}

type NewEndpoint = EndpointChanges & { url: string; tenant_id?: string | null; secret?: string | null };

export async function createEndpoint(
  { store, guard, site }: Needs,
  principal: Principal,
  given: NewEndpoint,
): Promise<QueueView> {
  const tenantId = tenantNamedBy(principal, given.tenant_id) ?? DEFAULT_TENANT;
  const changes = await withCheckedUrls(guard, given);
  return store.db.transaction(async (tx) => {
    const tenant = await lockTenant(tx, tenantId);
    if (!tenant) throw tenantNotFound(tenantId);
    const now = Date.now();
    const blank: Endpoint = {
      id: newId('ep'),
      tenant_id: tenantId,
      status: 'active',
      disabled_reason: null,
      locked: false,
      epoch: 0,
      status_changed_at: now,
      policy: tenant.default_policy ?? site.defaultPolicy,
      settings: DEFAULT_SETTINGS,
      receiver: { url: changes.url, headers: {}, secrets: [], oauth2: null, tls: null },
      ...(await ownerFor(tx, tenantId, principal.role === 'tenant' && !principal.portal ? principal.key_id : null)),
    };
    const { endpoint, policy } = await changed(store, tx, principal, blank, changes);
    const rotation = { secret: given.secret, method: given.signing ?? 'hmac', wire: policy.rules.wire, overlapMs: 0 };
    endpoint.receiver = withNewSecret(endpoint.receiver, rotation, now);
    await requirePlaceInQuota(tx, tenant);
    writeEndpoint(tx, store.cipher, endpoint, maskUrl(endpoint.receiver.url));
    insertQueue(tx, endpoint);
    markNews(tx, [endpoint.id], now);
    return (await readQueues(store, tx, [endpoint.id])).get(endpoint.id)!;
  });
}

export async function changeEndpoint(
  { store, guard, site }: Needs,
  principal: Principal,
  seen: Endpoint,
  given: EndpointChanges & { status?: EndpointStatus },
): Promise<QueueView> {
  const checked = await withCheckedUrls(guard, given, seen.receiver);
  return inEndpoint(store, seen, async (work, view, tenant) => {
    const before = view.endpoint;
    const changes =
      given.policy === null ? { ...checked, policy: tenant.default_policy ?? site.defaultPolicy } : checked;
    const { endpoint, policy } = await changed(store, work.tx, principal, before, changes);
    const { wire } = policy.rules;
    const { signing: method = signingMethodOf(before.receiver) } = changes;
    if (method !== signingMethodOf(before.receiver)) {
      endpoint.receiver = withNewSecret(
        endpoint.receiver,
        { secret: undefined, method, wire, overlapMs: DEFAULT_OVERLAP_MS },
        work.now,
      );
    } else if (method === 'ed25519' && wire !== 'standard' && endpoint.policy !== before.policy) {
      throw invalid('policy', `has the wire ${wire}, but the endpoint's ed25519 signing needs the standard one`);
    }
    reviseEndpoint(work, view, endpoint);
    view.policy = policy;
    if (endpoint.policy !== before.policy) work.announce(view, work.now);
    if (endpoint.settings.ordered !== before.settings.ordered) reorder(work.tx, view);
    if (given.status) await applyStatus(work, view, tenant, { to: given.status, by: actorOf(principal) });
    return view;
  });
}

/** What is pending follows the new setting too. */
function reorder(tx: Transaction, { endpoint, queue }: QueueView): void {
  queue.interruptions++;
  if (endpoint.settings.ordered) return startOrdering(tx, endpoint.id);
  stopOrdering(tx, endpoint.id);
  queue.queued += queue.blocked;
  queue.blocked = 0;
}

export function rotateSecret(
  store: Store,
  seen: Endpoint,
  secret: Rotation['secret'],
  overlapMs: number,
): Promise<Endpoint> {
  return inEndpoint(store, seen, (work, view) => {
    const { receiver } = view.endpoint;
    const rotation = { secret, method: signingMethodOf(receiver), wire: view.policy.rules.wire, overlapMs };
    reviseEndpoint(work, view, { ...view.endpoint, receiver: withNewSecret(receiver, rotation, work.now) });
    return view.endpoint;
  });
}

/** Its row stays, for the log and for the deliveries that are yet to fail. Its credentials do not. */
export function deleteEndpoint(store: Store, principal: Principal, seen: Endpoint): Promise<void> {
  return inEndpoint(store, seen, async (work, view, tenant) => {
    const url = new URL(view.endpoint.receiver.url).origin;
    view.endpoint = { ...view.endpoint, receiver: { url, headers: {}, secrets: [], oauth2: null, tls: null } };
    await applyStatus(work, view, tenant, { to: 'deleted', by: actorOf(principal) });
    reviseTenant(work.tx, tenant.id);
  });
}
