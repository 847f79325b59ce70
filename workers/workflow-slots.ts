import { EventEmitter, once } from 'node:events';
import type { CustomSlotSupplier, WorkflowSlotInfo } from '@temporalio/worker';

export const WORKFLOW_SLOTS = 400;

/** A task that takes longer is waiting for a receiver or for the network, and no longer stands in anybody's way. */
const COUNTS_FOR_MS = 500;

interface Permit {
  isPolled: boolean;
  timer?: NodeJS.Timeout;
}

/**
 * A first attempt's task comes with the start of its workflow, and the dispatcher paces those. All other tasks are
 * polled for, and a storm of timers would fill every slot with them, each in the way of the next first attempt. So a
 * poll waits while `polledAtOnce()` such tasks are running, and the storm waits in Temporal.
 */
export function createWorkflowSlots(polledAtOnce: () => number): CustomSlotSupplier<WorkflowSlotInfo> {
  const running = new Set<Permit>();
  const changes = new EventEmitter().setMaxListeners(0);
  let taken = 0;

  function take(isPolled: boolean): Permit {
    taken++;
    return { isPolled };
  }

  function stopCounting(permit: Permit): void {
    clearTimeout(permit.timer);
    running.delete(permit);
    changes.emit('room');
  }

  return {
    type: 'custom',
    async reserveSlot(_context, signal) {
      while (taken >= WORKFLOW_SLOTS || running.size >= polledAtOnce()) await once(changes, 'room', { signal });
      return take(true);
    },
    tryReserveSlot: () => (taken < WORKFLOW_SLOTS ? take(false) : null),
    markSlotUsed(context) {
      const permit = context.permit as Permit;
      if (!permit.isPolled) return;
      running.add(permit);
      permit.timer = setTimeout(stopCounting, COUNTS_FOR_MS, permit);
    },
    releaseSlot({ permit }) {
      taken--;
      stopCounting(permit as Permit);
    },
  };
}
