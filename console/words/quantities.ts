const UNITS = [
  { symbol: 'd', name: 'day', ms: 86_400_000 },
  { symbol: 'h', name: 'hour', ms: 3_600_000 },
  { symbol: 'm', name: 'minute', ms: 60_000 },
  { symbol: 's', name: 'second', ms: 1_000 },
  { symbol: 'ms', name: 'millisecond', ms: 1 },
];

const unitOf = (duration: string) => UNITS.find(({ symbol }) => symbol === duration.replace(/^[\d.]+/, ''));

export const formatCount = (count: number) => count.toLocaleString('en');

/** "1 event", "1,200 events". */
export const counted = (count: number, one: string, many = `${one}s`) =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

/** The milliseconds in a duration as the API writes it, such as `72h`. */
export function durationMs(duration: string): number {
  return parseFloat(duration) * (unitOf(duration)?.ms ?? NaN);
}

/** A duration in the unit that its author chose: `72h` is "72 hours". */
export function spellDuration(duration: string): string {
  const unit = unitOf(duration);
  return unit ? counted(parseFloat(duration), unit.name) : duration;
}

/** A duration that follows "per" or "the last": "hour", "7 days". */
export const spellPeriod = (duration: string) => spellDuration(duration).replace(/^1 /, '');

/** A span of time in its largest units, rounded down: "2h 5m", or "2h" with one unit. */
export function formatSpan(spanMs: number, unitCount = 2): string {
  const largest = UNITS.findIndex((unit) => unit.ms <= spanMs);
  if (largest === -1) return '0s';
  const parts = UNITS.slice(largest, largest + unitCount).flatMap(({ symbol, ms }, index) => {
    const amount = Math.floor((index === 0 ? spanMs : spanMs % UNITS[largest + index - 1]!.ms) / ms);
    return amount > 0 ? [amount + symbol] : [];
  });
  return parts.join(' ');
}

/** How long a call took: "84 ms", "1.2 s". */
export function formatLatency(ms: number | null): string {
  if (ms === null) return '–';
  return ms < 1000 ? `${Math.round(ms)} ms` : `${Number((ms / 1000).toFixed(1))} s`;
}
