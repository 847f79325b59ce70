const { until } = require('../../test/support/until');
const { startHookline, untilNonePending } = require('../senders');
const { elapsedMs } = require('../timing');
const { openTraffic } = require('../traffic');

/** Restarts a full store with a retention that all of it has outlived, and goes on sending while it is removed. */
module.exports = async function* retention(sized) {
  const count = sized(50_000);
  const hookline = await startHookline();
  const healthy = await openTraffic(hookline, { policy: 'direct' });
  const old = await openTraffic(hookline, { policy: 'direct', tenants: 1 });
  await old.burst(count, { batch: 500 });
  await untilNonePending(hookline);
  await hookline.kill('SIGTERM');

  await hookline.start({ HOOKLINE_RETENTION: '1s' });
  const isEmpty = async (list) =>
    (await hookline.api.get(`/v1/${list}?tenant_id=${old.tenantIds[0]}&limit=1`)).data.length === 0;
  const isAllGone = async () => (await isEmpty('deliveries')) && isEmpty('events');
  const removalMs = elapsedMs(() => until(isAllGone, { timeoutMs: 300_000, everyMs: 100 }));
  const { p50, max } = await healthy.trickle(1, removalMs);
  yield {
    'Deliveries removed': count,
    'Removed/s': (1000 * count) / (await removalMs),
    'Median latency meanwhile, ms': p50,
    'Slowest ms': max,
  };
};
