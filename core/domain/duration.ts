export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS = [
  { ms: DAY, word: 'day', symbol: 'd', spelling: /^(d|days?)$/ },
  { ms: HOUR, word: 'hour', symbol: 'h', spelling: /^(h|hrs?|hours?)$/ },
  { ms: MINUTE, word: 'minute', symbol: 'm', spelling: /^(m|mins?|minutes?)$/ },
  { ms: SECOND, word: 'second', symbol: 's', spelling: /^(s|secs?|seconds?)$/ },
  { ms: 1, word: 'millisecond', symbol: 'ms', spelling: /^(ms|milliseconds?)$/ },
];

export const DURATION_HINT = 'a duration with its unit, such as 250ms, 10s, 5m, 72h or 7d';

/** Milliseconds in `10s`, `1.5 h`, `1h30m` or `2 days`; NaN for anything else. A lone `M` might be months. */
export function durationMs(text: string): number {
  if (/\d\s*M\b/.test(text)) return NaN;
  let total = NaN;
  const rest = text.toLowerCase().replace(/(\d{1,15}(?:\.\d{1,9})?)\s*([a-z]+)/g, (part, amount, name) => {
    const unit = UNITS.find(({ spelling }) => spelling.test(name));
    if (!unit) return part;
    total = (total || 0) + Number(amount) * unit.ms;
    return '';
  });
  return rest.trim() === '' ? Math.round(total) : NaN;
}

/** One whole number and one unit, so that a program that reads a duration back needs no lenient parser. */
export function plainDuration(text: string): string {
  if (/^\d+(ms|s|m|h|d)$/.test(text)) return text;
  const ms = durationMs(text);
  const unit = UNITS.find((it) => ms % it.ms === 0);
  return unit ? `${ms / unit.ms}${unit.symbol}` : text;
}

/** "2 minutes", "1 hour 3 minutes": the two largest units, for people. */
export function describeDuration(ms: number): string {
  const largest = UNITS.findIndex((unit) => ms >= unit.ms);
  const precisionMs = ms < SECOND ? 1 : Math.max(SECOND, UNITS[largest + 1]!.ms);
  let rest = Math.round(ms / precisionMs) * precisionMs;
  const parts = UNITS.flatMap((unit) => {
    const count = Math.floor(rest / unit.ms);
    rest -= count * unit.ms;
    return count > 0 ? [`${count} ${unit.word}${count === 1 ? '' : 's'}`] : [];
  });
  return parts.join(' ') || '0 seconds';
}
