import { durationMs, SECOND } from './duration';
import type { EndpointSettings } from './endpoint';

export type RateLimit = NonNullable<EndpointSettings['rate_limit']>;

/** An endpoint's recent calls, as `[time, count]`, oldest first. Times are rounded up, which bounds the length. */
export type RateWindow = [at: number, calls: number][];

const SLOTS = 100;

/** A receiver sees calls a little later than we send them, and not all equally late. */
function spanMs(limit: RateLimit): number {
  const perMs = durationMs(limit.per);
  return perMs + Math.ceil(Math.min(SECOND, perMs * 0.03));
}

function slotOf(at: number, limit: RateLimit): number {
  const slotMs = Math.ceil(durationMs(limit.per) / SLOTS);
  return Math.ceil(at / slotMs) * slotMs;
}

function current(window: RateWindow, limit: RateLimit, now: number): RateWindow {
  const since = now - spanMs(limit);
  return window.filter(([at, calls]) => at >= since && calls > 0);
}

function add(window: RateWindow, slot: number, calls: number): RateWindow {
  const before = window.find(([at]) => at === slot)?.[1] ?? 0;
  const others = window.filter(([at]) => at !== slot);
  return [...others, [slot, Math.max(0, before + calls)] as RateWindow[number]].toSorted(([a], [b]) => a - b);
}

export function callsLeft(window: RateWindow, limit: RateLimit, now: number): number {
  return current(window, limit, now).reduce((left, [, calls]) => left - calls, limit.count);
}

export function withCall(window: RateWindow, limit: RateLimit, now: number): RateWindow {
  return add(current(window, limit, now), slotOf(now, limit), 1);
}

/** A call is counted when it is claimed. Connecting delays it, so it is counted afresh at the time it went out. */
export function withCallMoved(window: RateWindow, limit: RateLimit, claimedAt: number, sentAt: number): RateWindow {
  return add(add(window, slotOf(claimedAt, limit), -1), slotOf(sentAt, limit), 1);
}

/** When the oldest call stops counting. */
export function nextCallAt(window: RateWindow, limit: RateLimit, now: number): number | null {
  const oldest = current(window, limit, now)[0];
  return oldest ? oldest[0] + spanMs(limit) + 1 : null;
}

/** A call that goes out long after it was counted may meet the calls that were let go once it had left the window. */
export function hasMissedItsSlot(limit: RateLimit | null, claimedAt: number, now: number): boolean {
  return limit !== null && now - claimedAt > Math.max(SECOND, durationMs(limit.per)) / 2;
}
