import { useEffect, useState, type ChangeEvent } from 'react';
import type { BodyOf } from '../api/resources';
import { Options, Section, SelectField, TextField } from '../forms/fields';
import { parseList } from '../forms/form-values';
import { instantOf } from '../ui/local-time';
import { durationMs, spellPeriod } from '../words/quantities';

export type RecoveryRequest = BodyOf<'/v1/recoveries', 'post'>;

export const SELECTIONS = {
  missed: 'Events that were missed',
  all: 'All events, also those that arrived',
  never_sent: 'Matching events that were never sent',
};

const SPANS = {
  all: 'As far back as they are kept',
  ...Object.fromEntries(['1h', '24h', '7d', '30d'].map((span) => [span, `The last ${spellPeriod(span)}`])),
  chosen: 'A time that I choose',
};

export const THE_BEGINNING = new Date(0).toISOString();

/** The period starts as all that is kept, which is the only one that is sure to reach the oldest missed event. */
const INITIAL = { select: 'missed', span: 'all', since: '', until: '', event_types: '', tag: '' };

const TYPING_PAUSE_MS = 300;

function requestOf(choice: typeof INITIAL, openedAt: number): RecoveryRequest | null {
  const { span, since, until } = choice;
  if (span === 'chosen' && !since) return null;
  const period =
    span === 'chosen'
      ? { since: instantOf(since, 'start'), until: until ? instantOf(until, 'end') : undefined }
      : { since: span === 'all' ? THE_BEGINNING : new Date(openedAt - durationMs(span)).toISOString() };
  const types = parseList(choice.event_types);
  return {
    ...period,
    select: choice.select as RecoveryRequest['select'],
    event_types: types.length > 0 ? types : undefined,
    tag: choice.tag.trim() || undefined,
  };
}

/** Which events to recover. `request` is null while the user is typing, or has left the start blank. */
export function useRecoveryChoice() {
  const [openedAt] = useState(Date.now);
  const [choice, setChoice] = useState(INITIAL);
  const [settled, setSettled] = useState(choice);
  useEffect(() => {
    const timer = setTimeout(setSettled, TYPING_PAUSE_MS, choice);
    return () => clearTimeout(timer);
  }, [choice]);

  return {
    request: settled === choice ? requestOf(choice, openedAt) : null,
    hasOwnPeriod: choice.span === 'chosen',
    bind: (name: keyof typeof INITIAL) => ({
      name,
      value: choice[name],
      onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
        setChoice({ ...choice, [name]: target.value }),
    }),
  };
}

export function ChoiceFields({ choice: { bind, hasOwnPeriod } }: { choice: ReturnType<typeof useRecoveryChoice> }) {
  const time = { type: 'datetime-local', max: '9999-12-31T23:59' };
  return (
    <>
      <SelectField label="Send" {...bind('select')}>
        <Options labels={SELECTIONS} />
      </SelectField>
      <SelectField label="Events from" {...bind('span')}>
        <Options labels={SPANS} />
      </SelectField>
      {hasOwnPeriod && (
        <div className="field-row">
          <TextField label="Start" {...time} {...bind('since')} />
          <TextField label="End (blank for now)" {...time} {...bind('until')} />
        </div>
      )}
      <Section title="Only some events" summary="By type or tag">
        <TextField label="Event types" hint="Such as invoice.*, parted by commas." {...bind('event_types')} />
        <TextField label="Tag" {...bind('tag')} />
      </Section>
    </>
  );
}
