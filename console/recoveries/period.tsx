import { useState } from 'react';
import type { Endpoint } from '../api/resources';
import { SelectField, TextField } from '../ui/fields';
import { editableTime } from '../ui/local-time';
import { durationMs, spellPeriod } from '../words/quantities';

const SPANS = ['1h', '24h', '7d', '30d'];

/** A delivery is older than its first failure, so the span that is suggested reaches back this much further. */
const MARGIN_MS = durationMs('15m');

/** The stretch of time to recover. It starts as the shortest span that covers the endpoint's present trouble. */
export function usePeriod({ status, status_changed_at, health }: Endpoint) {
  const [openedAt] = useState(Date.now);
  const before = (span: string) => new Date(openedAt - durationMs(span)).toISOString();

  const [choice, setChoice] = useState(() => {
    const troubleBegan = health.failing_since ?? (status === 'active' ? null : status_changed_at);
    const troubleMs = troubleBegan && openedAt - Date.parse(troubleBegan) + MARGIN_MS;
    const span = troubleMs ? (SPANS.find((candidate) => durationMs(candidate) >= troubleMs) ?? '30d') : '24h';
    return { span, since: editableTime(before(span)), until: '' };
  });

  const iso = (local: string) => (local ? new Date(local).toISOString() : undefined);
  const since = choice.span ? before(choice.span) : iso(choice.since);
  return {
    choice,
    change: (changes: Partial<typeof choice>) => setChoice({ ...choice, ...changes }),
    /** Null while the start is blank. */
    bounds: since ? { since, until: choice.span ? undefined : iso(choice.until) } : null,
  };
}

export function PeriodFields({ period: { choice, change } }: { period: ReturnType<typeof usePeriod> }) {
  const bound = (name: 'since' | 'until', label: string) => (
    <TextField
      name={name}
      label={label}
      type="datetime-local"
      max="9999-12-31T23:59"
      value={choice[name]}
      onChange={(event) => change({ [name]: event.target.value })}
    />
  );
  return (
    <>
      <SelectField
        name="span"
        label="Events from"
        value={choice.span}
        onChange={(event) => change({ span: event.target.value })}
      >
        {SPANS.map((span) => (
          <option key={span} value={span}>
            The last {spellPeriod(span)}
          </option>
        ))}
        <option value="">A time that I choose</option>
      </SelectField>
      {!choice.span && (
        <div className="field-row">
          {bound('since', 'Start')}
          {bound('until', 'End (blank for now)')}
        </div>
      )}
    </>
  );
}
