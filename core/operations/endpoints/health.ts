import { currentTrouble, type Downtime, downtimeMsSince, startOfUptime } from '../../domain/downtime';
import type { Circuit } from '../../domain/endpoint/circuit';
import { readDowntime } from '../../store/queries/upkeep/downtime';
import { describeDuration, SECOND } from '../../domain/duration';
import type { Endpoint } from '../../domain/endpoint/endpoint';
import {
  describeDisabling,
  type DisabledReason,
  noSuccessDeadline,
  recentGone,
  ruleMet,
} from '../../domain/endpoint/health';
import { timeOfId } from '../../domain/ids';
import { formatTime } from '../../domain/time';
import { nextAlertToMail } from '../../store/queries/endpoints/alerts';
import { newestDelivery } from '../../store/queries/deliveries/delivery-log';
import type { QueueView } from '../../store/queries/endpoints/queues';
import type { Store } from '../../store/store';
import { inQueues, type QueueWork } from '../../dispatch/queue-work';

/** What the query `health` gives. */
export interface Health {
  status: Endpoint['status'];
  disabled_reason: DisabledReason | null;
  consecutive_failures: number;
  failing_since: string | null;
  recent_gone: number;
  circuit: 'closed' | 'open';
  /** The workflow hears when a streak starts or ends, not of each attempt. The API has the count of the moment. */
  as_of: string;
}

/** What the endpoint's workflow must do next. It goes into the history, so it holds nobody's own text. */
export interface Review {
  /** Null once the tenant is gone. */
  health: Health | null;
  /** The disabling rule that is met. */
  verdict: { rule: DisabledReason; epoch: number; summary: string } | null;
  /** Set while the circuit is open. */
  outage: { summary: string; probe_is_due: boolean } | null;
  mail_is_due: boolean;
  /** What the next mail is about. */
  mail_summary?: string;
  /** Until a rule, a probe or a mail needs the next review; null when only a signal can change anything. */
  wait_ms: number | null;
}

/** If the workflow has not reviewed again this long after it should have, it is signalled, or started anew. */
const REVIEW_GRACE_MS = 20 * SECOND;
/** While Hookline cannot send, the rules' deadlines move along with the clock. They are then looked at this often. */
const REVIEW_IN_TROUBLE_MS = 10 * SECOND;

const GONE: Review = { health: null, verdict: null, outage: null, mail_is_due: false, wait_ms: null };

function describeOutage({ queue }: QueueView, circuit: Circuit, now: number): string {
  const failures = `${queue.tally.consecutive_failures} failures in a row, the last with "${circuit.cause_summary}"`;
  const probes = circuit.probes > 0 ? ` Failed probes: ${circuit.probes}.` : '';
  return `The circuit has been open for ${describeDuration(now - circuit.since)}: ${failures}.${probes} Retries held: ${queue.held}.`;
}

/** Reads the endpoint's tally and circuit, and says what its workflow must do. */
export function reviewHealth(store: Store, endpointId: string): Promise<Review> {
  return inQueues(store, [endpointId], async (work) => {
    const view = work.views.get(endpointId);
    if (!view) return GONE;
    const { now } = work;
    const { queue, endpoint, policy } = view;
    const rules = policy.rules.disable;
    const isActive = endpoint.status === 'active';
    const [alert, downtime] = await Promise.all([nextAlertToMail(work.tx, endpointId), readDowntime(work.tx)]);
    if (isActive && now >= (queue.tally.dead_check_at ?? Infinity)) await checkAllDead(work, view, downtime);

    const { tally } = queue;
    const lostMs = downtimeMsSince(downtime, tally.failing_since ?? now, now);
    const rule = isActive ? ruleMet(tally, rules, now - lostMs) : null;
    const circuit = isActive && policy.rules.circuit_breaker ? queue.circuit : null;
    const deadline = Math.min((noSuccessDeadline(tally, rules) ?? Infinity) + lostMs, tally.dead_check_at ?? Infinity);
    const earliestAt = currentTrouble(downtime, now) ? now + REVIEW_IN_TROUBLE_MS : now;
    const ruleAt = rule ? now : isActive ? Math.max(earliestAt, deadline) : Infinity;
    const probeAt = circuit && queue.held > 0 ? circuit.next_probe_at : Infinity;
    const mailAt = alert?.mail_due_at ?? Infinity;
    const nextAt = Math.max(now, Math.min(ruleAt, probeAt, mailAt));
    queue.signal_at = nextAt === Infinity ? null : nextAt + REVIEW_GRACE_MS;
    return {
      health: {
        status: endpoint.status,
        disabled_reason: endpoint.disabled_reason,
        consecutive_failures: tally.consecutive_failures,
        failing_since: formatTime(tally.failing_since),
        recent_gone: recentGone(tally, rules, now).length,
        circuit: circuit ? 'open' : 'closed',
        as_of: formatTime(now),
      },
      verdict: rule && { rule, epoch: endpoint.epoch, summary: describeDisabling(rule, rules) },
      outage: circuit && { summary: describeOutage(view, circuit, now), probe_is_due: probeAt <= now },
      mail_is_due: mailAt <= now,
      ...(alert && { mail_summary: alert.message }),
      wait_ms: nextAt === Infinity ? null : nextAt - now,
    };
  });
}

async function checkAllDead(
  work: QueueWork,
  { queue, endpoint, policy }: QueueView,
  downtime: Downtime,
): Promise<void> {
  const window = policy.rules.disable.all_dead_within;
  queue.tally = { ...queue.tally, dead_check_at: null };
  if (window === null) return;
  const windowStart = startOfUptime(downtime, window, work.now);
  const since = Math.max(windowStart, endpoint.status_changed_at);
  const [undelivered, pending] = await Promise.all([
    newestDelivery(work.tx, endpoint.id, 'undelivered', since),
    newestDelivery(work.tx, endpoint.id, 'pending', since),
  ]);
  // A script's failure says nothing of the receiver. The next delivery that ends undelivered brings another check.
  if (!undelivered || undelivered.error_class === 'transform') return;
  const dead = timeOfId(undelivered.id);
  const alive = Math.max(pending ? timeOfId(pending.id) : 0, queue.newest_delivered_at ?? 0);
  if (alive < since) queue.tally.met ??= 'auto_7_day_all_dead';
  // The rule can yet be met with no further call: when that delivery leaves the window before the dead one does.
  else if (alive < dead) queue.tally.dead_check_at = work.now + (alive - windowStart) + 1;
}
