import {
  CancellationScope,
  continueAsNew,
  defineQuery,
  isCancellation,
  proxyLocalActivities,
  setHandler,
  sleep,
  workflowInfo,
} from '@temporalio/workflow';
import type { RecoveryActivities } from '../activities/recovery';
import { LOCAL } from './retry';

const { advanceRecovery, cancelRecovery } = proxyLocalActivities<RecoveryActivities>(LOCAL);

const PAUSES = {
  none: { ms: 1, words: 'go on' },
  backlog: { ms: 250, words: "wait for the endpoint's queue to shorten" },
  endpoint: { ms: 5000, words: 'wait for the endpoint to be resumed' },
};
/** After this many waits for a queue, the recovery adds to it all the same. */
const MOST_WAITS = 100;

/** A bulk replay, a few events at a time. */
export async function recovery(id: string): Promise<string> {
  let progress: Awaited<ReturnType<typeof advanceRecovery>> = null;
  setHandler(defineQuery('progress'), () => progress);
  try {
    for (let waits = 0; ; waits = progress.waits_for === 'backlog' ? waits + 1 : 0) {
      progress = await advanceRecovery.executeWithOptions({ summary: 'Replay the next events' }, [
        id,
        waits >= MOST_WAITS,
      ]);
      if (!progress) return 'The recovery was removed';
      const story = `Replayed ${progress.replayed} of ${progress.total}`;
      if (progress.status !== 'running') return `${story}: ${progress.status}`;
      const { ms, words } = PAUSES[progress.waits_for ?? 'none'];
      await sleep(ms, { summary: `${story}; ${words}` });
      if (workflowInfo().continueAsNewSuggested) await continueAsNew<typeof recovery>(id);
    }
  } catch (error) {
    if (isCancellation(error)) await CancellationScope.nonCancellable(() => cancelRecovery(id));
    throw error;
  }
}
