import { maskUrl } from '../../destinations/http/receiver-url';
import { newId } from '../../domain/ids';
import type { Endpoint } from '../../domain/endpoint/endpoint';
import { notFound, Problem } from '../../domain/problem';
import type { Transaction } from '../../store/database';
import { countActiveEndpoints, writeEndpoint } from '../../store/queries/endpoints/endpoints';
import type { QueueView } from '../../store/queries/endpoints/queues';
import type { Store } from '../../store/store';
import { lockTenant, type Tenant } from '../../store/queries/accounts/tenants';
import { QueueWork } from '../../dispatch/queue-work';

export type EndpointRef = Pick<Endpoint, 'id' | 'tenant_id'>;

/** Runs `change` with the endpoint's tenant and queue locked, and saves. Throws a Problem if the endpoint is gone. */
export function inEndpoint<Result>(
  store: Store,
  { id, tenant_id }: EndpointRef,
  change: (work: QueueWork, view: QueueView, tenant: Tenant) => Result | Promise<Result>,
): Promise<Result> {
  return store.db.transaction(async (tx) => {
    const tenant = await lockTenant(tx, tenant_id);
    const work = await QueueWork.lock(store, tx, [id]);
    const view = work.views.get(id);
    if (!tenant || !view || view.endpoint.status === 'deleted') throw notFound('endpoint', id);
    const result = await change(work, view, tenant);
    await work.save();
    return result;
  });
}

/** Stores the endpoint, and makes every process read it again before its next attempt. */
export function reviseEndpoint({ store, tx }: QueueWork, view: QueueView, endpoint: Endpoint): void {
  writeEndpoint(tx, store.cipher, endpoint, maskUrl(endpoint.receiver.url));
  view.endpoint = endpoint;
  view.queue.revision = newId('rev');
}

/** The tenant must be locked, so that two callers cannot both take the last place. */
export async function requirePlaceInQuota(tx: Transaction, { id, endpoint_quota }: Tenant): Promise<void> {
  if ((await countActiveEndpoints(tx, id)) < endpoint_quota) return;
  throw new Problem(
    'endpoint_quota_exceeded',
    `The tenant's quota of ${endpoint_quota} active endpoints is full. Pause or delete one, or raise its endpoint_quota.`,
  );
}
