import { z } from 'zod';
import { identifier, parseInput } from '../../../core/domain/input';
import { definitionSchema, policySchema } from '../../../core/domain/policy/definition';
import { notFound } from '../../../core/domain/problem';
import { scheduleOf } from '../../../core/domain/policy/schedule';
import { putPolicy } from '../../../core/operations/publishing/catalog';
import type { NamedPolicy } from '../../../core/store/queries/events/catalog';
import { pageOf } from '../../../core/store/queries/page';
import { listed, listOf, pageQuery, pageRequest } from '../paging';
import { ADMIN_OR_TENANT, route } from '../../http/route';

const definition = definitionSchema.meta({
  id: 'PolicyDefinition',
  example: { extends: 'standard', first_attempt: 'direct' },
});

const mergedSchema = z
  .object({
    name: z.string(),
    built_in: z.boolean(),
    extends: z.string().nullable(),
    ...policySchema.shape,
    definition: z.union([definition, z.null()]).meta({ description: 'As it was stored.' }),
    schedule: z.array(z.object({ number: z.int(), after_ms: z.int() })).meta({
      description: 'The attempts, counted from the first, if each fails at once and with no jitter; 500 at most.',
    }),
  })
  .meta({ id: 'Policy' });

function policyView({ name, definition: stored, policy, rules }: NamedPolicy): z.input<typeof mergedSchema> {
  const base = stored && (stored.extends ?? 'standard');
  return { name, built_in: stored === null, extends: base, ...policy, definition: stored, schedule: scheduleOf(rules) };
}

export const policyRoutes = [
  route({
    method: 'GET',
    path: '/v1/policies',
    name: 'listPolicies',
    summary: 'List policies, the built-in ones first',
    roles: ADMIN_OR_TENANT,
    query: pageQuery,
    response: listOf(mergedSchema),
    async handle({ query }, { store }) {
      const page = pageRequest(query);
      const keyOf = (it: NamedPolicy) => `${it.definition ? 1 : 0} ${it.name}`;
      const all = [...(await store.catalogs.current(store.db)).policies.values()];
      const rest = all
        .filter((it) => keyOf(it) > (page.after ?? ''))
        .toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
      return listed(pageOf(rest, page, keyOf), policyView);
    },
  }),
  route({
    method: 'GET',
    path: '/v1/policies/{name}',
    name: 'getPolicy',
    summary: 'Get a policy, merged with those that it extends',
    roles: ADMIN_OR_TENANT,
    response: mergedSchema,
    async handle({ params }, { store }) {
      const policy = (await store.catalogs.current(store.db)).policies.get(params.name);
      if (!policy) throw notFound('policy', params.name);
      return policyView(policy);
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
    body: definition,
    response: mergedSchema,
    problems: ['read_only', 'policy_not_found'],
    async handle({ principal, params, body }, { store }) {
      const { name } = parseInput(z.object({ name: identifier }), params);
      return policyView(await putPolicy(store, principal, name, body));
    },
  }),
];
