import {
  CancellationScope,
  condition,
  continueAsNew,
  defineQuery,
  defineSignal,
  isCancellation,
  proxyActivities,
  proxyLocalActivities,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type { DeliveryActivities } from '../activities/delivery';
import type { Step } from '../core/domain/delivery/step';
import { SIGNALS, TASK_QUEUES } from './names';
import { LOCAL, UNTIL_IT_WORKS } from './retry';

export interface DeliveryInput {
  id: string;
  endpoint_id: string;
  /** For whoever reads the history. */
  event_type: string;
  timeout_ms: number;
  /** The attempts that it has used so far. */
  attempts: number;
  /** How to begin: with a call inside the first task, with one on the queue for sends, or with a wait. */
  begin: 'local' | 'queue' | Step;
}

/** Time to claim and to record, beyond the call itself. */
const SEND_MARGIN_MS = 15_000;

const local = proxyLocalActivities<DeliveryActivities>(LOCAL);
const remote = proxyActivities<DeliveryActivities>({
  taskQueue: TASK_QUEUES.sends,
  startToCloseTimeout: '1m',
  retry: UNTIL_IT_WORKS,
});

/** Send, sleep, send. The row in the store is the record: this does what each `send` says, and keeps no count. */
export async function delivery(input: DeliveryInput): Promise<string> {
  const { id, endpoint_id, begin } = input;
  let step = typeof begin === 'string' ? null : begin;
  let woken = false;
  let isReleased = false;
  let hurryAfterClaims: number | undefined;

  setHandler(defineQuery('state'), () => step ?? { status: 'pending', attempts: input.attempts, story: 'Sending' });
  setHandler(defineSignal(SIGNALS.recheck), () => void (woken = true));
  setHandler(defineSignal(SIGNALS.released), () => void (woken = isReleased = true));
  setHandler(defineSignal(SIGNALS.retryNow), () => {
    woken = true;
    hurryAfterClaims = step?.claims;
  });

  async function send(activities: typeof local | typeof remote): Promise<Step> {
    const isOnlyLooking = woken && hurryAfterClaims === undefined;
    const number = (step ?? input).attempts + 1;
    const summary = isOnlyLooking ? `Read the delivery again; attempt ${number} if it is due` : `Attempt ${number}`;
    const order = { id, endpoint_id, hurry_after_claims: hurryAfterClaims, local: activities === local };
    woken = isReleased = false;
    hurryAfterClaims = undefined;
    const options = { summary, startToCloseTimeout: input.timeout_ms + SEND_MARGIN_MS };
    const sent = activities.send.executeWithOptions(options, [order]);
    if (activities === local) return sent;
    // Temporal can lose a task on its way to a worker, and would notice only at the timeout (temporalio/temporal#11733).
    return (await Promise.race([sent, condition(() => isReleased)])) ?? send(remote);
  }

  try {
    step ??= await send(begin === 'local' ? local : remote);
    while (step.next === 'wait' || (step.next === 'hand_back' && woken)) {
      if (workflowInfo().continueAsNewSuggested && !woken)
        await continueAsNew<typeof delivery>({ ...input, begin: step });
      if (step.next === 'wait') await condition(() => woken, step.waitMs, { summary: step.story });
      step = await send(remote);
    }
    return step.story;
  } catch (error) {
    if (isCancellation(error)) {
      await CancellationScope.nonCancellable(() =>
        local.cancel.executeWithOptions({ summary: 'Cancel the delivery' }, [{ id, endpoint_id }]),
      );
    }
    throw error;
  }
}
