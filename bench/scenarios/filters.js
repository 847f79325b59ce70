const { startHookline } = require('../senders');
const { elapsedMs, inParallel } = require('../timing');
const { openTraffic, openWarmTraffic } = require('../traffic');

const FILTER = { $or: Array.from({ length: 49 }, (_, at) => ({ 'lines.sku': `wanted-${at}` })) };

/** A healthy tenant's latency, while events are published to a tenant with 100 filters of 49 conditions. */
module.exports = async function* filters(sized) {
  const hookline = await startHookline();
  const healthy = await openWarmTraffic(hookline, 'direct', sized);
  const { tenantIds } = await openTraffic(hookline, { tenants: 1, endpointsEach: 100, filter: FILTER });
  const eventOf = (lines) => ({ tenant_id: tenantIds[0], type: 'a', data: { lines: Array(lines).fill({ sku: 'a' }) } });
  const batches = (count, size, lines) => () =>
    inParallel(count, 4, () => hookline.call('POST', '/v1/events/batch', { events: Array(size).fill(eventOf(lines)) }));

  const neighbours = {
    Nothing: async () => {},
    'Batches of 1,000 events with 10 lines': batches(sized(4, 1), 1000, 10),
    'Events with 20,000 lines': batches(sized(4, 1), 1, 20_000),
  };
  for (const [Beside, disturb] of Object.entries(neighbours)) {
    const disturbed = elapsedMs(disturb);
    const { p50, p99 } = await healthy.trickle(sized(60), disturbed);
    yield { Beside, 'Median ms': p50, 'p99 ms': p99, "The neighbour's own s": (await disturbed) / 1000 };
  }
};
