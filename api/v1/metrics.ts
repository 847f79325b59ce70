import { Counter, Gauge, Registry } from 'prom-client';
import { CALL_ERROR_CLASSES } from '../../core/domain/delivery/outcome';
import type { Counts } from '../../core/domain/delivery/counts';
import { DURATION_BOUNDS_MS, histogramOf } from '../../core/domain/delivery/durations';
import { SECOND } from '../../core/domain/duration';
import { catchUpCounts } from '../../core/operations/stats';
import { readOwnHealth } from '../../core/operations/upkeep/own-health';
import type { Store } from '../../core/store/store';
import { TROUBLE_CAUSES } from '../../core/domain/downtime';
import { readOverview } from '../../core/store/queries/upkeep/overview';
import { readAllTimeCounts } from '../../core/store/queries/upkeep/rollups';

/** prom-client's own histogram can only be fed one observation at a time, and ours is already summed. */
function durationHistogram(counts: Counts) {
  const name = 'hookline_attempt_duration_seconds';
  let attempts = 0;
  const buckets = histogramOf(counts).map((more, at) => ({
    le: DURATION_BOUNDS_MS[at]! / SECOND,
    value: (attempts += more),
  }));
  const values = [
    ...[...buckets, { le: '+Inf', value: attempts }].map(({ le, value }) => ({
      metricName: `${name}_bucket`,
      labels: { le },
      value,
    })),
    { metricName: `${name}_sum`, labels: {}, value: (counts.ms_sum ?? 0) / SECOND },
    { metricName: `${name}_count`, labels: {}, value: attempts },
  ];
  return { name, get: async () => ({ name, help: 'How long receivers take to respond.', type: 'histogram', values }) };
}

/** Read from the store, so every API process gives the same figures, for all workers together. */
export async function metricsText(store: Store): Promise<string> {
  const { db } = store;
  await catchUpCounts(db);
  const [counts, { backlog, endpoints, open_alerts }, { trouble, downtimeMs, temporalBacklog }] = await Promise.all([
    readAllTimeCounts(db),
    readOverview(db, { tenant_id: null }),
    readOwnHealth(store),
  ]);
  const registry = new Registry();

  function add(
    Kind: typeof Counter | typeof Gauge,
    name: string,
    help: string,
    values: number | [string, Counts],
  ): void {
    const labelNames = typeof values === 'number' ? [] : [values[0]];
    const metric = new Kind({ name: `hookline_${name}`, help, labelNames, registers: [registry] });
    if (typeof values === 'number') metric.inc(values);
    else for (const [label, value] of Object.entries(values[1])) metric.labels(label).inc(value);
  }

  const outcomes = Object.fromEntries(
    ['success', ...CALL_ERROR_CLASSES].map((it) => [it, counts[`outcome:${it}`] ?? 0]),
  );
  const ends = { delivered: counts.delivered ?? 0, undelivered: counts.failed ?? 0 };
  const { failing, open_circuits, ...statuses } = endpoints;
  const ageMs = Math.max(0, Date.now() - (backlog.oldest_queued_at ?? Infinity));
  add(Counter, 'attempts_total', 'Calls to receivers: success, or the error class.', ['outcome', outcomes]);
  add(Counter, 'deliveries_ended_total', 'Deliveries that have ended, cancelled ones aside.', ['result', ends]);
  add(
    Gauge,
    'deliveries_pending',
    'Deliveries that have not ended, those that wait to retry included.',
    backlog.pending,
  );
  add(Gauge, 'deliveries_in_flight', 'Deliveries whose call is open.', backlog.in_flight);
  add(Gauge, 'backlog', 'Deliveries that are due and wait for their turn, a limit or a resume.', backlog.queued);
  add(
    Gauge,
    'backlog_age_seconds',
    "How long the oldest of the active endpoints' backlog has been due.",
    ageMs / SECOND,
  );
  add(Gauge, 'endpoints', 'Endpoints by status.', ['status', statuses]);
  add(Gauge, 'endpoints_failing', 'Active endpoints whose last attempt failed.', failing);
  add(Gauge, 'circuits_open', 'Endpoints whose circuit is open.', open_circuits);
  add(Counter, 'retries_total', 'Retries that were made, probes aside.', counts.retries ?? 0);
  add(Counter, 'retry_lateness_seconds_total', 'How late those were, summed.', (counts.retry_late_ms ?? 0) / SECOND);
  const byCause = (valueOf: (cause: string) => number): [string, Counts] => [
    'cause',
    Object.fromEntries(TROUBLE_CAUSES.map((cause) => [cause, valueOf(cause)])),
  ];
  add(
    Gauge,
    'own_trouble',
    '1 while this keeps Hookline from sending.',
    byCause((it) => Number(it === trouble?.cause)),
  );
  add(
    Counter,
    'calls_not_made_total',
    "Calls that Hookline's own trouble stopped. They use no attempt.",
    byCause((it) => counts[`trouble:${it}`] ?? 0),
  );
  add(Counter, 'downtime_seconds_total', 'Time in which Hookline could not send.', downtimeMs / SECOND);
  add(
    Gauge,
    'temporal_backlog',
    'Due deliveries that Temporal holds back, once one has waited 10 s.',
    temporalBacklog?.deliveries ?? 0,
  );
  add(Gauge, 'alerts_open', 'Alerts that nobody has acknowledged.', open_alerts);
  registry.registerMetric(durationHistogram(counts) as unknown as Gauge);
  return registry.metrics();
}
