// Each file in ../brokers starts a broker, given how many sends are open at once, and gives its `name`, an endpoint's
// `destination`, `send(body, headers)` by the bare client with the same acknowledgement, `stop()`, and perhaps `empty()`.
const fs = require('node:fs');
const path = require('node:path');
const { until } = require('../../test/support/until');
const { startHookline } = require('../senders');
const { inParallel, quantile } = require('../timing');
const { openTraffic } = require('../traffic');

const FOLDER = path.join(__dirname, '../brokers');
const ENDPOINTS = 4;
const MOST_OPEN = ENDPOINTS * 64;
const ROUNDS = 3;
const HEADERS = {
  'webhook-id': `evt_${'0'.repeat(32)}`,
  'webhook-timestamp': '1800000000',
  'webhook-signature': `v1,${'A'.repeat(43)}=`,
  'content-type': 'application/json',
};

/** Hookline's time runs from the first publish, in batches, until it has recorded the last acknowledgement. */
async function compare(hookline, broker, count) {
  const { destination } = broker;
  const traffic = await openTraffic(hookline, { tenants: ENDPOINTS, policy: 'direct', url: null, destination });
  const body = traffic.nextEvent();

  async function throughHookline() {
    await traffic.publish(count, { batch: 100 });
    for (const id of traffic.endpointIds) {
      const isDrained = async () => (await hookline.api.get(`/v1/webhook-endpoints/${id}`)).backlog.pending === 0;
      await until(isDrained, { everyMs: 20 });
    }
  }
  async function rateOf(run) {
    await broker.empty?.();
    const startedMs = performance.now();
    await run();
    return (1000 * count) / (performance.now() - startedMs);
  }

  const rates = { bare: [], hookline: [] };
  // The first round only warms up the broker and both clients.
  for (let round = 0; round <= ROUNDS; round++) {
    rates.bare.push(await rateOf(() => inParallel(count, MOST_OPEN, () => broker.send(body, HEADERS))));
    rates.hookline.push(await rateOf(throughHookline));
  }
  const { data: failed } = await hookline.api.get('/v1/deliveries?status=undelivered&limit=1');
  if (failed.length > 0) throw new Error(`A delivery failed: ${failed[0].error_message}`);

  const [bare, ours] = Object.values(rates).map((all) => quantile(all.slice(1), 0.5));
  return { Broker: broker.name, 'Bare client, a second': bare, 'Hookline, a second': ours, Ratio: ours / bare };
}

module.exports = async function* brokers(sized) {
  const hookline = await startHookline();
  for (const file of fs.readdirSync(FOLDER)) {
    const broker = await require(path.join(FOLDER, file))(MOST_OPEN);
    yield await compare(hookline, broker, sized(4000)).finally(broker.stop);
  }
};
