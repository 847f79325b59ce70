import { durationBucket } from './durations';
import type { ErrorClass } from './outcome';

/**
 * Sums for charts and metrics, by name: `delivered`, `retried`, `failed`, `outcome:<error class or success>`,
 * the buckets of a histogram of attempts' durations, and `ms_sum`.
 */
export type Counts = Record<string, number>;

export function count(counts: Counts, name: string, amount = 1): void {
  counts[name] = (counts[name] ?? 0) + amount;
}

export function countAttempt(counts: Counts, errorClass: ErrorClass | null, durationMs: number): void {
  count(counts, errorClass ? `outcome:${errorClass}` : 'outcome:success');
  count(counts, durationBucket(durationMs));
  count(counts, 'ms_sum', durationMs);
}

export function addCounts(sum: Counts, more: Counts): Counts {
  for (const [name, amount] of Object.entries(more)) count(sum, name, amount);
  return sum;
}
