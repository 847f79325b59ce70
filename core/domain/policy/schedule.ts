import type { Rules } from './policy';

/** The wait after attempt `attemptNumber` fails, before jitter; null when there is no further attempt. */
export function delayAfter(attemptNumber: number, { retry }: Rules): number | null {
  return retry.delays[attemptNumber - 1] ?? (retry.window === null ? null : (retry.delays.at(-1) ?? null));
}

export function jittered(delayMs: number, { retry }: Rules, random: number): number {
  return Math.round(delayMs * (1 + retry.jitter * (2 * random - 1)));
}

export function isWithinWindow(msSinceFirstAttempt: number, { retry }: Rules): boolean {
  return retry.window === null || msSinceFirstAttempt <= retry.window;
}

const MOST_LISTED = 500;

/** The attempts from one onward, if each fails at once and without jitter. Offsets count from the first attempt. */
export function scheduleOf(rules: Rules, from = { number: 1, after_ms: 0 }) {
  const schedule = [from];
  for (let last = from; schedule.length < MOST_LISTED; schedule.push(last)) {
    const delayMs = delayAfter(last.number, rules);
    if (delayMs === null || !isWithinWindow(last.after_ms + delayMs, rules)) break;
    last = { number: last.number + 1, after_ms: last.after_ms + delayMs };
  }
  return schedule;
}

/** Where that schedule ends, also when it is too long to list. */
export function lastAttemptOf(rules: Rules, from = { number: 1, after_ms: 0 }) {
  const { delays, window } = rules.retry;
  let last = from;
  for (const delayMs of delays.slice(from.number - 1)) {
    if (!isWithinWindow(last.after_ms + delayMs, rules)) return last;
    last = { number: last.number + 1, after_ms: last.after_ms + delayMs };
  }
  const repeatedMs = delays.at(-1);
  if (window === null || !repeatedMs) return last;
  const repeats = Math.max(0, Math.floor((window - last.after_ms) / repeatedMs));
  return { number: last.number + repeats, after_ms: last.after_ms + repeats * repeatedMs };
}
