import { newReplay } from '../../domain/delivery/delivery';
import { SECOND } from '../../domain/duration';
import type { Endpoint } from '../../domain/endpoint/endpoint';
import { newId } from '../../domain/ids';
import { addOperatorEvents } from '../../store/queries/events/operator-events';
import {
  countRecoverable,
  findRecovery,
  nextToRecover,
  RECOVERIES,
  type Recovery,
  type RecoveryRange,
} from '../../store/queries/deliveries/recoveries';
import type { QueueView } from '../../store/queries/endpoints/queues';
import type { Store } from '../../store/store';
import { lockTenantHeads } from '../../store/queries/accounts/tenants';
import { inEndpoint } from '../endpoints/lock';
import { QueueWork } from '../../dispatch/queue-work';
import { retryNow } from '../../dispatch/claim';
import { requireActive } from './replay';

export type Progress = Pick<Recovery, 'status' | 'total' | 'replayed' | 'retried'> & {
  waits_for: 'endpoint' | 'backlog' | null;
};

/** If a running recovery has not been advanced for this long, it is given a workflow again. */
export const RECOVERY_GRACE_MS = 20 * SECOND;
const AT_ONCE = 250;

export async function startRecovery(store: Store, endpoint: Endpoint, range: RecoveryRange, includePending: boolean) {
  const { total } = await countRecoverable(store.db, range);
  return inEndpoint(store, endpoint, (work, view) => {
    requireActive(view.endpoint);
    const recovery: Recovery = {
      ...range,
      id: newId('rec'),
      tenant_id: endpoint.tenant_id,
      include_pending: includePending ? 1 : 0,
      status: 'running',
      total,
      replayed: 0,
      retried: 0,
      cursor_id: '',
      due_at: work.now,
      ended_at: null,
    };
    work.tx.insert(RECOVERIES, [recovery]);
    work.tx.wake('recoveries');
    return recovery;
  });
}

/** Changes a recovery that is running. The tenant's lock keeps its events from being erased meanwhile. */
async function whileRunning(
  store: Store,
  id: string,
  change: (recovery: Recovery, work: QueueWork, view: QueueView) => unknown,
) {
  const seen = await findRecovery(store.db, id);
  if (seen?.status !== 'running') return seen;
  return store.db.transaction(async (tx) => {
    await lockTenantHeads(tx, [seen.tenant_id]);
    const work = await QueueWork.lock(store, tx, [seen.endpoint_id]);
    const recovery = await findRecovery(tx, id);
    if (recovery?.status !== 'running') return recovery;
    await change(recovery, work, work.views.get(seen.endpoint_id)!);
    const running = recovery.status === 'running';
    Object.assign(recovery, running ? { due_at: work.now + RECOVERY_GRACE_MS } : { due_at: null, ended_at: work.now });
    tx.update(RECOVERIES, [recovery]);
    await work.save();
    return recovery;
  });
}

export function cancelRecovery(store: Store, id: string): Promise<Recovery | undefined> {
  return whileRunning(store, id, (recovery) => (recovery.status = 'cancelled'));
}

/**
 * Replays the next few events. It adds nothing to a long queue, so that new events are not kept waiting and cancelling
 * still stops something, unless told to `insist`: a busy endpoint may never have a short one.
 */
export async function advanceRecovery(store: Store, id: string, insist: boolean): Promise<Progress | null> {
  let waits_for: Progress['waits_for'] = null;
  const after = await whileRunning(store, id, async (recovery, work, { queue, endpoint, policy }) => {
    if (endpoint.status === 'deleted') return (recovery.status = 'cancelled');
    waits_for = endpoint.status !== 'active' ? 'endpoint' : queue.queued >= 2 * AT_ONCE && !insist ? 'backlog' : null;
    if (waits_for) return;

    const rows = await nextToRecover(work.tx, recovery, AT_ONCE);
    for (const row of rows) {
      if (row.status === 'pending') retryNow(work, row);
      else work.add(newReplay(row, policy, work.now));
      recovery[row.status === 'pending' ? 'retried' : 'replayed']++;
      recovery.cursor_id = row.id;
    }
    recovery.total = Math.max(recovery.total, recovery.replayed);
    if (rows.length === AT_ONCE) return;
    recovery.status = 'completed';
    const { tenant_id, endpoint_id, total, replayed } = recovery;
    addOperatorEvents(work.tx, 'hookline.recovery.completed', [
      { recovery_id: id, tenant_id, endpoint_id, total, replayed },
    ]);
  });
  if (!after) return null;
  return { status: after.status, total: after.total, replayed: after.replayed, retried: after.retried, waits_for };
}
