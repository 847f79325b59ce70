import type { ErrorClass } from './outcome';

/**
 * Sums for charts and metrics, by name: `delivered`, `retried`, `failed`, `outcome:<error class or success>`,
 * `ms:<upper bound>` for a histogram of attempts' durations, and `ms_sum`.
 */
export type Counts = Record<string, number>;

export const DURATION_BOUNDS_MS = [2, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 15_000, 30_000, 120_000];
const DURATION_NAMES = DURATION_BOUNDS_MS.map((bound) => `ms:${bound}`);

export function count(counts: Counts, name: string, amount = 1): void {
  counts[name] = (counts[name] ?? 0) + amount;
}

export function countAttempt(counts: Counts, errorClass: ErrorClass | null, durationMs: number): void {
  count(counts, errorClass ? `outcome:${errorClass}` : 'outcome:success');
  count(counts, DURATION_NAMES.at(DURATION_BOUNDS_MS.findIndex((bound) => durationMs <= bound))!);
  count(counts, 'ms_sum', durationMs);
}

export function addCounts(sum: Counts, more: Counts): Counts {
  for (const [name, amount] of Object.entries(more)) count(sum, name, amount);
  return sum;
}

/** How many attempts fell under each bound and above the one before it. */
export const histogramOf = (counts: Counts) => DURATION_NAMES.map((name) => counts[name] ?? 0);

/** Estimated by a straight line within the histogram's bucket. */
export function durationQuantileMs(counts: Counts, quantile: number): number | null {
  const histogram = histogramOf(counts);
  let rank = quantile * histogram.reduce((sum, attempts) => sum + attempts);
  for (const [at, attempts] of histogram.entries()) {
    const lower = DURATION_BOUNDS_MS[at - 1] ?? 0;
    if (attempts > 0 && rank <= attempts)
      return Math.round(lower + ((DURATION_BOUNDS_MS[at]! - lower) * rank) / attempts);
    rank -= attempts;
  }
  return null;
}
