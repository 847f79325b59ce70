import type { ErrorClass, Exchange, Outcome } from './outcome';
import { type DeliveryState, ended } from './delivery';
import { SECOND } from '../duration';
import type { Rules } from '../policy/policy';
import { delayAfter, isWithinWindow, jittered, lastAttemptOf } from '../policy/schedule';

/** What an outcome means under a policy: null when it acknowledges the delivery. */
export function classify(outcome: Outcome, rules: Rules): ErrorClass | null {
  if (outcome.kind === 'acknowledged') return null;
  if (outcome.kind === 'throttled' && rules.on_429) return 'rate_limited';
  if (outcome.kind === 'gone' && rules.on_410 === 'stop') return 'gone';
  return outcome.errorClass;
}

/** The cause of a failed attempt, in words. */
export function explain(outcome: Outcome, errorClass: ErrorClass | null): string | null {
  if (outcome.kind === 'acknowledged') return null;
  if (errorClass === 'rate_limited') return `${outcome.message} It asks for fewer requests. This uses no attempt.`;
  if (errorClass === 'gone') return `${outcome.message} The endpoint is gone, so the delivery is not retried.`;
  return outcome.message;
}

/** The wait that a receiver asks for, within the policy's bounds. */
export function throttleWaitMs(askedMs: number | null, rule: NonNullable<Rules['on_429']>): number {
  return Math.ceil(Math.max(SECOND, Math.min(rule.max_wait, askedMs ?? rule.default_wait)));
}

type Progress = Pick<DeliveryState, 'attempt_count' | 'first_attempt_at' | 'throttled_since'>;
type Call = Pick<Exchange, 'outcome' | 'response' | 'startedAt' | 'durationMs'>;

/** What one call leaves on its delivery's row, whatever happens next. A probe uses no attempt. */
export function afterCall(progress: Progress, call: Call, rules: Rules, isProbe = false) {
  const { outcome, response, startedAt, durationMs } = call;
  const errorClass = classify(outcome, rules);
  const isThrottled = errorClass === 'rate_limited';
  return {
    attempt_count: progress.attempt_count + (isThrottled || isProbe ? 0 : 1),
    first_attempt_at: progress.first_attempt_at ?? startedAt,
    last_attempt_at: startedAt + durationMs,
    throttled_since: isThrottled ? (progress.throttled_since ?? startedAt) : null,
    retry_reason: outcome.kind === 'acknowledged' ? null : outcome.retryReason,
    response_status: response?.status ?? null,
    duration_ms: durationMs,
    error_class: errorClass,
    error_message: explain(outcome, errorClass),
  };
}

type AfterCall = ReturnType<typeof afterCall>;

/** How a call ends its delivery, whatever the schedule says; null if it does not. */
export function endAfter({ error_class, last_attempt_at }: AfterCall) {
  if (error_class === null) return ended('delivered', last_attempt_at);
  return error_class === 'gone' ? ended('failed', last_attempt_at) : null;
}

/** The wait for the next attempt; null when there is none. */
function waitAfter(state: AfterCall, askedMs: number | null, rules: Rules, random: number): number | null {
  const { on_429 } = rules;
  if (on_429 && state.throttled_since !== null) {
    return state.last_attempt_at - state.throttled_since < on_429.give_up_after
      ? throttleWaitMs(askedMs, on_429)
      : null;
  }
  const delayMs = delayAfter(state.attempt_count, rules);
  if (delayMs === null) return null;
  const heededMs = on_429 && rules.retry_after_on_503 && askedMs !== null ? Math.min(askedMs, on_429.max_wait) : 0;
  return Math.ceil(Math.max(jittered(delayMs, rules, random), heededMs));
}

/**
 * Ends the delivery, or says when to try again. `random` is from 0 up to 1. `downtimeMs` is how long Hookline could not
 * send since the first attempt, which does not count toward the retry window.
 */
export function nextAfter(state: AfterCall, { outcome }: Call, rules: Rules, random: number, downtimeMs = 0) {
  const end = endAfter(state);
  if (end || outcome.kind === 'acknowledged') return end!;
  const { first_attempt_at, last_attempt_at } = state;
  const waitMs = waitAfter(state, outcome.retryAfterMs, rules, random);
  if (waitMs === null || !isWithinWindow(last_attempt_at + waitMs - first_attempt_at - downtimeMs, rules)) {
    return ended(rules.final_status, last_attempt_at);
  }
  return { status: 'pending', next_attempt_at: last_attempt_at + waitMs } as const;
}

/** How many attempts a pending delivery has left and when the last would be made, if each one failed at once. */
export function remainingScheduleOf({ attempt_count, first_attempt_at, next_attempt_at }: DeliveryState, rules: Rules) {
  const firstAt = first_attempt_at ?? next_attempt_at!;
  const last = lastAttemptOf(rules, { number: attempt_count + 1, after_ms: next_attempt_at! - firstAt });
  return { attempts: last.number - attempt_count, endsAt: firstAt + last.after_ms };
}

export const scheduleEndOf = (delivery: DeliveryState, rules: Rules) => remainingScheduleOf(delivery, rules).endsAt;
