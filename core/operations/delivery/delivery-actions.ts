// What a person can do to a delivery that is still pending.
import { retryNow } from '../../dispatch/claim';
import { onQueues, type QueueWork } from '../../dispatch/queue-work';
import { type Actor, SIGNAL } from '../../domain/actor';
import type { Delivery } from '../../domain/delivery/delivery';
import { notFound, Problem } from '../../domain/problem';
import { cancelRefusal, retryRefusal, throwIfRefused } from '../../domain/verdict/refusals';
import type { Store } from '../../store/store';
import { deliveryFor } from '../accounts/access';
import { change } from '../change';
import type { Nudge } from '../ports';
import { cancel } from './pending-delivery';

async function changePending(
  store: Store,
  actor: Actor,
  action: 'delivery.cancelled' | 'delivery.retried',
  id: string,
  apply: (work: QueueWork, row: Delivery) => void,
): Promise<Delivery> {
  const seen = await deliveryFor(store, actor, id);
  return change(store, actor, action, (tx) =>
    onQueues(store, tx, [seen.endpoint_id], async (work) => {
      const [row] = await work.read([seen]);
      if (!row) throw notFound('delivery', id);
      throwIfRefused(cancelRefusal({ delivery: row }));
      apply(work, row);
      const values = row.status !== 'pending' && { before: { status: 'pending' }, after: { status: row.status } };
      return { result: row, target_id: id, tenant_id: row.tenant_id, ...values };
    }),
  );
}

export async function cancelDelivery(
  { store, nudge }: { store: Store; nudge: Nudge },
  actor: Actor,
  id: string,
): Promise<Delivery> {
  const row = await changePending(store, actor, 'delivery.cancelled', id, cancel);
  if (row.has_workflow) nudge.delivery(row.id);
  return row;
}

/** For the delivery's workflow, which has been told to cancel. A delivery that has ended or is gone is left alone. */
export async function cancelOnSignal(store: Store, id: string): Promise<void> {
  await changePending(store, SIGNAL, 'delivery.cancelled', id, cancel).catch((error) => {
    if (!(error instanceof Problem)) throw error;
  });
}

/** How long a sleeping workflow gets to make a retry that was asked for, before its row is queued for a new run. */
const WAKE_WITHIN_MS = 3000;

/** A workflow that is asleep makes the call itself, so that its history stays in one piece. */
function retrySoon(work: QueueWork, row: Delivery): void {
  const { endpoint, policy } = work.viewOf(row);
  throwIfRefused(retryRefusal({ delivery: row, endpoint, endpointRules: policy.rules, now: work.now }));
  const wasAsleep = row.stage === 'sleeping';
  retryNow(work, row);
  if (wasAsleep) work.move(row, { stage: 'sleeping', deadline_at: work.now + WAKE_WITHIN_MS });
}

export async function retryDelivery(
  { store, nudge }: { store: Store; nudge: Nudge },
  actor: Actor,
  id: string,
): Promise<Delivery> {
  const row = await changePending(store, actor, 'delivery.retried', id, retrySoon);
  if (row.stage === 'sleeping') nudge.delivery(row.id);
  return row;
}
