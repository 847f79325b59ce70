import type { Actor } from '../../domain/actor';
import type { Endpoint } from '../../domain/endpoint/endpoint';
import { DEFAULT_TENANT, tenantNotFound } from '../../domain/principal';
import { invalid } from '../../domain/problem';
import { findTenant, type Tenant } from '../../store/queries/accounts/tenants';
import { loadEndpoints } from '../../store/queries/endpoints/endpoints';
import type { Catalog } from '../../store/queries/events/catalog';
import { auditedValues } from '../endpoints/audited-values';
import { draftChange, draftEndpoint, type NewEndpoint } from '../endpoints/drafts';
import type { EndpointNeeds } from '../endpoints/endpoints';
import { signingMethodOf, withCheckedUrls, withNewSecret } from '../endpoints/receiver-changes';
import { DEFAULT_OVERLAP_MS, newestSecretOf } from '../endpoints/secrets';
import { checkScript } from '../transformations/transform-changes';

/** What is to be stored before the endpoint. A tenant that is not here is read from the store. */
interface Assumed {
  policies: Catalog['policies'];
  tenants: Map<string, Tenant>;
}

/** The receiver goes through JSON, as it does on its way into the store, so that an absent field equals an undefined one. */
const valuesOf = (endpoint: Endpoint) => ({
  ...auditedValues({ ...endpoint, receiver: JSON.parse(JSON.stringify(endpoint.receiver)) }),
  signing: signingMethodOf(endpoint.receiver),
});

/** The endpoint's values before and after it is created, or else changed and given `secret` by a rotation. */
export async function previewEndpoint(
  { store, guard, site }: EndpointNeeds,
  actor: Actor,
  { policies, tenants }: Assumed,
  id: string,
  given: NewEndpoint,
) {
  const [stored] = await loadEndpoints(store.db, store.cipher, [id]);
  const before = stored?.status === 'deleted' ? undefined : stored;
  const tenantId = given.tenant_id ?? DEFAULT_TENANT;
  if (before && before.tenant_id !== tenantId)
    throw invalid(
      'tenant_id',
      `the endpoint belongs to the tenant ${before.tenant_id}, and cannot move to ${tenantId}`,
    );
  const changes = await withCheckedUrls(guard, given, before?.receiver);
  await checkScript(tenantId, given, before?.receiver);
  const tenant = tenants.get(tenantId) ?? (await findTenant(store.db, tenantId));
  if (!tenant) throw tenantNotFound(tenantId);

  const now = store.clock.now();
  const defaultPolicy = tenant.default_policy ?? site.defaultPolicy;
  const context = {
    reader: store.db,
    actor,
    now,
    defaultPolicy,
    findPolicy: async (name: string) => policies.get(name),
  };
  if (!before) return { before: null, after: valuesOf(await draftEndpoint(context, tenantId, { ...changes, id })) };

  const { endpoint, policy } = await draftChange(context, before, changes);
  if (given.secret && given.secret !== newestSecretOf(endpoint)) {
    const method = signingMethodOf(endpoint.receiver);
    const rotation = { secret: given.secret, method, wire: policy.rules.wire, overlapMs: DEFAULT_OVERLAP_MS };
    endpoint.receiver = withNewSecret(endpoint.receiver, rotation, now);
  }
  return { before: valuesOf(before), after: valuesOf({ ...endpoint, status: given.status ?? before.status }) };
}
