import {
  CancellationScope,
  condition,
  continueAsNew,
  defineQuery,
  defineSignal,
  isCancellation,
  proxyActivities,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type { RecoveryActivities } from '../activities/recovery';
import { SIGNALS } from './names';
import { UNTIL_IT_WORKS } from './retry';

const { advanceRecovery, cancelRecovery } = proxyActivities<RecoveryActivities>({
  startToCloseTimeout: '15s',
  retry: UNTIL_IT_WORKS,
});

const SUMMARIES = { send: 'Send the next events', wait: 'Send the next events', await_outcomes: 'Count what arrived' };

/** A signal ends every wait, unless the recovery's row has been deleted meanwhile. This finds that out. */
const LONGEST_WAIT = '1 day';

/**
 * Sends the selected events batch by batch, waits whenever no endpoint can take more, and ends by saying what arrived.
 * The row in the store is the record: this does what each step says, and keeps no count.
 */
export async function recovery(id: string): Promise<string> {
  let progress: Awaited<ReturnType<typeof advanceRecovery>> = null;
  let woken = false;
  setHandler(defineQuery('progress'), () => progress);
  setHandler(defineSignal(SIGNALS.recheck), () => void (woken = true));

  try {
    for (let summary = SUMMARIES.send; !workflowInfo().continueAsNewSuggested;) {
      woken = false;
      progress = await advanceRecovery.executeWithOptions({ summary }, [id]);
      if (!progress) return 'The recovery was removed.';
      if (progress.next === 'end') return `${progress.status === 'cancelled' ? 'Cancelled. ' : ''}${progress.summary}`;
      if (progress.next !== 'send') await condition(() => woken, LONGEST_WAIT, { summary: progress.summary });
      summary = SUMMARIES[progress.next];
    }
  } catch (error) {
    if (isCancellation(error)) {
      await CancellationScope.nonCancellable(() =>
        cancelRecovery.executeWithOptions({ summary: 'Cancel the recovery' }, [id]),
      );
    }
    throw error;
  }
  return continueAsNew<typeof recovery>(id);
}
