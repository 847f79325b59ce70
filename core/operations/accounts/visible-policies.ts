import type { Actor } from '../../domain/actor';
import { isStaff } from '../../domain/principal';
import { findTenant } from '../../store/queries/accounts/tenants';
import { policiesInUse } from '../../store/queries/endpoints/policies-in-use';
import type { NamedPolicy } from '../../store/queries/events/catalog';
import type { Store } from '../../store/store';

/** Staff see every policy. A customer sees those of its endpoints, and the one that a new endpoint would get. */
export async function visiblePolicies(store: Store, actor: Actor, defaultPolicy: string): Promise<NamedPolicy[]> {
  const all = [...(await store.catalogs.current(store.db)).policies.values()];
  if (isStaff(actor)) return all;
  const [tenant, inUse] = await Promise.all([
    findTenant(store.db, actor.tenant_id!),
    policiesInUse(store.db, actor.tenant_id!),
  ]);
  const own = new Set([tenant?.default_policy ?? defaultPolicy, ...inUse]);
  return all.filter(({ name }) => own.has(name));
}
