import { Bar, BarChart, CartesianGrid, Line, LineChart, Tooltip, XAxis, YAxis } from 'recharts';
import type { Stats } from '../api/resources';
import { formatCount, formatLatency, formatSpan, spellPeriod } from '../words/quantities';

const TIME = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
const DAY = { month: 'short', day: 'numeric' } as const;
const DAY_SECONDS = 86_400;

const AXIS = { axisLine: false, tickLine: false, tick: { fill: 'var(--muted)', fontSize: 11 } };
const FRAME = { responsive: true, width: '100%', height: 184, margin: { top: 8, right: 4 } } as const;
const BAR = { stackId: 'outcomes', isAnimationActive: false, maxBarSize: 28 };
const LINE = { isAnimationActive: false, strokeWidth: 1.5, dot: { r: 1 } };

const compactCount = new Intl.NumberFormat('en', { notation: 'compact' }).format;

/** Loaded apart from the rest, since the chart library is larger than the application. */
export default function Charts({ stats, withLatency }: { stats: Stats; withLatency?: boolean }) {
  return (
    <>
      <figure>
        <figcaption>Outcomes per {spellPeriod(formatSpan(stats.bucket_seconds * 1000, 1))}</figcaption>
        <BarChart {...FRAME} data={stats.series} barCategoryGap="15%" aria-label="Outcomes over time">
          <Scales stats={stats} formatTick={compactCount} formatValue={formatCount} />
          <Bar {...BAR} dataKey="delivered" name="Delivered" fill="var(--success-fill)" />
          <Bar {...BAR} dataKey="retried" name="Retried" fill="var(--warning-fill)" />
          <Bar {...BAR} dataKey="failed" name="Failed" fill="var(--danger-fill)" />
        </BarChart>
      </figure>
      {withLatency && (
        <figure>
          <figcaption>
            Response time
            <span>
              <span className="swatch info" /> Median
            </span>
            <span>
              <span className="swatch neutral" /> 95th percentile
            </span>
          </figcaption>
          <LineChart {...FRAME} data={stats.series} aria-label="Response time">
            <Scales stats={stats} formatTick={formatLatency} formatValue={formatLatency} />
            <Line {...LINE} dataKey="p95_ms" name="95th percentile" stroke="var(--neutral-fill)" />
            <Line {...LINE} dataKey="p50_ms" name="Median" stroke="var(--info-fill)" />
          </LineChart>
        </figure>
      )}
    </>
  );
}

function Scales(props: {
  stats: Stats;
  formatTick: (value: number) => string;
  formatValue: (value: number) => string;
}) {
  const spansDays = props.stats.bucket_seconds * props.stats.series.length > 2 * DAY_SECONDS;
  return (
    <>
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis
        {...AXIS}
        dataKey="at"
        minTickGap={56}
        interval="equidistantPreserveStart"
        tickFormatter={(at) => new Date(at).toLocaleString('en', spansDays ? DAY : TIME)}
      />
      <YAxis
        {...AXIS}
        width="auto"
        tickCount={4}
        niceTicks="snap125"
        allowDecimals={false}
        tickFormatter={(value) => props.formatTick(value).replace(' ', '\u00a0')}
      />
      <Tooltip
        isAnimationActive={false}
        separator=": "
        cursor={{ fill: 'var(--sunken)', stroke: 'var(--line)' }}
        wrapperClassName="chart-tip"
        itemStyle={{ color: 'var(--text)', padding: 0 }}
        contentStyle={{ background: 'var(--surface)', borderColor: 'var(--line-strong)' }}
        labelFormatter={(at) =>
          new Date(String(at)).toLocaleString(
            'en',
            props.stats.bucket_seconds < DAY_SECONDS ? { ...DAY, ...TIME } : DAY,
          )
        }
        formatter={(value) => props.formatValue(Number(value))}
      />
    </>
  );
}
