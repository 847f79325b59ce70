const { until } = require('../test/support/until');
const { countEndpointWorkflows, MODES, startHookline } = require('./senders');
const { inParallel } = require('./timing');
const { openTraffic, openWarmTraffic } = require('./traffic');
const { memoryMb, settle } = require('./usage');

/** A service with every neighbour's endpoints, once the work of creating those is over. */
async function prepare(mode, neighbours) {
  const hookline = await startHookline();
  const traffics = [];
  for (const { open } of neighbours) {
    traffics.push(await openTraffic(hookline, { policy: mode, ...(await open(hookline, mode)) }));
  }
  const endpoints = traffics.flatMap((traffic) => traffic.endpointIds).length;
  await until(async () => (await countEndpointWorkflows(hookline)) >= endpoints, { timeoutMs: Infinity, everyMs: 500 });
  return { mode, hookline, traffics };
}

/**
 * Rows for the latency of healthy endpoints: alone, and then beside each neighbour, under both modes. A neighbour has a
 * `name`, `open(hookline, mode)` giving the options of its traffic, and `disturb(traffic)`. The timing starts once that
 * has resolved, or with `meanwhile` as it begins.
 */
async function* besideNeighbours(sized, samples, neighbours) {
  for (const { mode, hookline, traffics } of await Promise.all(MODES.map((each) => prepare(each, neighbours)))) {
    const healthy = await openWarmTraffic(hookline, mode, sized);
    const quiet = await healthy.trickle(sized(samples));
    const rowOf = (name, { p50, p99, max, missing }) => ({
      'First attempt': `\`${mode}\``,
      Beside: name,
      'Median ms': p50,
      'p99 ms': p99,
      'p99 over quiet': p99 / quiet.p99,
      'Slowest ms': max,
      'Not arrived': missing,
      'Memory MB': memoryMb(hookline.pid()).now,
    });
    yield rowOf('Nothing', quiet);

    for (const [at, { name, disturb, meanwhile }] of neighbours.entries()) {
      const earlierIds = traffics[at - 1]?.endpointIds ?? [];
      await inParallel(earlierIds.length, 8, (n) => hookline.api.post(`/v1/webhook-endpoints/${earlierIds[n]}/pause`));
      await settle();
      const disturbed = disturb(traffics[at]);
      if (!meanwhile) await disturbed;
      yield rowOf(name, await healthy.trickle(sized(samples), disturbed));
    }
    await hookline.stop();
  }
}

module.exports = { besideNeighbours };
