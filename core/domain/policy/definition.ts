import { z } from 'zod';
import { durationMs } from '../duration';
import { duration, identifier, parseInput } from '../input';
import { BUILT_IN_POLICIES, type Policy } from './policy';
import { invalid, Problem } from '../problem';
import { wireSchema } from '../signing/wire-schema';

const span = duration('1ms', '365d');
const timeout = duration('1ms', '2m');
const retry = z.strictObject({
  delays: z.array(duration('0s', '365d')).max(100),
  window: span.nullable(),
  jitter: z.number().min(0).max(1),
});
const on429 = z.strictObject({ default_wait: span, max_wait: span, give_up_after: span });
const circuitBreaker = z.strictObject({ after: z.int().min(1).max(1e9), min_wait: span, max_wait: span });
const gone = z.strictObject({ count: z.int().min(1).max(1000), within: span });
export const disableRulesSchema = z.strictObject({
  no_success_for: span.nullable(),
  consecutive_failures: z.int().min(1).max(1e9).nullable(),
  gone: gone.nullable(),
  all_dead_within: span.nullable(),
});

export const policySchema = z.strictObject({
  wire: wireSchema,
  envelope: z.boolean(),
  connect_timeout: timeout,
  timeout,
  retry,
  final_status: z.enum(['dead', 'exhausted']),
  on_429: on429.nullable(),
  retry_after_on_503: z.boolean(),
  on_410: z.enum(['retry', 'stop']),
  circuit_breaker: circuitBreaker.nullable(),
  while_inactive: z.enum(['fail', 'hold']),
  disable: disableRulesSchema,
  notify: z.enum(['technical', 'admins']).nullable(),
  first_attempt: z.enum(['workflow', 'direct']),
}) satisfies z.ZodType<Policy>;

/** What an operator stores: the differences from the policy that it extends. */
export const definitionSchema = policySchema
  .extend({
    extends: identifier.meta({ description: 'The policy to start from; `standard` unless given.' }),
    retry: retry.extend({ jitter: retry.shape.jitter.nullable() }).partial().nullable(),
    on_429: on429.partial().nullable(),
    circuit_breaker: circuitBreaker.partial().nullable(),
    disable: disableRulesSchema.extend({ gone: gone.partial().nullable() }).partial().nullable(),
  })
  .partial();

export type PolicyDefinition = z.output<typeof definitionSchema>;

const NO_RETRIES = { delays: [], window: null };
const NEVER_DISABLE = { no_success_for: null, consecutive_failures: null, gone: null, all_dead_within: null };

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function merge(base: unknown, changes: unknown): unknown {
  if (!isObject(base) || !isObject(changes)) return changes === undefined ? base : changes;
  const keys = Object.keys({ ...base, ...changes });
  return Object.fromEntries(keys.map((key) => [key, merge(base[key], changes[key])]));
}

/** Objects merge key by key, except for `wire`, which is replaced whole. */
function extend(base: Policy, { extends: _base, wire = base.wire, ...changes }: PolicyDefinition): Policy {
  if (changes.retry === null) changes.retry = NO_RETRIES;
  if (changes.retry?.jitter === null) changes.retry = { ...changes.retry, jitter: 0 };
  if (changes.disable === null) changes.disable = NEVER_DISABLE;
  const policy = parseInput(policySchema, merge({ ...base, wire }, changes));
  if (policy.retry.window !== null && durationMs(policy.retry.delays.at(-1) ?? '1s') === 0) {
    throw invalid('retry.delays', 'must not end in 0s while retry.window is set, since the last delay repeats');
  }
  return policy;
}

/** Every policy, merged with those that it extends. Throws a Problem for a missing base, a cycle or a gap. */
export function resolvePolicies(definitions: ReadonlyMap<string, PolicyDefinition>): Map<string, Policy> {
  // A policy that was stored before its name became a built-in one's keeps that name.
  const policies = new Map([...BUILT_IN_POLICIES].filter(([name]) => !definitions.has(name)));
  const resolve = (name: string, heirs: string[]): Policy => {
    const known = policies.get(name);
    if (known) return known;
    if (heirs.includes(name)) throw invalid('extends', `makes a circle: ${[...heirs, name].join(' extends ')}`);
    const definition = definitions.get(name);
    if (!definition) throw policyNotFound(name, 'extends');
    const policy = extend(resolve(definition.extends ?? 'standard', [...heirs, name]), definition);
    policies.set(name, policy);
    return policy;
  };
  for (const name of definitions.keys()) resolve(name, []);
  return policies;
}

export function policyNotFound(name: string, field: string): Problem {
  return new Problem('policy_not_found', `There is no policy "${name}". GET /v1/policies lists them.`, field);
}
