import type { Delivery } from '../../../domain/delivery/delivery';
import { pendingOf, recoveriesOf, type Standing, standingOf, WAKE_NOW } from '../../../domain/recovery/recovery';
import type { Transaction } from '../../database';
import { lockRecoveries, RECOVERY_OUTCOMES } from './recoveries';

/** Gathers what one transaction does to recoveries' deliveries, and adds that to their counts in the same commit. */
export class RecoveryOutcomes {
  private readonly changes = new Map<string, [Standing, 1 | -1][]>();

  /** Call after a delivery has changed, with its standing from before. */
  note(delivery: Delivery, before: Standing | null): void {
    const after = standingOf(delivery);
    if (after === before) return;
    for (const id of recoveriesOf(delivery)) {
      const changes = this.changes.get(id) ?? [];
      if (before) changes.push([before, -1]);
      if (after) changes.push([after, 1]);
      this.changes.set(id, changes);
    }
  }

  async save(tx: Transaction): Promise<void> {
    if (this.changes.size === 0) return;
    const recoveries = await lockRecoveries(tx, [...this.changes.keys()]);
    for (const recovery of recoveries) {
      for (const [standing, amount] of this.changes.get(recovery.id)!) recovery[standing] += amount;
      if (recovery.status !== 'completed' || pendingOf(recovery) > 0) continue;
      recovery.wake_at = WAKE_NOW;
      tx.wake('recoveries');
    }
    tx.update(RECOVERY_OUTCOMES, recoveries);
  }
}

/** Call before deleting deliveries. Those that are still pending count as cancelled. */
export function countAsCancelled(tx: Transaction, deliveries: Delivery[]): Promise<void> {
  const outcomes = new RecoveryOutcomes();
  for (const delivery of deliveries.filter(({ status }) => status === 'pending')) {
    outcomes.note({ ...delivery, status: 'cancelled' }, standingOf(delivery));
  }
  return outcomes.save(tx);
}
