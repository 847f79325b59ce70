// The tenant must be locked for each of these, so that two callers cannot both take the last place.
import { inactiveLimitOf } from '../../domain/endpoint/quota';
import { Problem } from '../../domain/problem';
import type { Transaction } from '../../store/database';
import type { Tenant } from '../../store/queries/accounts/tenants';
import { countEndpoints } from '../../store/queries/endpoints/endpoints';

export async function requirePlaceInQuota(tx: Transaction, { id, endpoint_quota }: Tenant): Promise<void> {
  if ((await countEndpoints(tx, id)).active < endpoint_quota) return;
  throw new Problem(
    'endpoint_quota_exceeded',
    `The tenant's quota of ${endpoint_quota} active endpoints is full. Pause or delete one, or raise its endpoint_quota.`,
  );
}

/** An inactive endpoint still gets a delivery of each event. Pausing must always work, so the limit stops new endpoints. */
export async function requireFewInactive(tx: Transaction, { id, endpoint_quota }: Tenant): Promise<void> {
  const limit = inactiveLimitOf(endpoint_quota);
  if ((await countEndpoints(tx, id)).inactive < limit) return;
  throw new Problem(
    'endpoint_quota_exceeded',
    `The tenant has reached its limit of ${limit} paused or disabled endpoints. Delete some before adding another.`,
  );
}
