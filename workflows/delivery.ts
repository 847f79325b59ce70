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
  first_step: Step;
}

/** What cuts a sleep short: a change to the delivery's row, or a wish for a retry now. */
type WakeUp = { retry_now_after_claims?: number };

/** Time to claim and to record, beyond the call itself. */
const SEND_MARGIN_MS = 15_000;

const local = proxyLocalActivities<DeliveryActivities>(LOCAL);
const remote = proxyActivities<DeliveryActivities>({
  taskQueue: TASK_QUEUES.slow,
  startToCloseTimeout: '1m',
  retry: UNTIL_IT_WORKS,
});

/** Send, sleep, send. The delivery's row is the record: each send reads it, and says what the next step is. */
export async function delivery(input: DeliveryInput): Promise<string> {
  let step = input.first_step;
  let wakeUp: WakeUp | undefined;

  setHandler(defineQuery('state'), () => ({ status: step.status, attempts: step.attempts, story: step.summary }));
  setHandler(defineSignal(SIGNALS.recheck), () => void (wakeUp ??= {}));
  setHandler(defineSignal(SIGNALS.retryNow), () => void (wakeUp = { retry_now_after_claims: step.claims }));

  try {
    while (step.send) {
      if (step.send.afterMs > 0)
        await condition(() => wakeUp !== undefined, step.send.afterMs, { summary: step.summary });
      const sending = send(input, step, wakeUp);
      wakeUp = undefined;
      step = await sending;
      if (step.send && !wakeUp && workflowInfo().continueAsNewSuggested) {
        await continueAsNew<typeof delivery>({ ...input, first_step: step });
      }
    }
    return step.summary;
  } catch (error) {
    if (isCancellation(error)) await CancellationScope.nonCancellable(() => cancel(input));
    throw error;
  }
}

/** A local activity is the cheapest that Temporal has, but holds a workflow slot, so it is for prompt receivers only. */
function send({ id, endpoint_id, timeout_ms }: DeliveryInput, step: Step, wakeUp?: WakeUp): Promise<Step> {
  const is_local = step.send!.isQuick;
  const isRecheck = wakeUp && wakeUp.retry_now_after_claims === undefined;
  const number = step.attempts + 1;
  const summary = isRecheck ? `Read the delivery again; attempt ${number} if it is due` : `Attempt ${number}`;
  const options = { summary, startToCloseTimeout: timeout_ms + SEND_MARGIN_MS };
  return (is_local ? local : remote).send.executeWithOptions(options, [{ id, endpoint_id, is_local, ...wakeUp }]);
}

const cancel = ({ id }: DeliveryInput) => local.cancel.executeWithOptions({ summary: 'Cancel the delivery' }, [id]);
