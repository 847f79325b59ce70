import {
  condition,
  continueAsNew,
  defineQuery,
  defineSignal,
  proxyActivities,
  proxyLocalActivities,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type { EndpointActivities } from '../activities/endpoint';
import { describeDuration } from '../core/domain/duration';
import { SIGNALS } from './names';
import { LOCAL, UNTIL_IT_WORKS } from './retry';

export interface EndpointInput {
  id: string;
  tenant_id: string;
}

const ORDERS = {
  pause: { to: 'paused', summary: 'Pause, on a signal' },
  resume: { to: 'active', summary: 'Resume, on a signal' },
  disable: { to: 'disabled', summary: 'Disable, on a signal' },
} as const;

const SIGNALS_IN_A_RUN = 500;

const { review, changeStatus } = proxyLocalActivities<EndpointActivities>(LOCAL);
const { mailAlert } = proxyActivities<EndpointActivities>({ startToCloseTimeout: '40s', retry: UNTIL_IT_WORKS });

/** The endpoint's health, for as long as it exists: it obeys signals, runs the rules' timers, disables and mails. */
export async function endpoint(input: EndpointInput): Promise<string> {
  const orders: (typeof ORDERS)[keyof typeof ORDERS][] = [];
  let latest: Awaited<ReturnType<typeof review>> | undefined;
  let lastRefusal: string | null = null;
  let hasNews = false;
  let isMailing = false;
  let signals = 0;

  function hear(): void {
    hasNews = true;
    signals++;
  }
  setHandler(defineSignal(SIGNALS.news), hear);
  for (const [name, order] of Object.entries(ORDERS)) {
    setHandler(defineSignal(name), () => {
      orders.push(order);
      hear();
    });
  }
  setHandler(defineQuery('health'), () => ({ ...latest?.health, last_refusal: lastRefusal }));

  /** Beside the loop, so that a mail server that hangs delays no signal. */
  async function mail(): Promise<void> {
    isMailing = true;
    // Temporal's timeline shows no local activity's summary, so this one also tells of the disabling.
    const summary = `${latest?.mail_story} Mail the tenant's contacts`;
    // Only this workflow's cancellation makes it fail, and the loop hears of that itself.
    await mailAlert.executeWithOptions({ summary }, [input.id]).catch(() => null);
    isMailing = false;
    hasNews = true;
  }

  for (;;) {
    hasNews = false;
    for (const { to, summary } of orders.splice(0)) {
      lastRefusal = await changeStatus.executeWithOptions({ summary }, [input, { to, by: 'admin' }]);
    }
    latest = await review.executeWithOptions({ summary: "Review the endpoint's health" }, [input.id]);
    const { health, verdict, mail_is_due, wait_ms } = latest;
    if (!health || (health.status === 'deleted' && wait_ms === null)) return 'The endpoint was deleted';
    if (verdict) {
      const { story, ...by } = verdict;
      await changeStatus.executeWithOptions({ summary: `Disable: ${story}` }, [input, { to: 'disabled', by }]);
      continue;
    }
    if (mail_is_due && !isMailing) void mail();

    const isLong = signals >= SIGNALS_IN_A_RUN || workflowInfo().continueAsNewSuggested;
    if (isLong && !isMailing && orders.length === 0) await continueAsNew<typeof endpoint>(input);
    if (isMailing || wait_ms === null) await condition(() => hasNews);
    else await condition(() => hasNews, wait_ms + 1, { summary: `Look again in ${describeDuration(wait_ms)}` });
  }
}
