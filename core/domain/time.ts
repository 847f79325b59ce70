const TIME =
  /^(\d{4}-\d\d-\d\d)(?:[t ](\d\d:\d\d)(?:(:\d\d)(?:[.,](\d+))?)?(?: ?(?:z|utc|gmt)|(?: ?([+-])| )(\d\d):?(\d\d)?))?$/i;

export const TIME_HINT = 'a time with its zone, such as 2027-01-31T09:30:00Z, or a date such as 2027-01-31';

/**
 * Epoch milliseconds of an RFC 3339 time, or NaN. A date alone is midnight UTC; a time of day with no zone is
 * ambiguous, so it is not read. A space before the offset is a `+` that a query string has decoded.
 */
export function parseTime(text: string): number {
  const match = TIME.exec(text.trim());
  if (!match) return NaN;
  const [, date, clock = '00:00', seconds = ':00', fraction = '', sign = '+', hours = '00', minutes = '00'] = match;
  // Date.parse rolls 30 February over into March.
  if (new Date(date!).toJSON()?.slice(0, 10) !== date) return NaN;
  const ms = Date.parse(`${date}T${clock}${seconds}.${fraction.padEnd(3, '0').slice(0, 3)}${sign}${hours}:${minutes}`);
  return /^\d{4}-/.test(new Date(ms).toJSON() ?? '') ? ms : NaN;
}

export function formatTime(ms: number): string;
export function formatTime(ms: number | null): string | null;
export function formatTime(ms: number | null): string | null {
  return ms === null ? null : new Date(ms).toISOString();
}
