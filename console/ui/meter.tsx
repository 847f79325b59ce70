import type { Tone } from './badge';

/** A bar filled to `share`, from 0 to 1. The words beside it give the numbers. */
export function Meter({ label, share, tone }: { label: string; share: number; tone: Tone }) {
  const percent = Math.round(Math.min(1, Math.max(0, share)) * 100);
  return (
    <div role="progressbar" aria-label={label} aria-valuenow={percent} className={`meter ${tone}`}>
      <span style={{ width: share > 0 ? `max(${percent}%, 6px)` : 0 }} />
    </div>
  );
}
