// Tells what creating or changing policies, event types, tenants and endpoints would do, by the checks of the
// operations that really do it. It only reads, so it takes no lock and holds up no writer.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Actor } from '../../domain/actor';
import { type Difference, differenceOf, type Values } from '../../domain/audit';
import type { PolicyDefinition } from '../../domain/policy/definition';
import { requireRole } from '../../domain/principal';
import { Problem } from '../../domain/problem';
import { type Catalog, namedPolicies } from '../../store/queries/events/catalog';
import type { Tenant } from '../../store/queries/accounts/tenants';
import type { Store } from '../../store/store';
import { previewTenant, type TenantChanges } from '../accounts/tenants';
import type { NewEndpoint } from '../endpoints/drafts';
import type { EndpointNeeds } from '../endpoints/endpoints';
import { refuseStrandedKeys } from '../endpoints/wire-change';
import { type Declaration, previewEventType, refuseBuiltIn } from '../publishing/catalog';
import { previewEndpoint } from './preview-endpoint';

export type Resource = { id: string } & (
  | { kind: 'policy'; fields: PolicyDefinition }
  | { kind: 'event_type'; fields: Declaration }
  | { kind: 'tenant'; fields: TenantChanges }
  | { kind: 'endpoint'; fields: NewEndpoint }
);

/** Null if nothing would change. `old` is null for something new. */
export type Preview = Difference | Problem | null;

type Policies = Catalog['policies'];
type PolicyResource = Extract<Resource, { kind: 'policy' }>;

async function orProblem<Result>(work: () => Promise<Result>): Promise<Result | Problem> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Problem) return error;
    throw error;
  }
}

async function withPolicies(store: Store, before: Policies, given: PolicyResource[]): Promise<Policies> {
  const definitions = new Map<string, PolicyDefinition>();
  for (const { name, definition } of before.values()) if (definition) definitions.set(name, definition);
  for (const { id, fields } of given) {
    refuseBuiltIn(id, definitions.get(id));
    definitions.set(id, fields);
  }
  const after = namedPolicies(definitions);
  await refuseStrandedKeys(store, store.db, before, after);
  return after;
}

/** The policies once all the good ones among `given` are stored, and why each of the others is refused. */
async function previewPolicies(store: Store, stored: Policies, given: PolicyResource[]) {
  const problems = new Map<Resource, Problem>();
  const together = await orProblem(() => withPolicies(store, stored, given));
  if (!(together instanceof Problem)) return { policies: together, problems };
  // One at a time costs more, and tells which is at fault.
  let policies = stored;
  for (const resource of given) {
    await nextTurn();
    const next = await orProblem(() => withPolicies(store, policies, [resource]));
    if (next instanceof Problem) problems.set(resource, next);
    else policies = next;
  }
  return { policies, problems };
}

/**
 * A preview of each resource, in their order. Tenants and endpoints may name the policies among them, and endpoints
 * the tenants. A Problem in place of a resource is passed on. Limits on the number of endpoints are not checked.
 */
export async function previewConfiguration(
  needs: EndpointNeeds,
  actor: Actor,
  given: (Resource | Problem)[],
): Promise<Preview[]> {
  requireRole(actor, ['admin']);
  const { store } = needs;
  const resources = given.filter((it): it is Resource => !(it instanceof Problem));
  const stored = (await store.catalogs.current(store.db)).policies;
  const givenPolicies = resources.filter((it) => it.kind === 'policy');
  const { policies, problems } = await previewPolicies(store, stored, givenPolicies);
  const tenants = new Map<string, Tenant>();

  async function valuesOf(resource: Resource): Promise<{ before: Values | null; after: Values }> {
    const { kind, id, fields } = resource;
    if (problems.has(resource)) throw problems.get(resource);
    if (kind === 'policy') return { before: stored.get(id)?.definition ?? null, after: fields };
    if (kind === 'event_type') return previewEventType(store, id, fields);
    if (kind === 'endpoint') return previewEndpoint(needs, actor, { policies, tenants }, id, fields);
    const { tenant, ...values } = await previewTenant(store, policies, id, fields);
    tenants.set(id, tenant);
    return values;
  }

  const previews = new Map<Resource, Preview>();
  async function preview(resource: Resource): Promise<void> {
    const values = await orProblem(() => valuesOf(resource));
    previews.set(resource, values instanceof Problem ? values : differenceOf(values.before, values.after));
  }
  // Endpoints come last, as they need their tenants, and side by side, as each may wait for its host's name to resolve.
  const waiting: Promise<unknown>[] = [];
  const failures: unknown[] = [];
  for (const resource of resources.toSorted((a, b) => Number(a.kind === 'endpoint') - Number(b.kind === 'endpoint'))) {
    if (resource.kind === 'endpoint') waiting.push(preview(resource).catch((error) => failures.push(error)));
    else await preview(resource);
    await nextTurn();
  }
  await Promise.all(waiting);
  if (failures.length > 0) throw failures[0];
  return given.map((it) => (it instanceof Problem ? it : (previews.get(it) as Preview)));
}
