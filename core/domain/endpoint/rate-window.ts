import { durationMs, SECOND } from '../duration';
import type { EndpointSettings } from './endpoint';

export type RateLimit = NonNullable<EndpointSettings['rate_limit']>;

/** An endpoint's recent and reserved calls, as `[time, count]`, oldest first. Calls' times are rounded up, which bounds the length. */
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

export function withCall(window: RateWindow, limit: RateLimit, calledAt: number, now: number): RateWindow {
  return add(current(window, limit, now), slotOf(calledAt, limit), 1);
}

/**
 * Resolving, connecting and fetching a token can hold a call up for its whole timeout. So until it is known when a
 * call went out, it counts as one at the last moment that it can, and that stands if its process dies.
 */
export function withReservation(window: RateWindow, until: number): RateWindow {
  return add(window, until, 1);
}

export function withoutReservation(window: RateWindow, until: number): RateWindow {
  return add(window, until, -1).filter(([, calls]) => calls > 0);
}

/** When the oldest call stops counting. */
export function nextCallAt(window: RateWindow, limit: RateLimit, now: number): number | null {
  const oldest = current(window, limit, now)[0];
  return oldest ? oldest[0] + spanMs(limit) + 1 : null;
}
