import type { Endpoint } from './endpoint';
import { LONGEST_HOLD_MS } from './gates';
import { inFlight, type Lane, limitReached, releaseOutlook, turnClassOf } from './lane';
import type { Rules } from './policy';
import { nextCallAt } from './rate-window';

type Turn = Pick<Lane, 'turn_class' | 'turn_at' | 'wake_at'>;

const STARVED_WAIT_MS = 250;

const outOfLine = (wake_at: number | null = null): Turn => ({ turn_class: null, turn_at: null, wake_at });

/**
 * When the dispatcher should next look at a lane. One that waits for a call of its own to end needs neither a place
 * in line nor a time: recording that call asks again. A lane is `starved` when the process had no room for its call.
 */
export function turnOf(lane: Lane, endpoint: Endpoint, rules: Rules, starved: boolean, now: number): Turn {
  if (lane.queued === 0) return outOfLine();
  if (endpoint.status === 'active') {
    const outlook = releaseOutlook(lane, endpoint, rules, now);
    const limit = limitReached(lane, endpoint, outlook, now);
    if (limit === 'rate_limit') {
      const callAt = nextCallAt(lane.rate_window, endpoint.settings.rate_limit!, now + outlook.leadMs);
      return outOfLine(callAt && callAt - outlook.leadMs);
    }
    if (limit) return outOfLine();
    if (starved) return outOfLine(inFlight(lane) === 0 ? now + STARVED_WAIT_MS : null);
  } else if (endpoint.status !== 'deleted' && rules.while_inactive === 'hold') {
    return outOfLine(Math.max(lane.wake_at ?? 0, endpoint.status_changed_at + LONGEST_HOLD_MS));
  }
  return { turn_class: turnClassOf(lane, endpoint, rules, now), turn_at: lane.turn_at ?? now, wake_at: null };
}
