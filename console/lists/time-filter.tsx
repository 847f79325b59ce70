import { useState } from 'react';
import { Icon } from '../ui/icon';
import { type Edge, editableTime, instantOf } from '../ui/local-time';
import type { Bound } from './filters';

/** The period of a list as the API takes it. An address may also hold a local date, or a local date and time. */
export function periodOf({ since, until }: { since?: string; until?: string }) {
  return { since: since && instantOf(since, 'start'), until: until && instantOf(until, 'end') };
}

/** Two bounds of time, behind a button until one is wanted. */
export function TimeFilter({ since, until }: { since: Bound; until: Bound }) {
  const [opened, setOpened] = useState(false);
  if (!opened && !since.value && !until.value) {
    return (
      <button type="button" className="button" onClick={() => setOpened(true)}>
        <Icon name="clock" /> Any time
      </button>
    );
  }
  return (
    // Once it has been used it stays open, so that clearing a bound does not take the field away.
    <div className="time-filter" onFocus={() => setOpened(true)}>
      <TimeBound label="From" edge="start" autoFocus={opened} {...since} />
      <TimeBound label="To" edge="end" {...until} />
    </div>
  );
}

interface Parts {
  day: string;
  /** Blank for the whole day. */
  minute: string;
}

const textOf = ({ day, minute }: Parts) => (day && minute ? `${day}T${minute}` : day);

function partsOf(value: string, edge: Edge): Parts {
  const instant = instantOf(value, edge);
  const [day = '', minute = ''] = editableTime(instant).split('T');
  return { day, minute: instant === instantOf(day, edge) ? '' : minute };
}

/** A day and, optionally, a time. While either is half typed, the filter stays as it was. */
function TimeBound({
  label,
  edge,
  autoFocus,
  value,
  onChange,
}: Bound & { label: string; edge: Edge; autoFocus?: boolean }) {
  const [draft, setDraft] = useState<Parts | null>(null);
  const parts = draft ?? partsOf(value, edge);

  function edit(part: keyof Parts, input: HTMLInputElement) {
    const next = { ...parts, [part]: input.value };
    if (part === 'minute' && next.minute && !next.day) next.day = partsOf(new Date().toISOString(), edge).day;
    setDraft(next);
    if (input.validity.valid) onChange(instantOf(textOf(next), edge));
  }

  const wiring = (part: keyof Parts) => ({
    value: parts[part],
    className: parts[part] ? 'chosen' : '',
    onChange: ({ target }: { target: HTMLInputElement }) => edit(part, target),
    // Emptying the last part of a half-empty field fires no change.
    onBlur({ target }: { target: HTMLInputElement }) {
      if (draft) edit(part, target);
      setDraft(null);
    },
  });

  return (
    <span className="inline-label">
      <span aria-hidden>{label}</span>
      <input
        type="date"
        aria-label={label}
        min="1970-01-01"
        max="9999-12-31"
        autoFocus={autoFocus}
        {...wiring('day')}
      />
      <input type="time" aria-label={`${label} time`} {...wiring('minute')} />
    </span>
  );
}
