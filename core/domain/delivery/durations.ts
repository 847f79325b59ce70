// Attempts' durations, kept as a histogram within `Counts`. A bucket's name is `ms:<shortest>-<longest>`.
import type { Counts } from './counts';

/** The bounds that Prometheus is given. */
export const DURATION_BOUNDS_MS = [2, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 15_000, 30_000, 120_000];

/** Steps within a power of ten, close enough for a bucket's middle to be within 8% of every duration in it. */
const STEPS = [11, 12, 13, 15, 17, 19, 22, 25, 27, 30, 34, 39, 44, 50, 57, 65, 75, 87, 100];

/** They include every one of `DURATION_BOUNDS_MS`. */
const FINE_BOUNDS_MS = [
  ...Array.from({ length: 11 }, (_, ms) => ms),
  ...[1, 10, 100, 1000, 10_000].flatMap((scale) => STEPS.map((step) => step * scale)),
].filter((bound) => bound <= DURATION_BOUNDS_MS.at(-1)!);

const NAMES = FINE_BOUNDS_MS.map((bound, at) => `ms:${(FINE_BOUNDS_MS[at - 1] ?? -1) + 1}-${bound}`);

/** The bucket of a duration. The last one also takes all that are longer. */
export const durationBucket = (durationMs: number) =>
  NAMES.at(FINE_BOUNDS_MS.findIndex((bound) => durationMs <= bound))!;

function bucketsOf(counts: Counts) {
  return Object.entries(counts).flatMap(([name, attempts]) => {
    const match = /^ms:(?:(\d+)-)?(\d+)$/.exec(name);
    if (!match) return [];
    const longestMs = Number(match[2]);
    // What 0.1.0 stored names only the upper bound, which is one of Prometheus's.
    const shortestMs = Number(match[1] ?? DURATION_BOUNDS_MS.findLast((bound) => bound < longestMs) ?? 0);
    return { longestMs, middleMs: Math.round((shortestMs + longestMs) / 2), attempts };
  });
}

const attemptsIn = (buckets: { attempts: number }[]) => buckets.reduce((sum, { attempts }) => sum + attempts, 0);

/** How many attempts fell under each of `DURATION_BOUNDS_MS` and above the one before it. */
export function histogramOf(counts: Counts): number[] {
  const buckets = bucketsOf(counts);
  return DURATION_BOUNDS_MS.map((bound, at) =>
    attemptsIn(buckets.filter(({ longestMs }) => longestMs <= bound && longestMs > (DURATION_BOUNDS_MS[at - 1] ?? -1))),
  );
}

/** The duration that this share of the attempts did not exceed; null when there were none. */
export function durationQuantileMs(counts: Counts, quantile: number): number | null {
  const buckets = bucketsOf(counts).toSorted((a, b) => a.middleMs - b.middleMs);
  let rank = quantile * attemptsIn(buckets);
  return buckets.find(({ attempts }) => (rank -= attempts) <= 0)?.middleMs ?? null;
}
