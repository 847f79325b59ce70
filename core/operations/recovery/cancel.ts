import { type Actor, SIGNAL } from '../../domain/actor';
import { notFound } from '../../domain/problem';
import { type Recovery, WAKE_NOW } from '../../domain/recovery/recovery';
import { findRecovery, lockRecoveries, RECOVERY_PROGRESS } from '../../store/queries/recoveries/recoveries';
import type { Store } from '../../store/store';
import { change } from '../change';

/** One that spans all tenants is found only by an actor who sees them all. */
function visible(actor: Actor, id: string, recovery: Recovery | undefined): Recovery {
  if (!recovery || (actor.tenant_id !== null && actor.tenant_id !== recovery.tenant_id)) throw notFound('recovery', id);
  return recovery;
}

export async function recoveryFor(store: Store, actor: Actor, id: string): Promise<Recovery> {
  return visible(actor, id, await findRecovery(store.db, id));
}

/** It sends no more, and what it has sent goes on. One that is not running stays as it is. */
export function cancelRecovery(store: Store, actor: Actor, id: string): Promise<Recovery> {
  return change(store, actor, 'recovery.cancelled', async (tx, now) => {
    const recovery = visible(actor, id, (await lockRecoveries(tx, [id]))[0]);
    const before = { status: recovery.status };
    if (recovery.status === 'running') {
      Object.assign(recovery, { status: 'cancelled', waiting_for: null, wake_at: WAKE_NOW, ended_at: now });
      tx.update(RECOVERY_PROGRESS, [recovery]);
      tx.wake('recoveries');
    }
    return {
      result: recovery,
      target_id: id,
      tenant_id: recovery.tenant_id,
      before,
      after: { status: recovery.status },
    };
  });
}

/** For when its workflow is cancelled. A recovery that has been removed needs no cancelling. */
export async function cancelOnSignal(store: Store, id: string): Promise<void> {
  if (await findRecovery(store.db, id)) await cancelRecovery(store, SIGNAL, id);
}
