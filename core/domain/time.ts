const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

const WEEKDAY = '(?:(?:mon|tue|wed|thu|fri|sat|sun),? )?';
const MONTH = `(?<month>${MONTHS.join('|')})`;
const DAY = String.raw`(?<day>\d\d?)`;
const YEAR = String.raw`(?<year>\d{4})`;
const CLOCK = String.raw`(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<fraction>\d+))?)?`;
/** A space in place of the sign is a `+` that a query string has decoded. */
const OFFSET = String.raw`(?: ?(?<sign>[+-])| )(?<hours>\d\d):?(?<minutes>\d\d)?(?::00)?`;
/** An offset says it all, so a zone's name beside one is ignored. Alone, only UTC's names are unambiguous. */
const ZONE = String.raw`(?: ?(?:z|utc?|gmt)|(?: ?[a-z]{3,5})?${OFFSET}(?: [a-z]{1,5}| [+-]\d{2,4})?)`;
/** Java's `[Europe/Paris]`, JavaScript's `(Central European Time)`, and Go's monotonic reading. */
const REMARK = String.raw`(?:(?:\[[^\]]+\])+| \(.+\)| m=[+-][\d.]+)?`;

const FORMATS = [
  // RFC 3339, and what Go, Java, Python, Ruby, Rust and PostgreSQL print.
  String.raw`${YEAR}-(?<month>\d\d)-(?<day>\d\d)(?:[t ]${CLOCK}${ZONE}${REMARK})?`,
  // ISO 8601's basic format.
  String.raw`${YEAR}(?<month>\d\d)(?<day>\d\d)t(?<hour>\d\d)(?<minute>\d\d)(?<second>\d\d)(?:\.(?<fraction>\d+))?${ZONE}`,
  // HTTP, mail and Rails: Sun, 31 Jan 2027 09:30:00 GMT
  `${WEEKDAY}${DAY} ${MONTH} ${YEAR} ${CLOCK}${ZONE}${REMARK}`,
  // JavaScript: Sun Jan 31 2027 10:30:00 GMT+0100
  `${WEEKDAY}${MONTH} ${DAY} ${YEAR} ${CLOCK}${ZONE}${REMARK}`,
  // `date` and java.util.Date: Sun Jan 31 09:30:00 UTC 2027
  `${WEEKDAY}${MONTH} +${DAY} ${CLOCK}${ZONE} ${YEAR}`,
].map((format) => new RegExp(`^${format}$`, 'i'));

export const TIME_HINT = 'a time with its zone, such as 2027-01-31T09:30:00Z, or a date such as 2027-01-31';

const twoDigits = (part: string | number = 0) => String(part).padStart(2, '0');

/**
 * Epoch milliseconds of a time as the common languages print it, or NaN. A date alone is midnight UTC. A time of day
 * with no zone is ambiguous, so it is not read.
 */
export function parseTime(text: string): number {
  const trimmed = text.trim();
  const parts = FORMATS.find((format) => format.test(trimmed))?.exec(trimmed)!.groups;
  if (!parts) return NaN;
  const { year, month, day, hour, minute, second, fraction = '', sign = '+', hours, minutes } = parts;
  const date = `${year}-${twoDigits(MONTHS.indexOf(month!.toLowerCase()) + 1 || month)}-${twoDigits(day)}`;
  // Date.parse rolls 30 February over into March.
  if (new Date(date).toJSON()?.slice(0, 10) !== date) return NaN;
  const clock = `${[hour, minute, second].map(twoDigits).join(':')}.${fraction.padEnd(3, '0').slice(0, 3)}`;
  const ms = Date.parse(`${date}T${clock}${sign}${twoDigits(hours)}:${twoDigits(minutes)}`);
  return /^\d{4}-/.test(new Date(ms).toJSON() ?? '') ? ms : NaN;
}

export function formatTime(ms: number): string;
export function formatTime(ms: number | null): string | null;
export function formatTime(ms: number | null): string | null {
  return ms === null ? null : new Date(ms).toISOString();
}
