const { until } = require('../../test/support/until');
const { startReceiver } = require('../receiver');
const { MODES, startHookline, storeRetryingPolicy, untilNonePending } = require('../senders');
const { elapsedMs } = require('../timing');
const { openTraffic } = require('../traffic');

const EVENTS = { direct: 10_000, workflow: 300 };

module.exports = async function* recovery(sized) {
  const hookline = await startHookline();
  const { api } = hookline;
  for (const mode of MODES) {
    const count = sized(EVENTS[mode]);
    const since = new Date().toISOString();
    let status = 503;
    const receiver = await startReceiver({ answer: () => status });
    const policy = await storeRetryingPolicy(hookline, mode, { delays: [] });
    const traffic = await openTraffic(hookline, { receiver, policy, tenants: 1 });
    await traffic.publish(count, { batch: 500 });
    await untilNonePending(hookline);

    status = 204;
    const path = `/v1/webhook-endpoints/${traffic.endpointIds[0]}/recoveries`;
    const dryRunMs = await elapsedMs(() => api.post(path, { since, dry_run: true }));
    const { delivered, cpuMs } = await traffic.measure(count, () => api.post(path, { since }));
    await until(async () => (await api.get(path)).data[0].status === 'completed');
    yield {
      'First attempt': `\`${mode}\``,
      Events: count,
      'Dry run ms': dryRunMs,
      'Delivered/s': delivered,
      'CPU ms each': cpuMs.sender,
    };
  }
};
