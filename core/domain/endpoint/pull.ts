// A pulled endpoint is never called. Its consumers poll for its deliveries, and acknowledge them afterwards.
import type { Outcome } from '../delivery/outcome';
import { DAY, describeDuration } from '../duration';
import type { Policy, Rules } from '../policy/policy';
import { DEFAULT_MAX_IN_FLIGHT } from './endpoint';
import type { Receiver } from './receiver';

export const isPulled = ({ receiver }: { receiver: Receiver }) => receiver.pull !== undefined;

export const POLL_TOKEN_PREFIX = 'hlpoll_';

/** For a pulled endpoint it counts unacknowledged messages, and has room for several consumers' pages. */
export const defaultMaxInFlightOf = (endpoint: { receiver: Receiver }) =>
  isPulled(endpoint) ? 512 : DEFAULT_MAX_IN_FLIGHT;

/** A delivery that nobody fetches fails after this long, so that an abandoned endpoint cannot fill the store. */
export const LONGEST_UNFETCHED_MS = 30 * DAY;

export const NOT_FETCHED = {
  error_class: 'not_fetched',
  error_message: `No consumer fetched it within ${LONGEST_UNFETCHED_MS / DAY} days.`,
} as const;

export function unacknowledged(withinMs: number): Outcome {
  const message = `A consumer fetched it, and did not acknowledge it within ${describeDuration(withinMs)}.`;
  return { kind: 'failed', errorClass: 'unacknowledged', message, retryReason: 'timeout', retryAfterMs: null };
}

/** These rules spare the sender its calls to a dead receiver. On a pulled endpoint they could only lose deliveries. */
const PULL_OVERRIDES = {
  first_attempt: 'direct',
  circuit_breaker: null,
  disable: { no_success_for: null, consecutive_failures: null, gone: null, all_dead_within: null },
} as const;

/** A policy as it applies to this endpoint. A pulled one has no workflows for its deliveries, no circuit and no disabling rules. */
export function asAppliedTo<Named extends { policy: Policy; rules: Rules }>(
  endpoint: { receiver: Receiver },
  named: Named,
): Named {
  if (!isPulled(endpoint)) return named;
  return { ...named, policy: { ...named.policy, ...PULL_OVERRIDES }, rules: { ...named.rules, ...PULL_OVERRIDES } };
}
