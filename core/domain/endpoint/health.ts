import type { ErrorClass } from '../delivery/outcome';
import { describeDuration } from '../duration';
import type { Rules } from '../policy/policy';

export const DISABLED_REASONS = [
  'auto_no_success',
  'auto_consecutive_failures',
  'auto_410_repeat',
  'auto_7_day_all_dead',
  'manual',
] as const;
export type DisabledReason = (typeof DISABLED_REASONS)[number];

type DisableRules = Rules['disable'];

/** What the disabling rules need to know of an endpoint's calls since it was last resumed. */
export interface Tally {
  consecutive_failures: number;
  failing_since: number | null;
  /** The times of the 410s that may still count. */
  gone_at: number[];
  /** A counting rule that was met. It stays met, whatever answers come before the endpoint is disabled. */
  met: DisabledReason | null;
  /** When to ask whether every recent delivery has ended undelivered. */
  dead_check_at: number | null;
  /** The latest failure, in words. */
  last_failure?: string | null;
  /** What disabled the endpoint, worded at the time, so that a later change of policy does not alter it. */
  disabled_cause?: string;
}

export const CLEAN_TALLY: Tally = Object.freeze({
  consecutive_failures: 0,
  failing_since: null,
  gone_at: [],
  met: null,
  dead_check_at: null,
});

export interface CountedCall {
  errorClass: ErrorClass | null;
  errorMessage: string | null;
  responseStatus: number | null;
  at: number;
}

export function recentGone(tally: Tally, rules: DisableRules, now: number): number[] {
  return tally.gone_at.filter((at) => rules.gone && now - at <= rules.gone.within);
}

/** Returns the same object when the call changes nothing. */
export function tallyCall(tally: Tally, call: CountedCall, rules: DisableRules): Tally {
  const { errorClass, errorMessage, responseStatus, at } = call;
  if (errorClass === 'rate_limited') return tally;
  if (errorClass === null) {
    return tally.consecutive_failures === 0 ? tally : { ...tally, consecutive_failures: 0, failing_since: null };
  }
  const failures = tally.consecutive_failures + 1;
  const gone = responseStatus === 410 ? rules.gone : null;
  const goneAt = gone ? [...recentGone(tally, rules, at), at].slice(-gone.count) : tally.gone_at;
  let { met } = tally;
  if (gone && goneAt.length >= gone.count) met ??= 'auto_410_repeat';
  if (failures >= (rules.consecutive_failures ?? Infinity)) met ??= 'auto_consecutive_failures';
  return {
    ...tally,
    consecutive_failures: failures,
    failing_since: tally.failing_since ?? at,
    gone_at: goneAt,
    met,
    last_failure: errorMessage,
  };
}

/** An hour, of seven days: long enough for a delivery that would clear the endpoint to be made. */
const DEAD_CHECK_SHARE = 1 / 168;

export function tallyUndelivered(tally: Tally, rules: DisableRules, now: number): Tally {
  if (rules.all_dead_within === null) return tally;
  const checkAt = now + Math.ceil(rules.all_dead_within * DEAD_CHECK_SHARE);
  return checkAt < (tally.dead_check_at ?? Infinity) ? { ...tally, dead_check_at: checkAt } : tally;
}

/** When the failure streak will have lasted too long. */
export function noSuccessDeadline({ failing_since }: Tally, { no_success_for }: DisableRules): number | null {
  return failing_since === null || no_success_for === null ? null : failing_since + no_success_for;
}

/** The rule that the tally alone shows to be met. */
export function ruleMet(tally: Tally, rules: DisableRules, now: number): DisabledReason | null {
  return tally.met ?? (now >= (noSuccessDeadline(tally, rules) ?? Infinity) ? 'auto_no_success' : null);
}

export function describeDisabling(reason: DisabledReason, rules: DisableRules): string {
  const span = (ms: number | null | undefined) => (ms ? describeDuration(ms) : 'the time that its policy allows');
  switch (reason) {
    case 'auto_no_success':
      return `no attempt has succeeded for ${span(rules.no_success_for)}`;
    case 'auto_consecutive_failures':
      return rules.consecutive_failures === 1
        ? 'an attempt has failed'
        : `${rules.consecutive_failures ?? 'too many'} attempts in a row have failed`;
    case 'auto_410_repeat':
      return rules.gone && rules.gone.count > 1
        ? `it answered 410 Gone ${rules.gone.count} times within ${span(rules.gone.within)}`
        : 'it answered 410 Gone';
    case 'auto_7_day_all_dead':
      return `every delivery made for it in ${span(rules.all_dead_within)} has ended undelivered`;
    case 'manual':
      return 'it was switched off by hand';
  }
}

/** What has just disabled an endpoint, in sentences: the rule that was met, and how its last call failed. */
export function describeDisabledCause(reason: DisabledReason, rules: DisableRules, tally: Tally): string {
  const rule = describeDisabling(reason, rules).replace(/^it answered/, 'the receiver answered');
  const failure = reason !== 'manual' && reason !== 'auto_410_repeat' && tally.last_failure;
  return `${rule[0]!.toUpperCase()}${rule.slice(1)}.${failure ? ` The last failure: ${failure}` : ''}`;
}

const UNKNOWN_RULES = { no_success_for: null, consecutive_failures: null, gone: null, all_dead_within: null };

/** What disabled an endpoint. For one that 0.1.0 disabled, the rule is known but not its numbers. */
export const disabledCauseOf = (reason: DisabledReason, tally: Tally) =>
  tally.disabled_cause ?? describeDisabledCause(reason, UNKNOWN_RULES, tally);
