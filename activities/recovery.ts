import type { Store } from '../core/operations/ports';
import { advanceRecovery } from '../core/operations/recovery/advance';
import { cancelOnSignal } from '../core/operations/recovery/cancel';

export function recoveryActivities({ store }: { store: Store }) {
  return {
    advanceRecovery: (id: string) => advanceRecovery(store, id),
    cancelRecovery: (id: string) => cancelOnSignal(store, id),
  };
}

export type RecoveryActivities = ReturnType<typeof recoveryActivities>;
