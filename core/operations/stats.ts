import { addCounts, type Counts } from '../domain/delivery/counts';
import { durationQuantileMs } from '../domain/delivery/durations';
import { DAY, HOUR, MINUTE } from '../domain/duration';
import { periodStarts } from '../domain/time-zone';
import type { Database } from '../store/database';
import { type OverviewScope, readOverview } from '../store/queries/upkeep/overview';
import { foldCounts, readRollups, scopes } from '../store/queries/upkeep/rollups';
import type { Store } from '../store/store';

export const RANGES = {
  '1h': { spanMs: HOUR, bucketMs: MINUTE, resolution: 'minute' },
  '24h': { spanMs: DAY, bucketMs: HOUR, resolution: 'hour' },
  '7d': { spanMs: 7 * DAY, bucketMs: 6 * HOUR, resolution: 'hour' },
  '30d': { spanMs: 30 * DAY, bucketMs: DAY, resolution: 'hour' },
} as const;

const figuresOf = (counts: Counts) => ({
  delivered: counts.delivered ?? 0,
  retried: counts.retried ?? 0,
  failed: counts.failed ?? 0,
  p50_ms: durationQuantileMs(counts, 0.5),
  p95_ms: durationQuantileMs(counts, 0.95),
});

/** Brings the rollups up to the moment. Where the store takes no writes, they are read as they are. */
export const catchUpCounts = (db: Database) => foldCounts(db).catch(() => false);

/** From the rollups and the queues alone, so its cost does not grow with the deliveries. */
export async function readStats(
  { db, clock }: Store,
  scope: OverviewScope,
  range: keyof typeof RANGES,
  timeZone: string,
) {
  const { spanMs, bucketMs, resolution } = RANGES[range];
  const { tenant_id, endpoint_id } = scope;
  const starts = periodStarts(clock.now(), bucketMs, spanMs / bucketMs, timeZone);
  const owner = endpoint_id ? scopes.endpoint(endpoint_id) : tenant_id ? scopes.tenant(tenant_id) : scopes.all;
  await catchUpCounts(db);
  const [rollups, overview] = await Promise.all([
    readRollups(db, owner, resolution, starts[0]!),
    readOverview(db, scope),
  ]);

  const buckets = starts.map((): Counts => ({}));
  for (const { at, counts } of rollups) addCounts(buckets[starts.findLastIndex((start) => start <= at)]!, counts);
  return {
    ...overview,
    bucket_seconds: bucketMs / 1000,
    series: buckets.map((counts, index) => ({ at: starts[index]!, ...figuresOf(counts) })),
    totals: figuresOf(buckets.reduce(addCounts, {})),
  };
}
