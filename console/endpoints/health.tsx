import type { Endpoint } from '../api/resources';
import { Meter } from '../ui/meter';
import { Card } from '../ui/page';
import { useNow } from '../ui/time';
import { isPolling } from '../words/polling';
import { counted, durationMs, formatCount, formatSpan, spellDuration } from '../words/quantities';

/** How near the endpoint is to each rule that would disable it. */
export function Health({ endpoint }: { endpoint: Endpoint }) {
  const gauges = gaugesOf(endpoint, useNow());
  const { all_dead_within } = endpoint.disable_rules;
  return (
    <Card title="Health">
      <div className="stack tight">
        <p className="muted">
          {gauges.length > 0 && 'Reaching any of these limits disables it.'}
          {gauges.length === 0 &&
            !all_dead_within &&
            (isPolling(endpoint) ? 'No rule disables a polling endpoint.' : 'Its policy never disables it.')}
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

function gaugesOf({ disable_rules: rules, health, consecutive_failures, destination }: Endpoint, now: number) {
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
  if (rules.gone && !destination) {
    gauges.push({
      label: `${health.recent_gone} of ${counted(rules.gone.count, 'response')} of 410 Gone in ${spellDuration(rules.gone.within)}`,
      share: health.recent_gone / rules.gone.count,
    });
  }
  return gauges;
}
