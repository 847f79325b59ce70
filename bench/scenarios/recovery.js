const { until } = require('../../test/support/until');
const { startReceiver } = require('../receiver');
const { startHookline, storeRetryingPolicy, untilNonePending } = require('../senders');
const { elapsedMs } = require('../timing');
const { openTraffic } = require('../traffic');

/** The largest comes last, as its endpoints' workflows are started and signalled in the background for some minutes. */
const CASES = [
  { mode: 'direct', tenants: 1, eventsEach: 10_000 },
  { mode: 'workflow', tenants: 30, eventsEach: 10 },
  { mode: 'direct', tenants: 2000, eventsEach: 10 },
];

/** Measures the same endpoints twice: with new events while they are healthy, and with one recovery after an outage. */
async function measure(hookline, { mode, tenants, eventsEach }) {
  const { api } = hookline;
  const count = tenants * eventsEach;
  let status = 204;
  const receiver = await startReceiver({ answer: () => status });
  const policy = await storeRetryingPolicy(hookline, mode, { delays: [] });
  const traffic = await openTraffic(hookline, { receiver, policy, tenants });
  // The first burst compiles the code and opens the connections.
  await traffic.burst(count, { batch: 500 });
  const healthy = await traffic.burst(count, { batch: 500 });

  const since = new Date().toISOString();
  status = 503;
  await traffic.publish(count, { batch: 500 });
  await untilNonePending(hookline);
  status = 204;

  const dryRunMs = await elapsedMs(() => api.post('/v1/recoveries', { since, dry_run: true }));
  const { delivered, cpuMs } = await traffic.measure(count, () => api.post('/v1/recoveries', { since }));
  await until(async () => (await api.get('/v1/recoveries')).data[0].arrived === count);
  return {
    'First attempt': `\`${mode}\``,
    Tenants: tenants,
    Events: count,
    'Dry run ms': dryRunMs,
    'Healthy, delivered/s': healthy.delivered,
    'Recovery, delivered/s': delivered,
    Ratio: delivered / healthy.delivered,
    'CPU ms each': cpuMs.sender,
  };
}

module.exports = async function* recovery(sized) {
  const hookline = await startHookline();
  for (const { mode, tenants, eventsEach } of CASES) {
    const size = tenants === 1 ? { tenants, eventsEach: sized(eventsEach) } : { tenants: sized(tenants), eventsEach };
    yield await measure(hookline, { mode, ...size });
  }
};
