import { SYSTEM } from '../../domain/actor';
import { BUILT_IN_POLICIES } from '../../domain/policy/policy';
import { svixPolicyName } from '../../domain/policy/svix-policy';
import type { Store } from '../../store/store';
import { putPolicy } from '../publishing/catalog';

/**
 * The policy for an endpoint whose receiver was written for Svix: the first of `preferred` that sends Svix's headers and
 * body, and otherwise the built-in one. This stores the copy of that, where one is needed.
 */
export async function provideSvixPolicy(store: Store, preferred: (string | null)[]): Promise<string> {
  const { policies } = await store.catalogs.current(store.db);
  const fitting = preferred.find((name) => {
    const policy = name === null ? undefined : policies.get(name)?.policy;
    return policy && [policy.wire].flat().includes('svix') && !policy.envelope;
  });
  const name = fitting ?? svixPolicyName(policies.get('svix')!.definition === null);
  if (!policies.has(name)) await putPolicy(store, SYSTEM, name, BUILT_IN_POLICIES.get('svix')!);
  return name;
}
