const { randomUUID } = require('node:crypto');
const { startHookline } = require('../senders');
const { inParallel, quantile } = require('../timing');
const { openWarmTraffic } = require('../traffic');

const PUBLISHERS = 64;
const ROUNDS = 3;

/** The same events through each API, in turns. Svix's SDKs send an idempotency key with every message. */
module.exports = async function* svix(sized) {
  const hookline = await startHookline();
  const traffic = await openWarmTraffic(hookline, 'direct', sized);
  for (const id of traffic.tenantIds) await hookline.api.patch(`/v1/tenants/${id}`, { uid: `uid-${id}` });
  const count = sized(10_000);
  const asMessage = (event) => {
    const [start, tenantId] = /^\{"tenant_id":"([^"]+)","type":"load.test","data"/.exec(event);
    return [
      `/api/v1/app/uid-${tenantId}/msg?with_content=false`,
      `{"eventType":"load.test","payload"${event.slice(start.length)}`,
    ];
  };
  const apis = { '/v1/events': (event) => ['/v1/events', event], "Svix's API": asMessage };

  for (const isKeyed of [false, true]) {
    const rates = new Map(Object.keys(apis).map((name) => [name, []]));
    for (let round = 0; round < ROUNDS; round++) {
      for (const [name, requestOf] of Object.entries(apis)) {
        const publish = () =>
          hookline.call(
            'POST',
            ...requestOf(traffic.nextEvent()),
            isKeyed && { 'idempotency-key': `auto_${randomUUID()}` },
          );
        rates.get(name).push((await traffic.measure(count, () => inParallel(count, PUBLISHERS, publish))).accepted);
      }
    }
    const [native, adapted] = [...rates.values()].map((all) => quantile(all, 0.5));
    yield {
      'Idempotency key': isKeyed ? 'On each' : 'None',
      '/v1/events, a second': native,
      "Svix's API, a second": adapted,
      Ratio: adapted / native,
    };
  }
};
