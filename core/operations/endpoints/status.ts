import { type Actor, ruleActor, SIGNAL } from '../../domain/actor';
import { forbidden } from '../../domain/principal';
import type { Endpoint, EndpointStatus } from '../../domain/endpoint/endpoint';
import {
  CLEAN_TALLY,
  describeDisabledCause,
  describeDisabling,
  type DisabledReason,
} from '../../domain/endpoint/health';
import { URGENT } from '../../domain/endpoint/queue';
import { Problem } from '../../domain/problem';
import { raiseDisabled } from '../../store/queries/endpoints/alerts';
import type { QueueView } from '../../store/queries/endpoints/queues';
import { addOperatorEvents } from '../../store/queries/events/operator-events';
import type { Store } from '../../store/store';
import type { Tenant } from '../../store/queries/accounts/tenants';
import { editEndpoint, type EndpointRef, reviseEndpoint } from './lock';
import type { QueueWork } from '../../dispatch/queue-work';
import { requirePlaceInQuota } from './quota';

/** A change that the endpoint's workflow asks for: on a signal, or because a rule was met in this epoch. */
export interface StatusChange {
  to: EndpointStatus;
  by: 'admin' | { rule: DisabledReason; epoch: number };
}

export const STATUS_ACTIONS = {
  active: 'endpoint.resumed',
  paused: 'endpoint.paused',
  disabled: 'endpoint.disabled',
} as const;

/** The one way in which an endpoint's status changes, for the API, a signal and a rule alike. */
export async function applyStatus(
  work: QueueWork,
  view: QueueView,
  tenant: Tenant,
  actor: Actor,
  to: Endpoint['status'],
): Promise<void> {
  const { endpoint, queue, policy } = view;
  const isRule = actor.type === 'rule';
  const isAdmin = actor.role === 'admin' && !isRule;
  const locked = to === 'disabled' && isAdmin;
  if (to === endpoint.status) {
    if (locked && !endpoint.locked) reviseEndpoint(work, view, { ...endpoint, locked });
    return;
  }
  if (endpoint.locked && !isAdmin && to !== 'deleted') {
    throw forbidden('An admin disabled this endpoint, and only an admin can lift that.', 'status');
  }
  if (to === 'active') await requirePlaceInQuota(work.tx, tenant);

  const reason = to === 'disabled' ? (isRule ? (actor.name as DisabledReason) : 'manual') : null;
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
  queue.wake_at = queue.hold = null;
  work.signalBy(view, URGENT);
  if (reason) {
    queue.tally = { ...queue.tally, disabled_cause: describeDisabledCause(reason, policy.rules.disable, queue.tally) };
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

export function changeStatus(store: Store, actor: Actor, id: string, to: EndpointStatus): Promise<QueueView> {
  return editEndpoint(store, actor, STATUS_ACTIONS[to], id, (work, view, tenant) =>
    applyStatus(work, view, tenant, actor, to),
  );
}

/** Does nothing if the status has changed since the rule was met. */
function disableByRule(store: Store, id: string, rule: DisabledReason, epoch: number): Promise<QueueView> {
  const actor = ruleActor(rule);
  return editEndpoint(store, actor, 'endpoint.disabled', id, async (work, view, tenant) => {
    if (view.endpoint.epoch === epoch && view.endpoint.status === 'active')
      await applyStatus(work, view, tenant, actor, 'disabled');
  });
}

/** For a workflow, to which a refusal is an outcome to tell, not an error to retry. */
export async function obey(store: Store, { id }: EndpointRef, { to, by }: StatusChange): Promise<string | null> {
  try {
    await (typeof by === 'object' ? disableByRule(store, id, by.rule, by.epoch) : changeStatus(store, SIGNAL, id, to));
    return null;
  } catch (error) {
    if (error instanceof Problem) return error.message;
    throw error;
  }
}
