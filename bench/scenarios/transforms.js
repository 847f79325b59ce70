const { READY_MADE_SCRIPTS } = require('../../dist/core/domain/transform/ready-made');
const { startHookline } = require('../senders');
const { sideBySide } = require('../side-by-side');
const { openTraffic } = require('../traffic');

const ROUNDS = 3;
const handlerOf = (statements) => `function handler(webhook) { ${statements}; return webhook; }`;

// The receiver finds each event by the `seq` in its body, so every script keeps that.
const SMALL = handlerOf('webhook.payload = { ...webhook.payload, kind: webhook.eventType }');
const SCRIPTS = {
  None: null,
  'A small one': SMALL,
  CloudEvents: READY_MADE_SCRIPTS.find(({ id }) => id === 'cloudevents').transform,
};
const NEIGHBOURS = {
  'A small one, beside an endless loop': handlerOf('for (;;);'),
  'A small one, beside one that is stuck in a built-in': handlerOf("'a'.repeat(2e7).indexOf('a'.repeat(1e7) + 'b')"),
};

/** With `direct`: what a script costs, and what another tenant's endless script costs a tenant with a small one. */
module.exports = async function* transforms(sized) {
  const hookline = await startHookline();
  const traffics = {};
  for (const [name, transform] of Object.entries(SCRIPTS)) {
    traffics[name] = await openTraffic(hookline, { policy: 'direct', transform });
    await traffics[name].burst(sized(3000));
  }
  const burstOf = (traffic) => () => traffic.burst(sized(4000));
  const medians = await sideBySide(
    ROUNDS,
    Object.fromEntries(Object.entries(traffics).map(([name, traffic]) => [name, burstOf(traffic)])),
  );
  const plainRate = medians.None((run) => run.delivered);

  async function rowOf(Script, traffic, rate) {
    const { p50, p99 } = await traffic.trickle(sized(60));
    return {
      Script,
      'Delivered a second': rate,
      'Of the plain rate': rate / plainRate,
      'Median ms': p50,
      'p99 ms': p99,
    };
  }

  for (const [name, traffic] of Object.entries(traffics)) {
    yield await rowOf(
      name,
      traffic,
      medians[name]((run) => run.delivered),
    );
  }
  const bystander = traffics['A small one'];
  for (const [name, transform] of Object.entries(NEIGHBOURS)) {
    const neighbour = await openTraffic(hookline, { tenants: 1, policy: 'direct', transform });
    await neighbour.publish(1000, { batch: 100 });
    // `burst` would first wait for the machine to be idle.
    const count = sized(4000);
    const target = bystander.receiver.delivered + count;
    const startedMs = performance.now();
    await bystander.publish(count);
    await bystander.receiver.untilDelivered(target);
    yield await rowOf(name, bystander, (1000 * count) / (bystander.receiver.lastDeliveredAt - startedMs));
    await hookline.api.delete(`/v1/webhook-endpoints/${neighbour.endpointIds[0]}`);
  }
};
