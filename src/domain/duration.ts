export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS = [
  { ms: DAY, word: 'day', spelling: /^(d|days?)$/ },
  { ms: HOUR, word: 'hour', spelling: /^(h|hrs?|hours?)$/ },
  { ms: MINUTE, word: 'minute', spelling: /^(m|mins?|minutes?)$/ },
  { ms: SECOND, word: 'second', spelling: /^(s|secs?|seconds?)$/ },
  { ms: 1, word: 'millisecond', spelling: /^(ms|milliseconds?)$/ },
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
