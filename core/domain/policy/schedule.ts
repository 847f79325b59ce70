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
export function lastAttemptOf(rules: Rules, from?: { number: number; after_ms: number }) {
  const last = scheduleOf(rules, from).at(-1)!;
  const delayMs = delayAfter(last.number, rules);
  if (!delayMs || rules.retry.window === null) return last;
  // A policy has fewer delays than are listed, so by now the last one repeats.
  const more = Math.max(0, Math.floor((rules.retry.window - last.after_ms) / delayMs));
  return { number: last.number + more, after_ms: last.after_ms + more * delayMs };
}
