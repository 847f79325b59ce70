import type { GateErrorClass } from './outcome';
import type { Delivery } from './delivery';
import { DAY } from '../duration';
import { type Endpoint, isLive } from '../endpoint/endpoint';
import type { Rules } from '../policy/policy';
import { allows } from '../event/scopes';

export const LONGEST_HOLD_MS = 7 * DAY;

export type Gate =
  | { kind: 'open' }
  | { kind: 'hold'; until: number }
  | { kind: 'fail'; error_class: GateErrorClass; error_message: string };

const fail = (error_class: GateErrorClass, error_message: string): Gate => ({
  kind: 'fail',
  error_class,
  error_message,
});

/** The checks before every attempt, but for the address guard, which needs the network. */
export function gateFor(delivery: Delivery, endpoint: Endpoint, rules: Rules, now: number): Gate {
  const { status, owner } = endpoint;
  if (status !== 'active') {
    if (status === 'deleted' || rules.while_inactive === 'fail') {
      return fail('endpoint_disabled', `The endpoint was ${status} when the attempt came up.`);
    }
    const until = Math.max(delivery.next_attempt_at ?? now, endpoint.status_changed_at) + LONGEST_HOLD_MS;
    return now < until
      ? { kind: 'hold', until }
      : fail('endpoint_disabled', `The endpoint stayed ${status} for 7 days.`);
  }
  if (owner && !isLive(owner, now)) {
    return fail('api_key_inactive', 'The API key that owns the endpoint was revoked or has expired.');
  }
  if (owner && !allows(owner.scopes, delivery.event_type)) {
    return fail('api_key_scope_insufficient', "The API key that owns the endpoint no longer has the event's scope.");
  }
  if (delivery.contains_pii && !endpoint.settings.pii_enabled) {
    return fail('pii_capability_blocked', 'The event carries personal data, and the endpoint is not enabled for it.');
  }
  return { kind: 'open' };
}
