import type { Store } from '../core/operations/ports';
import { advanceRecovery, cancelRecovery } from '../core/operations/delivery/recoveries';

export function recoveryActivities({ store }: { store: Store }) {
  return {
    advanceRecovery: (id: string, insist: boolean) => advanceRecovery(store, id, insist),
    cancelRecovery: async (id: string) => void (await cancelRecovery(store, id)),
  };
}

export type RecoveryActivities = ReturnType<typeof recoveryActivities>;
