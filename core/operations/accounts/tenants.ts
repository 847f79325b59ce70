import type { Actor } from '../../domain/actor';
import { DEFAULT_QUOTA } from '../../domain/endpoint/quota';
import { isBuiltInTenant } from '../../domain/principal';
import { newId, timeOfId } from '../../domain/ids';
import { policyNotFound } from '../../domain/policy/definition';
import { notFound, Problem } from '../../domain/problem';
import type { Reader, Transaction } from '../../store/database';
import type { Catalog } from '../../store/queries/events/catalog';
import { holdPolicy } from '../../store/queries/events/policies';
import { closeTenant } from '../../store/queries/upkeep/tenant-deletion';
import { eraseDeletedTenant } from '../upkeep/deleted-tenants';
import { foldCounts } from '../../store/queries/upkeep/rollups';
import type { Store } from '../../store/store';
import {
  findTenant,
  findTenantIdsByUid,
  insertTenant,
  lockTenant,
  type Tenant,
  updateTenant,
} from '../../store/queries/accounts/tenants';
import { change } from '../change';
import type { Nudge } from '../ports';
import { forgetDeletedTenants } from './upkeep';

export type TenantChanges = Partial<
  Pick<Tenant, 'name' | 'uid' | 'metadata' | 'throttle_rate' | 'endpoint_quota' | 'default_policy'>
> & {
  contacts?: Partial<Tenant['contacts']>;
};

/** A larger tenant's rows are left to the workers. */
const ERASE_WITHIN_MS = 5000;

const auditedValues = ({ id: _id, created_at: _createdAt, updated_at: _updatedAt, ...values }: Tenant) => values;

const uidTaken = (uid: string) => new Problem('already_exists', `Another tenant has "${uid}" as its uid or id.`, 'uid');

/** A uid is looked up before an id, so one that is another tenant's id would take that tenant's calls. */
async function requireFreeUid(reader: Reader, id: string, uid: string): Promise<void> {
  const [byUid, byId] = await Promise.all([
    findTenantIdsByUid(reader, [uid]),
    isBuiltInTenant(uid) ? undefined : findTenant(reader, uid),
  ]);
  if ((byUid.get(uid) ?? byId?.id ?? id) !== id) throw uidTaken(uid);
}

async function draftChange(reader: Reader, policies: Catalog['policies'], tenant: Tenant, changes: TenantChanges) {
  if (changes.uid) await requireFreeUid(reader, tenant.id, changes.uid);
  const policy = changes.default_policy;
  if (policy && !policies.has(policy)) throw policyNotFound(policy, 'default_policy');
  return { ...tenant, ...changes, contacts: { ...tenant.contacts, ...changes.contacts } };
}

async function changed(store: Store, tx: Transaction, tenant: Tenant, changes: TenantChanges): Promise<Tenant> {
  if (changes.default_policy) await holdPolicy(tx, changes.default_policy);
  return draftChange(tx, (await store.catalogs.current(tx)).policies, tenant, changes);
}

const blankTenant = (id: string, created_at: number): Tenant => ({
  id,
  name: null,
  uid: null,
  metadata: {},
  throttle_rate: null,
  contacts: { technical: [], admins: [] },
  endpoint_quota: DEFAULT_QUOTA,
  default_policy: null,
  created_at,
  updated_at: null,
});

/** The tenant once it is created or changed, with its values before and after. Nothing is stored. */
export async function previewTenant(store: Store, policies: Catalog['policies'], id: string, changes: TenantChanges) {
  const before = await findTenant(store.db, id);
  const tenant = await draftChange(store.db, policies, before ?? blankTenant(id, store.clock.now()), changes);
  return { tenant, before: before ? auditedValues(before) : null, after: auditedValues(tenant) };
}

/** `idPrefix` starts the id of a tenant that is given none. */
export function createTenant(
  store: Store,
  actor: Actor,
  { id: givenId, ...changes }: TenantChanges & { id?: string },
  idPrefix: 'tnt' | 'app' = 'tnt',
): Promise<Tenant> {
  return change(store, actor, 'tenant.created', async (tx, now) => {
    const id = givenId ?? newId(idPrefix, now);
    const blank = blankTenant(id, givenId ? now : timeOfId(id));
    const tenant = await changed(store, tx, blank, changes);
    if (await insertTenant(tx, tenant))
      return { result: tenant, target_id: id, tenant_id: id, after: auditedValues(tenant) };
    if (!givenId && tenant.uid) throw uidTaken(tenant.uid);
    throw new Problem('already_exists', `A tenant "${id}" exists, or is still being erased.`, 'id');
  });
}

export function changeTenant(store: Store, actor: Actor, id: string, changes: TenantChanges): Promise<Tenant> {
  return change(store, actor, 'tenant.updated', async (tx, now) => {
    const before = await lockTenant(tx, id);
    if (!before) throw notFound('tenant', id);
    const tenant = { ...(await changed(store, tx, before, changes)), updated_at: now };
    updateTenant(tx, tenant);
    return {
      result: tenant,
      target_id: id,
      tenant_id: id,
      before: auditedValues(before),
      after: auditedValues(tenant),
    };
  });
}

export async function deleteTenant(
  { store, nudge }: { store: Store; nudge: Nudge },
  actor: Actor,
  id: string,
): Promise<void> {
  if (isBuiltInTenant(id)) throw new Problem('read_only', `The tenant "${id}" always exists.`);
  const endpointIds = await change(store, actor, 'tenant.deleted', async (tx, now) => {
    const tenant = await lockTenant(tx, id);
    if (!tenant) throw notFound('tenant', id);
    return { result: await closeTenant(tx, id, now), target_id: id, tenant_id: id, before: auditedValues(tenant) };
  });
  // One at a time, and after the response: each signal lets an endpoint's workflow see that it may end.
  void endpointIds.reduce((before, endpointId) => before.then(() => nudge.endpoint(endpointId)), Promise.resolve());
  // Counts that were still in the log would otherwise come back, under an id that a new tenant may take.
  await foldCounts(store.db);
  const giveUpAt = performance.now() + ERASE_WITHIN_MS;
  for await (const _ of forgetDeletedTenants(store)) if (performance.now() > giveUpAt) return;
  while (performance.now() < giveUpAt && (await eraseDeletedTenant(store, id)));
}
