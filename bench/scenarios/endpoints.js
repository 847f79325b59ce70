const { setTimeout: sleep } = require('node:timers/promises');
const { until } = require('../../test/support/until');
const { countEndpointWorkflows, startHookline } = require('../senders');
const { elapsedMs, medianMs } = require('../timing');
const { openTraffic, openWarmTraffic } = require('../traffic');
const { memoryMb, settle, startCpuClock } = require('../usage');

const IDLE_MS = 30_000;

module.exports = async function* endpoints(sized) {
  const hookline = await startHookline();
  let total = (await openWarmTraffic(hookline, 'direct', sized)).endpointIds.length;

  async function grow(tenants, endpointsEach) {
    let traffic;
    const ms = await elapsedMs(async () => {
      traffic = await openTraffic(hookline, { policy: 'direct', tenants, endpointsEach });
    });
    total += tenants * endpointsEach;
    return { traffic, created: (1000 * tenants * endpointsEach) / ms };
  }

  async function rowOf(created) {
    const areRunning = async () => (await countEndpointWorkflows(hookline)) >= total;
    const startingMs = await elapsedMs(() => until(areRunning, { timeoutMs: Infinity, everyMs: 5000 }));
    await settle();
    const cpuSince = startCpuClock();
    await sleep(IDLE_MS);
    const idlePercent = cpuSince(IDLE_MS / 100);
    const timeOf = (path) => medianMs(9, () => hookline.call('GET', path));
    return {
      Endpoints: total,
      'Created/s': created,
      'Workflows running after s': startingMs / 1000,
      'Idle CPU %': idlePercent.sender,
      "Temporal's idle CPU %": idlePercent.temporal,
      'Memory MB': memoryMb(hookline.pid()).now,
      'Stats ms': await timeOf('/v1/stats?range=24h'),
      'Search ms': await timeOf('/v1/webhook-endpoints?q=nowhere'),
    };
  }

  yield await rowOf(null);
  const many = await grow(sized(10_000), 1);
  yield await rowOf(many.created);
  yield await rowOf((await grow(sized(400, 1), 100)).created);

  for (const round of ['first', 'second']) {
    const { endpointIds } = many.traffic;
    const { delivered, cpuMs } = await many.traffic.burst(endpointIds.length);
    yield {
      'Each endpoint gets': `Its ${round} event`,
      Endpoints: endpointIds.length,
      'Delivered/s': delivered,
      'CPU ms each': cpuMs.sender,
    };
  }
};
