const { randomUUID } = require('node:crypto');
const { comparePublishers } = require('../publishers');
const { startHookline } = require('../senders');
const { openWarmTraffic } = require('../traffic');

/** The same events through each API, in turns. Svix's SDKs send an idempotency key with every message. */
module.exports = async function* svix(sized) {
  const hookline = await startHookline();
  const traffic = await openWarmTraffic(hookline, 'direct', sized);
  for (const id of traffic.tenantIds) await hookline.api.patch(`/v1/tenants/${id}`, { uid: `uid-${id}` });
  const count = sized(6000);
  const asMessage = (event) => {
    const [start, tenantId] = /^\{"tenant_id":"([^"]+)","type":"load.test","data"/.exec(event);
    return [
      `/api/v1/app/uid-${tenantId}/msg?with_content=false`,
      `{"eventType":"load.test","payload"${event.slice(start.length)}`,
    ];
  };

  for (const isKeyed of [false, true]) {
    const post = (path, body) =>
      hookline.call('POST', path, body, isKeyed && { 'idempotency-key': `auto_${randomUUID()}` });
    const keys = isKeyed ? ', with idempotency keys' : '';
    yield* await comparePublishers(traffic, count, {
      [`\`/v1/events\`${keys}`]: () => post('/v1/events', traffic.nextEvent()),
      [`Svix's API${keys}`]: () => post(...asMessage(traffic.nextEvent())),
    });
  }
};
