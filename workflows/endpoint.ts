import {
  condition,
  continueAsNew,
  defineQuery,
  defineSignal,
  proxyActivities,
  proxyLocalActivities,
  setHandler,
  sleep,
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

const STATUS_SIGNALS = {
  pause: { to: 'paused', summary: 'Pause, on a signal' },
  resume: { to: 'active', summary: 'Resume, on a signal' },
  disable: { to: 'disabled', summary: 'Disable, on a signal' },
} as const;

const SIGNALS_IN_A_RUN = 500;

const { review, changeStatus } = proxyLocalActivities<EndpointActivities>(LOCAL);
const { mailAlert, probe } = proxyActivities<EndpointActivities>({ startToCloseTimeout: '3m', retry: UNTIL_IT_WORKS });

/**
 * The endpoint's health, for as long as it exists. It obeys signals, probes an open circuit, runs the disabling rules'
 * timers, disables and mails. Each round reviews the endpoint's row, does what is due, and sleeps until more is.
 */
export async function endpoint(input: EndpointInput): Promise<string> {
  const requests: (typeof STATUS_SIGNALS)[keyof typeof STATUS_SIGNALS][] = [];
  const running = new Set<'mail' | 'probe'>();
  let latest: Awaited<ReturnType<typeof review>> | undefined;
  let lastRefusal: string | null = null;
  let needsReview = false;
  let signals = 0;

  function onSignal(): void {
    needsReview = true;
    signals++;
  }
  setHandler(defineSignal(SIGNALS.healthChanged), onSignal);
  for (const [name, request] of Object.entries(STATUS_SIGNALS)) {
    setHandler(defineSignal(name), () => {
      requests.push(request);
      onSignal();
    });
  }
  setHandler(defineQuery('health'), () => ({ ...latest?.health, last_refusal: lastRefusal }));

  /** Runs beside the loop, so that a mail server or a receiver that hangs delays no signal. */
  async function runBeside(name: 'mail' | 'probe', activity: typeof mailAlert | typeof probe, summary: string) {
    if (running.has(name)) return;
    running.add(name);
    // Only this workflow's cancellation makes it fail, and the loop hears of that itself.
    await activity.executeWithOptions({ summary }, [input.id]).catch(() => null);
    running.delete(name);
    needsReview = true;
  }

  for (;;) {
    needsReview = false;
    for (const { to, summary } of requests.splice(0)) {
      lastRefusal = await changeStatus.executeWithOptions({ summary }, [input, { to, by: 'admin' }]);
    }
    const wasDown = !!latest?.outage;
    latest = await review.executeWithOptions({ summary: "Review the endpoint's health" }, [input.id]);
    const { health, verdict, outage, mail_is_due, mail_summary, wait_ms } = latest;
    if (!health || (health.status === 'deleted' && wait_ms === null)) return 'The endpoint was deleted';
    if (verdict) {
      const { summary, ...by } = verdict;
      await changeStatus.executeWithOptions({ summary: `Disable: ${summary}` }, [input, { to: 'disabled', by }]);
      continue;
    }

    // Temporal's timeline shows the summaries of timers and ordinary activities only, so those tell what happened.
    if (wasDown && !outage) await sleep(1, { summary: describeClosing(health) });
    if (outage?.probe_is_due) void runBeside('probe', probe, `${outage.summary} Probe with one of them`);
    if (mail_is_due) void runBeside('mail', mailAlert, `${mail_summary} Mail the tenant's contacts`);

    const isLong = signals >= SIGNALS_IN_A_RUN || workflowInfo().continueAsNewSuggested;
    if (isLong && running.size === 0 && requests.length === 0) await continueAsNew<typeof endpoint>(input);
    if (running.size > 0 || wait_ms === null) {
      await condition(() => needsReview);
    } else {
      const summary = `${outage?.summary ?? ''} Look again in ${describeDuration(wait_ms)}`.trim();
      await condition(() => needsReview, wait_ms + 1, { summary });
    }
  }
}

function describeClosing({ status, failing_since }: { status: string; failing_since: string | null }): string {
  if (status !== 'active') return `The circuit is closed, as the endpoint is ${status}`;
  return failing_since
    ? 'The circuit is closed'
    : 'The receiver is back: the circuit is closed, and held retries go out';
}
