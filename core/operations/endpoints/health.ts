import { SECOND } from '../../domain/duration';
import type { Endpoint } from '../../domain/endpoint/endpoint';
import {
  describeDisabling,
  type DisabledReason,
  noSuccessDeadline,
  recentGone,
  ruleMet,
} from '../../domain/endpoint/health';
import { formatTime } from '../../domain/time';
import { nextAlertToMail } from '../../store/queries/endpoints/alerts';
import { newestMadeAt } from '../../store/queries/deliveries/delivery-log';
import type { QueueView } from '../../store/queries/endpoints/queues';
import type { Store } from '../../store/store';
import { inQueues, type QueueWork } from '../../dispatch/queue-work';

/** What the query `health` answers. */
export interface Health {
  status: Endpoint['status'];
  disabled_reason: DisabledReason | null;
  consecutive_failures: number;
  failing_since: string | null;
  recent_gone: number;
  /** The workflow hears when a streak starts or ends, not of each attempt. The API has the count of the moment. */
  as_of: string;
}

export interface Review {
  /** Null once the tenant is gone. */
  health: Health | null;
  verdict: { rule: DisabledReason; epoch: number; story: string } | null;
  mail_is_due: boolean;
  /** What the next mail is about, for the history. It names a rule, and holds nobody's own text. */
  mail_story?: string;
  /** Until a rule or a mail needs the next review; null when only news can change anything. */
  wait_ms: number | null;
}

/** If the workflow has not reviewed again this long after it should have, the relay signals it, or starts it anew. */
const REVIEW_GRACE_MS = 20 * SECOND;

/** Reads the endpoint's news, and says what its workflow must do. */
export function reviewHealth(store: Store, endpointId: string): Promise<Review> {
  return inQueues(store, [endpointId], async (work) => {
    const view = work.views.get(endpointId);
    if (!view) return { health: null, verdict: null, mail_is_due: false, wait_ms: null };
    const { now } = work;
    const { queue, endpoint } = view;
    const rules = view.policy.rules.disable;
    const isActive = endpoint.status === 'active';
    if (isActive && now >= (queue.tally.dead_check_at ?? Infinity)) await checkAllDead(work, view);

    const rule = isActive ? ruleMet(queue.tally, rules, now) : null;
    const alert = await nextAlertToMail(work.tx, endpointId);
    const mailAt = alert?.mail_due_at ?? Infinity;
    const deadlines = isActive ? [noSuccessDeadline(queue.tally, rules), queue.tally.dead_check_at] : [];
    const nextAt = Math.max(now, Math.min(rule ? now : mailAt, ...deadlines.map((at) => at ?? Infinity)));
    queue.news_at = nextAt === Infinity ? null : nextAt + REVIEW_GRACE_MS;
    return {
      health: {
        status: endpoint.status,
        disabled_reason: endpoint.disabled_reason,
        consecutive_failures: queue.tally.consecutive_failures,
        failing_since: formatTime(queue.tally.failing_since),
        recent_gone: recentGone(queue.tally, rules, now).length,
        as_of: formatTime(now),
      },
      verdict: rule && { rule, epoch: endpoint.epoch, story: describeDisabling(rule, rules) },
      mail_is_due: mailAt <= now,
      ...(alert && { mail_story: alert.message }),
      wait_ms: nextAt === Infinity ? null : nextAt - now,
    };
  });
}

async function checkAllDead(work: QueueWork, { queue, endpoint, policy }: QueueView): Promise<void> {
  const window = policy.rules.disable.all_dead_within;
  queue.tally = { ...queue.tally, dead_check_at: null };
  if (window === null) return;
  const since = Math.max(work.now - window, endpoint.status_changed_at);
  const [dead, pending] = await Promise.all([
    newestMadeAt(work.tx, endpoint.id, 'undelivered', since),
    newestMadeAt(work.tx, endpoint.id, 'pending', since),
  ]);
  if (dead === null) return;
  const alive = Math.max(pending ?? 0, queue.newest_delivered_at ?? 0);
  if (alive < since) queue.tally.met ??= 'auto_7_day_all_dead';
  // The rule can yet be met with no further news: when that delivery leaves the window before the dead one does.
  else if (alive < dead) queue.tally.dead_check_at = alive + window + 1;
}
