const { startHangingReceiver } = require('../receiver');
const { startHookline } = require('../senders');
const { elapsedMs, medianMs } = require('../timing');
const { openTraffic, openWarmTraffic } = require('../traffic');
const { memoryMb } = require('../usage');

/** Deliveries pile up for one endpoint that hangs, under the default policy. */
module.exports = async function* backlog(sized) {
  const hookline = await startHookline();
  const healthy = await openWarmTraffic(hookline, 'workflow', sized);
  const stuck = await openTraffic(hookline, { receiver: await startHangingReceiver(), tenants: 1 });
  const readOverview = () =>
    Promise.all(['/v1/stats?range=24h', '/v1/deliveries?status=pending'].map((path) => hookline.call('GET', path)));

  let waiting = 0;
  for (const target of [0, sized(100_000), sized(500_000), sized(1_000_000)]) {
    const added = target - waiting;
    const publishingMs = await elapsedMs(() => stuck.publish(added, { batch: 1000, bytes: 100 }));
    waiting = target;
    const { now, peak } = memoryMb(hookline.pid());
    const { p50, p99 } = await healthy.trickle(sized(80));
    yield {
      Waiting: waiting,
      'Accepted/s': added > 0 ? (1000 * added) / publishingMs : null,
      'Memory MB': now,
      'Peak MB': peak,
      'Healthy median ms': p50,
      'Healthy p99 ms': p99,
      'Stats and pending list ms': await medianMs(9, readOverview),
    };
  }
};
