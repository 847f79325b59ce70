import { z } from 'zod';
import type { Actor } from '../../../core/domain/actor';
import { identifier, parseInput } from '../../../core/domain/input';
import { policySchema } from '../../../core/domain/policy/definition';
import { isStaff } from '../../../core/domain/principal';
import { notFound } from '../../../core/domain/problem';
import { lastAttemptOf, scheduleOf } from '../../../core/domain/policy/schedule';
import { visiblePolicies } from '../../../core/operations/accounts/visible-policies';
import { putPolicy } from '../../../core/operations/publishing/catalog';
import { deletePolicy } from '../../../core/operations/publishing/delete-policy';
import type { NamedPolicy } from '../../../core/store/queries/events/catalog';
import { pageOf } from '../../../core/store/queries/page';
import { listed, listOf, pageQuery, pageRequest } from '../paging';
import { ADMIN_OR_TENANT, route } from '../../http/route';
import { definition, definitionFrom, policyInput } from './policy-input';

const scheduledAttempt = z.object({ number: z.int(), after_ms: z.int() });

const mergedSchema = z
  .object({
    name: z.string(),
    built_in: z.boolean(),
    extends: z.string().nullable(),
    ...policySchema.shape,
    definition: z.union([definition, z.null()]).meta({ description: 'As it was stored. Null for a tenant key.' }),
    schedule: z.array(scheduledAttempt).meta({
      description: 'The attempts, counted from the first, if each fails at once and with no jitter; 500 at most.',
    }),
    last_attempt: scheduledAttempt.meta({ description: 'Where the schedule ends, however long it is.' }),
  })
  .meta({ id: 'Policy' });

/** A customer is not told what a policy was derived from, which is the operator's own affair. */
function policyView(
  actor: Actor,
  { name, definition: stored, policy, rules }: NamedPolicy,
): z.input<typeof mergedSchema> {
  const shown = isStaff(actor) ? stored : null;
  return {
    name,
    built_in: stored === null,
    extends: shown && (shown.extends ?? 'standard'),
    ...policy,
    definition: shown,
    schedule: scheduleOf(rules),
    last_attempt: lastAttemptOf(rules),
  };
}

export const policyRoutes = [
  route({
    method: 'GET',
    path: '/v1/policies',
    name: 'listPolicies',
    summary: 'List policies, the built-in ones first',
    description: "A tenant key sees only its default policy and those of its tenant's endpoints.",
    roles: ADMIN_OR_TENANT,
    query: pageQuery,
    response: listOf(mergedSchema),
    async handle({ principal, query }, { store, site }) {
      const page = pageRequest(query);
      const keyOf = (it: NamedPolicy) => `${it.definition ? 1 : 0} ${it.name}`;
      const all = await visiblePolicies(store, principal, site.defaultPolicy);
      const rest = all
        .filter((it) => keyOf(it) > (page.after ?? ''))
        .toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
      return listed(pageOf(rest, page, keyOf), (policy) => policyView(principal, policy));
    },
  }),
  route({
    method: 'GET',
    path: '/v1/policies/{name}',
    name: 'getPolicy',
    summary: 'Get a policy, merged with those that it extends',
    roles: ADMIN_OR_TENANT,
    response: mergedSchema,
    async handle({ principal, params }, { store, site }) {
      const policy = (await visiblePolicies(store, principal, site.defaultPolicy)).find(
        ({ name }) => name === params.name,
      );
      if (!policy) throw notFound('policy', params.name);
      return policyView(principal, policy);
    },
  }),
  route({
    method: 'PUT',
    path: '/v1/policies/{name}',
    name: 'putPolicy',
    summary: 'Store a policy',
    description:
      'Objects merge key by key, and null switches a rule off. Pending deliveries keep their timeouts and retry rules.',
    action: 'policy.stored',
    body: policyInput,
    response: mergedSchema,
    problems: ['read_only', 'policy_not_found'],
    async handle({ principal, params, body }, { store }) {
      const { name } = parseInput(z.object({ name: identifier }), params);
      const stored = (await store.catalogs.current(store.db)).policies.get(name);
      return policyView(principal, await putPolicy(store, principal, name, definitionFrom(body, stored)));
    },
  }),
  route({
    method: 'DELETE',
    path: '/v1/policies/{name}',
    name: 'deletePolicy',
    summary: 'Delete a policy that no endpoint, tenant or other policy uses',
    action: 'policy.deleted',
    problems: ['in_use', 'read_only'],
    handle: ({ principal, params }, services) => deletePolicy(services, principal, params.name),
  }),
];
