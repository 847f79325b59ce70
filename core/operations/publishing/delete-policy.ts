import type { Actor } from '../../domain/actor';
import { BUILT_IN_POLICIES } from '../../domain/policy/policy';
import { notFound, Problem } from '../../domain/problem';
import { beginCatalogChange } from '../../store/queries/events/catalog';
import { deletePolicyDefinition, releaseDeletedEndpoints, usersOfPolicy } from '../../store/queries/events/policies';
import type { Store } from '../../store/store';
import { change } from '../change';

/** Only a policy that nothing uses can go. Deliveries that began under it keep their own copy of its rules. */
export function deletePolicy(
  { store, site }: { store: Store; site: { defaultPolicy: string } },
  actor: Actor,
  name: string,
): Promise<void> {
  return change(store, actor, 'policy.deleted', async (tx) => {
    beginCatalogChange(tx);
    const before = await deletePolicyDefinition(tx, name);
    if (!before && BUILT_IN_POLICIES.has(name)) throw new Problem('read_only', `The policy "${name}" is built in.`);
    if (!before) throw notFound('policy', name);
    const users = [
      ...(name === site.defaultPolicy ? ['HOOKLINE_DEFAULT_POLICY'] : []),
      ...(await usersOfPolicy(tx, name)),
    ];
    if (users.length > 0)
      throw new Problem('in_use', `The policy "${name}" is in use, such as by ${users.join(', ')}.`);
    releaseDeletedEndpoints(tx, name);
    return { result: undefined, target_id: name, tenant_id: null, before };
  });
}
