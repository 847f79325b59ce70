import type { ErrorClass, Exchange, Outcome } from './outcome';
import { type DeliveryState, ended } from './delivery';
import { SECOND } from '../duration';
import type { Rules } from '../policy/policy';
import { delayAfter, isWithinWindow, jittered } from '../policy/schedule';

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

/** What one call leaves on its delivery's row, whatever happens next. */
export function afterCall(progress: Progress, { outcome, response, startedAt, durationMs }: Call, rules: Rules) {
  const errorClass = classify(outcome, rules);
  const throttled = errorClass === 'rate_limited';
  return {
    attempt_count: progress.attempt_count + (throttled ? 0 : 1),
    first_attempt_at: progress.first_attempt_at ?? startedAt,
    throttled_since: throttled ? (progress.throttled_since ?? startedAt) : null,
    retry_reason: outcome.kind === 'acknowledged' ? null : outcome.retryReason,
    response_status: response?.status ?? null,
    duration_ms: durationMs,
    error_class: errorClass,
    error_message: explain(outcome, errorClass),
  };
}

/** Ends the delivery, or says when to try again. `random` is from 0 up to 1. */
export function nextAfter(state: ReturnType<typeof afterCall>, call: Call, rules: Rules, random: number) {
  const { outcome } = call;
  const endedAt = call.startedAt + call.durationMs;
  if (outcome.kind === 'acknowledged') return ended('delivered', endedAt);
  if (state.error_class === 'gone') return ended('failed', endedAt);

  let waitMs: number | null;
  if (state.throttled_since !== null && rules.on_429) {
    const patient = endedAt - state.throttled_since < rules.on_429.give_up_after;
    waitMs = patient ? throttleWaitMs(outcome.retryAfterMs, rules.on_429) : null;
  } else {
    waitMs = delayAfter(state.attempt_count, rules);
    waitMs &&= jittered(waitMs, rules, random);
  }
  if (waitMs === null || !isWithinWindow(endedAt + waitMs - state.first_attempt_at, rules)) {
    return ended(rules.final_status, endedAt);
  }
  return { status: 'pending', next_attempt_at: endedAt + waitMs } as const;
}
