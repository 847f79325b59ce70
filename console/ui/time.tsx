import { useEffect, useState } from 'react';
import { formatSpan } from '../words/quantities';

const OPENED_IN_YEAR = new Date().getFullYear();
const dayOfThisYear = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric' });
const dayOfOtherYear = new Intl.DateTimeFormat('en', { dateStyle: 'medium' });
export const timeOfDay = new Intl.DateTimeFormat('en', { timeStyle: 'medium', hourCycle: 'h23' });

/** A moment in the reader's time zone. Pointing at it shows the API's own text, in UTC. */
export function Time({ at }: { at: string }) {
  const date = new Date(at);
  return (
    <time dateTime={at} title={at}>
      <span>{(date.getFullYear() === OPENED_IN_YEAR ? dayOfThisYear : dayOfOtherYear).format(date)},</span>{' '}
      <span>{timeOfDay.format(date)}</span>
    </time>
  );
}

/** "in 4m 10s" or "2h ago", kept up to date. A moment that is `awaited` never reads as past. */
export function RelativeTime({ at, awaited }: { at: string; awaited?: boolean }) {
  const aheadSeconds = Math.round((Date.parse(at) - useNow()) / 1000);
  let words = awaited ? 'due now' : 'just now';
  if (aheadSeconds > 0) words = `in ${formatSpan(aheadSeconds * 1000)}`;
  if (aheadSeconds < 0 && !awaited) words = `${formatSpan(-aheadSeconds * 1000, 1)} ago`;
  return (
    <time dateTime={at} title={at}>
      {words}
    </time>
  );
}

/** The time in epoch milliseconds; the component is drawn again every second. */
export function useNow() {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return now;
}
