import { LONGEST_HOLD_MS } from '../domain/delivery/gates';
import { DAY } from '../domain/duration';
import { isPulled } from '../domain/endpoint/pull';
import { classOf, type DispatchGroup, type EndpointQueue, limitReached } from '../domain/endpoint/queue';
import { nextCallAt } from '../domain/endpoint/rate-window';
import type { QueueView } from '../store/queries/endpoints/queues';
import { stagesToMove } from './retry-waits';

/** Also the group for work that makes no call, since it never waits for Temporal or for a slow endpoint. */
const QUICKEST_GROUP = 'direct:healthy';

export const needsWorkflow = ({ policy }: QueueView) => policy.rules.first_attempt === 'workflow';

/**
 * When the dispatcher should next look at a queue: in its turn within a group, or at a time. A queue that waits for
 * one of its own calls to end needs neither, since the commit that records that call asks again.
 */
export function nextTurnOf(
  view: QueueView,
  now: number,
): Pick<EndpointQueue, 'dispatch_group' | 'turn_at' | 'wake_at'> {
  const { queue, endpoint, policy } = view;
  const inGroup = (group: DispatchGroup) => ({ dispatch_group: group, turn_at: queue.turn_at ?? now, wake_at: null });
  const at = (wake_at: number | null) => ({ dispatch_group: null, turn_at: null, wake_at });

  if (stagesToMove(view).length > 0) return inGroup(QUICKEST_GROUP);
  if (queue.queued === 0) return at(null);
  if (endpoint.status !== 'active') {
    if (endpoint.status === 'deleted' || policy.rules.while_inactive === 'fail') return inGroup(QUICKEST_GROUP);
    return at(Math.max(queue.wake_at ?? 0, endpoint.status_changed_at + LONGEST_HOLD_MS));
  }
  const limit = limitReached(queue, endpoint, now);
  if (limit === null && !isPulled(endpoint)) return inGroup(`${policy.rules.first_attempt}:${classOf(queue, now)}`);
  // The dispatcher looks at it once a day at least, for rows that nobody fetches.
  if (limit === null) return { ...inGroup('pull'), wake_at: Math.min(queue.wake_at ?? Infinity, now + DAY) };
  if (limit === 'rate_limit') return at(nextCallAt(queue.rate_window, endpoint.settings.rate_limit!, now));
  return at(limit === queue.hold?.reason ? queue.hold.until : null);
}
