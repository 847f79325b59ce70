import { publicAddressOf } from '../../domain/endpoint/url-masks';
import type { Action } from '../../domain/actions';
import type { Actor } from '../../domain/actor';
import { differenceOf } from '../../domain/audit';
import { requireCoversEndpoint } from '../../domain/endpoint/rights';
import { newId } from '../../domain/ids';
import type { Endpoint } from '../../domain/endpoint/endpoint';
import { notFound } from '../../domain/problem';
import type { Transaction } from '../../store/database';
import { writeEndpoint } from '../../store/queries/endpoints/endpoints';
import type { QueueView } from '../../store/queries/endpoints/queues';
import type { Store } from '../../store/store';
import { lockTenant, type Tenant } from '../../store/queries/accounts/tenants';
import { QueueWork } from '../../dispatch/queue-work';
import { endpointFor } from '../accounts/access';
import { change } from '../change';
import { auditedValues } from './audited-values';

export type EndpointRef = Pick<Endpoint, 'id' | 'tenant_id'>;

/** These change nothing about what an endpoint is sent, so any key of its tenant may edit them. */
const LABELS = ['description', 'metadata'];

type Edit<Result> = (work: QueueWork, view: QueueView, tenant: Tenant) => Result | Promise<Result>;

/** Runs `edit` with the endpoint's tenant and queue locked, and saves. Throws a Problem if the endpoint is gone. */
export async function withEndpointLocked<Result>(
  store: Store,
  tx: Transaction,
  { id, tenant_id }: EndpointRef,
  edit: Edit<Result>,
): Promise<Result> {
  const tenant = await lockTenant(tx, tenant_id);
  const work = await QueueWork.lock(store, tx, [id]);
  const view = work.views.get(id);
  if (!tenant || !view || view.endpoint.status === 'deleted') throw notFound('endpoint', id);
  const result = await edit(work, view, tenant);
  await work.save();
  return result;
}

/** An actor's change to an endpoint itself. The audit entry holds whatever `edit` changed in `view.endpoint`. */
export async function editEndpoint(
  store: Store,
  actor: Actor,
  action: Action,
  id: string,
  edit: Edit<void>,
): Promise<QueueView> {
  const { endpoint } = await endpointFor(store, actor, id);
  return change(store, actor, action, (tx) =>
    withEndpointLocked(store, tx, endpoint, async (work, view, tenant) => {
      const found = view.endpoint;
      if (action !== 'endpoint.updated') requireCoversEndpoint(actor, found);
      const before = auditedValues(found);
      await edit(work, view, tenant);
      const after = view.endpoint.status === 'deleted' ? null : auditedValues(view.endpoint);
      const field = Object.keys(differenceOf(before, after)?.new ?? {}).find((name) => !LABELS.includes(name));
      if (field) requireCoversEndpoint(actor, found, field);
      return { result: view, target_id: id, tenant_id: tenant.id, before, after };
    }),
  );
}

/** Stores the endpoint, and makes every process read it again before its next attempt. */
export function reviseEndpoint({ store, tx }: QueueWork, view: QueueView, endpoint: Endpoint): void {
  writeEndpoint(tx, store.cipher, endpoint, publicAddressOf(endpoint.receiver));
  view.endpoint = endpoint;
  view.queue.revision = newId('rev');
}
