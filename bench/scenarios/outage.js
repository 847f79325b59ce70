const { setTimeout: sleep } = require('node:timers/promises');
const { until } = require('../../test/support/until');
const { openBystander } = require('../bystander');
const { startReceiver } = require('../receiver');
const { MODES, startHookline } = require('../senders');
const { openTraffic } = require('../traffic');
const { settle, startCpuClock } = require('../usage');

const IDLE_MS = 5000;

/** One receiver responds 503 to every event under `standard`, and then comes back. */
module.exports = async function* outage(sized) {
  for (const mode of MODES) {
    const count = sized(mode === 'direct' ? 10_000 : 1000, 50);
    const hookline = await startHookline();
    const bystander = await openBystander(hookline, mode);
    let status = 204;
    const receiver = await startReceiver({ answer: () => status });
    const traffic = await openTraffic(hookline, { tenants: 1, receiver, policy: mode });
    await traffic.burst(count / 4, { batch: 100 });
    const healthy = await traffic.burst(count / 2, { batch: 100 });

    status = 503;
    const [callsBefore, target] = [receiver.calls, receiver.delivered + count];
    const endpoint = () => hookline.api.get(`/v1/webhook-endpoints/${traffic.endpointIds[0]}`);
    const [lateness] = await Promise.all([bystander.timeRetries(sized(16)), traffic.publish(count, { batch: 100 })]);
    await until(async () => (await endpoint()).backlog.queued === 0, { timeoutMs: Infinity, everyMs: 250 });
    await settle({ quietForMs: IDLE_MS });
    const cpuSince = startCpuClock();
    await sleep(IDLE_MS);
    const { sender, temporal } = cpuSince(IDLE_MS);
    const calls = receiver.calls - callsBefore;

    status = 204;
    const probeAt = Date.parse((await endpoint()).circuit.next_probe_at);
    const firstAt = await new Promise((resolve) => (receiver.onDelivered = () => resolve(performance.now())));
    const probeLateMs = Date.now() - probeAt;
    await receiver.untilDelivered(target);
    yield {
      'First attempt': `\`${mode}\``,
      Events: count,
      'Calls an event': calls / count,
      'Then CPU, % of a core': 100 * (sender + temporal),
      "Another's retry late by, median ms": lateness['Retry late by, median ms'],
      'Probe late by, ms': probeLateMs,
      'Catch-up, of the healthy rate': (1000 * count) / (receiver.lastDeliveredAt - firstAt) / healthy.delivered,
    };
    await hookline.stop();
  }
};
