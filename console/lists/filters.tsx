import { useEffect, useId, useState, type ReactNode } from 'react';
import { Options } from '../forms/fields';
import { Icon } from '../ui/icon';

export interface Bound {
  value: string;
  onChange: (value: string) => void;
}

const TYPING_PAUSE_MS = 300;

/** A few choices side by side, from each value to its label. */
export function Segments({
  label,
  labels,
  value,
  onChange,
}: Bound & { label: string; labels: Record<string, string> }) {
  return (
    <div role="group" aria-label={label} className="segments">
      {Object.entries(labels).map(([choice, text]) => (
        <button key={choice} type="button" aria-pressed={choice === value} onClick={() => onChange(choice)}>
          {text}
        </button>
      ))}
    </div>
  );
}

/** A value from the address that is not among `labels` is offered too, so that the control never hides a filter. */
export function SelectFilter(props: Bound & { label: string; any: string; labels: Record<string, string> }) {
  const { label, any, labels, value, onChange } = props;
  return (
    <select
      aria-label={label}
      className={value ? 'chosen' : ''}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    >
      <option value="">{any}</option>
      <Options labels={value ? { [value]: value, ...labels } : labels} />
    </select>
  );
}

/** Applies what is typed once the typing pauses. */
export function TextFilter({ label, suggestions, value, onChange }: Bound & { label: string; suggestions?: string[] }) {
  const listId = useId();
  const [typed, setTyped] = useState<string | null>(null);

  useEffect(() => {
    if (typed === null || typed.trim() === value) return;
    const timer = setTimeout(() => onChange(typed.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  });

  function settle() {
    if (typed !== null) onChange(typed.trim());
    setTyped(null);
  }

  return (
    <>
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        list={suggestions && listId}
        className={value ? 'chosen' : ''}
        spellCheck={false}
        value={typed ?? value}
        onChange={(event) => setTyped(event.target.value)}
        onBlur={settle}
      />
      <datalist id={listId}>
        {suggestions?.map((suggestion) => (
          <option key={suggestion} value={suggestion} />
        ))}
      </datalist>
    </>
  );
}

/** A filter that a link brought, and that can only be taken off. */
export function FilterTag({ label, onChange, children }: Bound & { label: string; children: ReactNode }) {
  return (
    <span className="filter-tag">
      <span className="clip">
        {label}: {children}
      </span>
      <button
        type="button"
        className="icon-button"
        aria-label={`Remove the filter by ${label.toLowerCase()}`}
        onClick={() => onChange('')}
      >
        <Icon name="cross" />
      </button>
    </span>
  );
}

export function ClearFilters({ filters }: { filters: { anyChosen: boolean; clear: () => void } }) {
  if (!filters.anyChosen) return null;
  return (
    <button type="button" className="text-button" onClick={filters.clear}>
      Clear filters
    </button>
  );
}
