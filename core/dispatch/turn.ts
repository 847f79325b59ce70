import type { Endpoint } from '../domain/endpoint/endpoint';
import { LONGEST_HOLD_MS } from '../domain/delivery/gates';
import { inFlight, type EndpointQueue, limitReached, releaseOutlook, turnClassOf } from '../domain/endpoint/queue';
import type { Rules } from '../domain/policy/policy';
import { nextCallAt } from '../domain/endpoint/rate-window';

type Turn = Pick<EndpointQueue, 'turn_class' | 'turn_at' | 'wake_at'>;

const STARVED_WAIT_MS = 250;

const outOfLine = (wake_at: number | null = null): Turn => ({ turn_class: null, turn_at: null, wake_at });

/**
 * When the dispatcher should next look at a queue. One that waits for a call of its own to end needs neither a place
 * in line nor a time: recording that call asks again. A queue is `starved` when the process had no room for its call.
 */
export function turnOf(queue: EndpointQueue, endpoint: Endpoint, rules: Rules, starved: boolean, now: number): Turn {
  if (queue.queued === 0) return outOfLine();
  if (endpoint.status === 'active') {
    const outlook = releaseOutlook(queue, endpoint, rules, now);
    const limit = limitReached(queue, endpoint, outlook, now);
    if (limit === 'rate_limit') {
      const callAt = nextCallAt(queue.rate_window, endpoint.settings.rate_limit!, now + outlook.leadMs);
      return outOfLine(callAt && callAt - outlook.leadMs);
    }
    if (limit) return outOfLine();
    if (starved) return outOfLine(inFlight(queue) === 0 ? now + STARVED_WAIT_MS : null);
  } else if (endpoint.status !== 'deleted' && rules.while_inactive === 'hold') {
    return outOfLine(Math.max(queue.wake_at ?? 0, endpoint.status_changed_at + LONGEST_HOLD_MS));
  }
  return { turn_class: turnClassOf(queue, endpoint, rules, now), turn_at: queue.turn_at ?? now, wake_at: null };
}
