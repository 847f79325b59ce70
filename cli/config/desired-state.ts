import type { Input } from '../../client/api-shapes';

export type DesiredPolicy = { name: string; definition: Input<'put', '/v1/policies/{name}'> };
export type DesiredEventType = Partial<Input<'put', '/v1/event-types/{name}'>> & { name: string };
export type DesiredTenant = Input<'post', '/v1/tenants'> & { id: string };
export type DesiredEndpoint = Input<'post', '/v1/webhook-endpoints'> & { id: string; tenant_id: string };

/** What Hookline should hold, in the API's own fields. A field that is left out stays as it is. */
export interface DesiredState {
  /** Each comes after any that it extends. */
  policies: DesiredPolicy[];
  eventTypes: DesiredEventType[];
  tenants: DesiredTenant[];
  endpoints: DesiredEndpoint[];
}

/** Puts each policy after the one that it extends. Those in a circle stay in some order, for the server to refuse. */
export function basesFirst<Policy extends { name: string; definition: { extends?: unknown } }>(policies: Policy[]) {
  const waiting = new Map<unknown, Policy>(policies.map((policy) => [policy.name, policy]));
  function withBases(name: unknown): Policy[] {
    const policy = waiting.get(name);
    waiting.delete(name);
    return policy ? [...withBases(policy.definition.extends), policy] : [];
  }
  return policies.flatMap(({ name }) => withBases(name));
}
