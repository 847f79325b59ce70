import type { Endpoint } from '../api/resources';
import { Meter } from '../ui/meter';
import { Card } from '../ui/page';
import { useNow } from '../ui/time';
import { counted, durationMs, formatCount, formatSpan, spellDuration } from '../words/quantities';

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

/** How near the endpoint is to each rule that would disable it. */
export function Health({ endpoint }: { endpoint: Endpoint }) {
  const gauges = gaugesOf(endpoint, useNow());
  const { all_dead_within } = endpoint.disable_rules;
  return (
    <Card title="Health">
      <div className="stack tight">
        <p className="muted">
          {gauges.length > 0 && 'Reaching any of these limits disables it.'}
          {gauges.length === 0 && !all_dead_within && 'Its policy never disables it.'}
        </p>
        {gauges.map(({ label, share }, index) => (
          <div key={index} className="gauge">
            {label}
            <Meter label={label} share={share} tone={share >= 0.75 ? 'danger' : 'warning'} />
          </div>
        ))}
        {all_dead_within && (
          <p className="muted">
            It is {gauges.length > 0 && 'also '}disabled if every delivery in {spellDuration(all_dead_within)} ends
            undelivered.
          </p>
        )}
      </div>
    </Card>
  );
}

function gaugesOf({ disable_rules: rules, health, consecutive_failures }: Endpoint, now: number) {
  const gauges: { label: string; share: number }[] = [];
  if (rules.consecutive_failures) {
    gauges.push({
      label: `${formatCount(consecutive_failures)} of ${counted(rules.consecutive_failures, 'failure')} in a row`,
      share: consecutive_failures / rules.consecutive_failures,
    });
  }
  if (rules.no_success_for) {
    const failingMs = health.failing_since ? Math.max(1000, now - Date.parse(health.failing_since)) : 0;
    gauges.push({
      label: `${failingMs ? formatSpan(failingMs, 1) : 0} of ${spellDuration(rules.no_success_for)} failing with no success`,
      share: failingMs / durationMs(rules.no_success_for),
    });
  }
  if (rules.gone) {
    gauges.push({
      label: `${health.recent_gone} of ${counted(rules.gone.count, 'answer')} of 410 Gone in ${spellDuration(rules.gone.within)}`,
      share: health.recent_gone / rules.gone.count,
    });
  }
  return gauges;
}
