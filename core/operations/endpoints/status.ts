import { forbidden } from '../../domain/principal';
import type { Endpoint } from '../../domain/endpoint/endpoint';
import { CLEAN_TALLY, describeDisabling, type DisabledReason } from '../../domain/endpoint/health';
import { URGENT_NEWS } from '../../domain/endpoint/queue';
import { Problem } from '../../domain/problem';
import { raiseDisabled } from '../../store/queries/endpoints/alerts';
import type { QueueView } from '../../store/queries/endpoints/queues';
import { addOperatorEvents } from '../../store/queries/events/operator-events';
import type { Store } from '../../store/store';
import type { Tenant } from '../../store/queries/accounts/tenants';
import { type EndpointRef, inEndpoint, requirePlaceInQuota, reviseEndpoint } from './lock';
import type { QueueWork } from '../../dispatch/queue-work';

export interface StatusChange {
  to: Endpoint['status'];
  /** Whoever can signal a workflow is as good as an admin. */
  by: 'admin' | 'tenant' | { rule: DisabledReason; epoch: number };
}

/** The one way in which an endpoint's status changes, for the API, a signal and a rule alike. */
export async function applyStatus(
  work: QueueWork,
  view: QueueView,
  tenant: Tenant,
  { to, by }: StatusChange,
): Promise<void> {
  const { endpoint, queue, policy } = view;
  const isRule = typeof by === 'object';
  if (isRule && (by.epoch !== endpoint.epoch || endpoint.status !== 'active')) return;
  const locked = to === 'disabled' && by === 'admin';
  if (to === endpoint.status) {
    if (locked && !endpoint.locked) reviseEndpoint(work, view, { ...endpoint, locked });
    return;
  }
  if (endpoint.locked && by !== 'admin' && to !== 'deleted') {
    throw forbidden('An admin disabled this endpoint, and only an admin can lift that.', 'status');
  }
  if (to === 'active') await requirePlaceInQuota(work.tx, tenant);

  const reason = to === 'disabled' ? (isRule ? by.rule : 'manual') : null;
  const epoch = endpoint.epoch + 1;
  reviseEndpoint(work, view, {
    ...endpoint,
    status: to,
    disabled_reason: reason,
    locked,
    epoch,
    status_changed_at: work.now,
  });
  if (to === 'active' || to === 'deleted') queue.tally = CLEAN_TALLY;
  queue.wake_at = null;
  work.announce(view, URGENT_NEWS);
  if (reason) {
    raiseDisabled(
      work.tx,
      endpoint,
      `The endpoint was disabled: ${describeDisabling(reason, policy.rules.disable)}.`,
      work.now,
    );
    addOperatorEvents(work.tx, 'hookline.endpoint.disabled', [
      { tenant_id: tenant.id, endpoint_id: endpoint.id, disabled_reason: reason },
    ]);
  }
}

export function changeStatus(store: Store, endpoint: EndpointRef, change: StatusChange): Promise<QueueView> {
  return inEndpoint(store, endpoint, async (work, view, tenant) => {
    await applyStatus(work, view, tenant, change);
    return view;
  });
}

/** For a workflow, to which a refusal is an outcome to tell, not an error to retry. */
export async function obey(store: Store, endpoint: EndpointRef, change: StatusChange): Promise<string | null> {
  try {
    await changeStatus(store, endpoint, change);
    return null;
  } catch (error) {
    if (error instanceof Problem) return error.message;
    throw error;
  }
}
