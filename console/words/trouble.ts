import type { Endpoint } from '../api/resources';
import { formatCount, spellDuration } from './quantities';

/** Why an endpoint is disabled, or how it is failing, in one sentence. */
export function troubleOf({ status, disabled_reason, disable_rules: rules, consecutive_failures, locked }: Endpoint) {
  if (status !== 'disabled') {
    return consecutive_failures === 1
      ? 'The last attempt failed.'
      : `The last ${formatCount(consecutive_failures)} attempts failed.`;
  }
  // The policy may have changed since, and no longer have the rule that was met.
  const spelled = (duration?: string | null) => (duration ? spellDuration(duration) : 'a long time');
  switch (disabled_reason) {
    case 'auto_no_success':
      return `Every attempt failed for ${spelled(rules.no_success_for)}.`;
    case 'auto_consecutive_failures':
      return `${rules.consecutive_failures ?? 'Too many'} attempts in a row failed.`;
    case 'auto_410_repeat':
      return 'The receiver answered 410 Gone, which asks for no more requests.';
    case 'auto_7_day_all_dead':
      return `Every delivery for ${spelled(rules.all_dead_within)} ended undelivered.`;
    default:
      return locked ? 'An admin disabled it.' : 'It was disabled by hand.';
  }
}
