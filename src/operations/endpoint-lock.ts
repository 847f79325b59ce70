import type { Endpoint } from '../domain/endpoint';
import { notFound, Problem } from '../domain/problem';
import type { Transaction } from '../store/database';
import { countActiveEndpoints } from '../store/endpoints';
import type { LaneView } from '../store/lanes';
import type { Store } from '../store/store';
import { lockTenant, type Tenant } from '../store/tenants';
import { LaneWork } from './lane-work';

export type EndpointRef = Pick<Endpoint, 'id' | 'tenant_id'>;

/** Runs `change` with the endpoint's tenant and lane locked, and saves. Throws a Problem if the endpoint is gone. */
export function inEndpoint<Result>(
  store: Store,
  { id, tenant_id }: EndpointRef,
  change: (work: LaneWork, view: LaneView, tenant: Tenant) => Result | Promise<Result>,
): Promise<Result> {
  return store.db.transaction(async (tx) => {
    const tenant = await lockTenant(tx, tenant_id);
    const work = await LaneWork.lock(store, tx, [id]);
    const view = work.views.get(id);
    if (!tenant || !view || view.endpoint.status === 'deleted') throw notFound('endpoint', id);
    const result = await change(work, view, tenant);
    await work.save();
    return result;
  });
}

/** The tenant must be locked, so that two callers cannot both take the last place. */
export async function requirePlaceInQuota(tx: Transaction, { id, endpoint_quota }: Tenant): Promise<void> {
  if ((await countActiveEndpoints(tx, id)) < endpoint_quota) return;
  throw new Problem(
    'endpoint_quota_exceeded',
    `The tenant's quota of ${endpoint_quota} active endpoints is full. Pause or delete one, or raise its endpoint_quota.`,
  );
}
