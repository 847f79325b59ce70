import { DAY, HOUR, MINUTE } from './duration';

/** Gives the function that tells how far a zone's clocks are ahead of UTC, in ms. Throws for an unknown zone. */
function offsetsOf(timeZone: string): (at: number) => number {
  const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  return (at) => {
    const [, sign = '+', hours = 0, minutes = 0] = /GMT(?:([+-])(\d+):(\d+))?/.exec(format.format(at))!;
    return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
  };
}

export function isTimeZone(name: string): boolean {
  try {
    offsetsOf(name);
    return true;
  } catch {
    return false;
  }
}

/**
 * When each of the last `count` periods begins by a zone's clocks, oldest first; the last one holds `now`. A period
 * that is longer than an hour stretches or shrinks when the clocks change, so that a day always begins at midnight.
 */
export function periodStarts(now: number, periodMs: number, count: number, timeZone: string): number[] {
  const offsetAt = offsetsOf(timeZone);
  const offsetNow = offsetAt(now);
  const newest = Math.floor((now + offsetNow) / periodMs) * periodMs;
  return Array.from({ length: count }, (_, index) => {
    const clockTime = newest - (count - 1 - index) * periodMs;
    if (periodMs <= HOUR) return clockTime - offsetNow;
    // Around a change, clocks may show this time twice or skip it: the period begins when they first reach it.
    const candidates = [clockTime - offsetAt(clockTime - DAY), clockTime - offsetAt(clockTime + DAY)];
    return Math.min(...candidates.filter((at) => at + offsetAt(at) >= clockTime));
  });
}
