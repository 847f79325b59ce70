import { useQuery } from '@tanstack/react-query';
import { lazy, Suspense, type ReactNode } from 'react';
import { readStats, SETTLED_MS, statsQuery, type StatsFilter } from '../api/queries';
import type { Stats } from '../api/resources';
import { Segments } from '../lists/filters';
import { useFilters } from '../lists/use-filters';
import { Card } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { RelativeTime } from '../ui/time';
import { formatCount, formatLatency } from '../words/quantities';

const Charts = lazy(() => import('./charts'));

type Scope = Omit<StatsFilter, 'range'>;

const RANGES = ['1h', '24h', '7d', '30d'] as const;
const FEWEST_BUCKETS = 15;

/** What was delivered, retried and lost over time, and how fast the receivers responded. */
export function Activity({ scope, withLatency }: { scope: Scope; withLatency?: boolean }) {
  const { range, setRange } = useRange(scope);
  const stats = useQuery({ ...statsQuery({ ...scope, range }), enabled: range !== undefined });
  const labels = Object.fromEntries(RANGES.map((choice) => [choice, choice]));
  return (
    <Card title="Activity" actions={<Segments label="Range" labels={labels} value={range ?? ''} onChange={setRange} />}>
      <Loaded query={stats} quietWhenStale>
        {(found) => (
          <>
            <Totals stats={found} />
            <div className="charts">
              {isQuiet(found.totals) ? (
                <Empty title="Nothing was sent in this time" />
              ) : (
                <Suspense>
                  <Charts stats={fromFirstTraffic(found)} withLatency={withLatency} />
                </Suspense>
              )}
            </div>
          </>
        )}
      </Loaded>
    </Card>
  );
}

const trafficIn = ({ delivered, retried, failed }: Stats['totals']) => delivered + retried + failed;
const isQuiet = (figures: Stats['totals']) => trafficIn(figures) === 0;

/** Leaves out the quiet time before the first traffic, so that a new endpoint's chart is not one sliver at its edge. */
function fromFirstTraffic(stats: Stats): Stats {
  const firstBusy = stats.series.findIndex((bucket) => !isQuiet(bucket));
  return { ...stats, series: stats.series.slice(Math.min(firstBusy - stats.series.length, -FEWEST_BUCKETS)) };
}

/** An hour if it holds all the day's traffic, or else the shortest range that holds any. Null while there is none. */
async function rangeWithTraffic(scope: Scope) {
  const traffic = async (range: (typeof RANGES)[number]) => trafficIn((await readStats({ ...scope, range })).totals);
  const inDay = await traffic('24h');
  if (inDay > 0) return (await traffic('1h')) >= inDay ? '1h' : '24h';
  if ((await traffic('7d')) > 0) return '7d';
  return (await traffic('30d')) > 0 ? '30d' : null;
}

/** The range in the address, or without one a range that shows the traffic. */
function useRange(scope: Scope) {
  const filter = useFilters('range').bind('range');
  const chosen = RANGES.find((range) => range === filter.value);
  const fitting = useQuery({
    queryKey: ['range-with-traffic', scope],
    queryFn: () => rangeWithTraffic(scope),
    refetchInterval: SETTLED_MS,
    enabled: !chosen,
  });
  const range = chosen ?? (fitting.isPending ? undefined : (fitting.data ?? '24h'));
  return { range, setRange: filter.onChange };
}

function Totals({ stats: { totals, backlog } }: { stats: Stats }) {
  const ended = totals.delivered + totals.failed;
  // Rounded down, so that one failure in a million never reads as 100%.
  const share = `${Math.floor((1000 * totals.delivered) / ended) / 10}% success rate`;
  return (
    <dl className="totals">
      <Total name="Delivered" swatch="success" value={formatCount(totals.delivered)} note={ended > 0 && share} />
      <Total name="Retried" swatch="warning" value={formatCount(totals.retried)} note="failed attempts" />
      <Total name="Failed" swatch="danger" value={formatCount(totals.failed)} note="ended undelivered" />
      <Total
        name="Median time"
        value={formatLatency(totals.p50_ms)}
        note={totals.p95_ms !== null && `95% within ${formatLatency(totals.p95_ms)}`}
      />
      <Total
        name="Pending now"
        value={formatCount(backlog.pending)}
        note={
          backlog.oldest_queued_at ? (
            <>
              {formatCount(backlog.queued)} queued, oldest <RelativeTime at={backlog.oldest_queued_at} />
            </>
          ) : (
            `${backlog.queued > 0 ? formatCount(backlog.queued) : 'none'} queued`
          )
        }
      />
    </dl>
  );
}

function Total(props: { name: string; swatch?: string; value: string; note: ReactNode }) {
  return (
    <div>
      <dt>
        {props.swatch && <span className={`swatch ${props.swatch}`} />}
        {props.name}
      </dt>
      <dd className="figure">{props.value}</dd>
      <dd className="note">{props.note}</dd>
    </div>
  );
}
