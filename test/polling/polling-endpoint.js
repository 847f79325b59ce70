const { takeTurns } = require('../../dist/core/dispatch/turns');
const { Capacity } = require('../../dist/core/dispatch/capacity');
const { takeOverdueWithFetches } = require('../../dist/core/operations/polling/end-fetches');
const { deadlinesIn } = require('../../dist/core/store/queries/deliveries/deliveries');
const { queuesToWake } = require('../../dist/core/store/queries/endpoints/turns');
const { lockDowntime, writeDowntime } = require('../../dist/core/store/queries/upkeep/downtime');

let made = 0;

/** A polling endpoint in a tenant of its own. `service` has `api` and `apiAs`. `policy` is a name or a definition. */
async function addPollingEndpoint({ api, apiAs }, { policy, ...fields } = {}) {
  const tenant_id = `poll-${process.pid}-${Date.now()}-${++made}`;
  if (typeof policy === 'object') await api.put(`/v1/policies/${tenant_id}`, policy);
  await api.post('/v1/tenants', { id: tenant_id, default_policy: typeof policy === 'object' ? tenant_id : policy });
  const endpoint = await api.post('/v1/webhook-endpoints', { tenant_id, destination: { type: 'poll' }, ...fields });
  const path = `/v1/webhook-endpoints/${endpoint.id}`;
  const consumer = apiAs(endpoint.poll_token);
  return {
    ...endpoint,
    path,
    consumer,
    poll: async (body = {}) => (await consumer.post(`${path}/poll`, body)).data,
    /** Takes a count, or each event's fields. Gives the ids of the deliveries. */
    async publish(given = 1) {
      const each = typeof given === 'number' ? Array.from({ length: given }, () => ({})) : given;
      const events = each.map((its, n) => ({ tenant_id, type: 'invoice.paid', data: { n }, ...its }));
      return (await api.post('/v1/events/batch', { events })).data.map((event) => event.deliveries[0].id);
    },
  };
}

const idsOf = (messages) => messages.map((message) => message.delivery_id);

/** For an API that runs in this process: moves its clock ahead, and does what a worker would have done by then. */
async function passTime({ store, skip }, ms) {
  const { db, clock } = store;
  const capacity = () => new Capacity({ openCalls: 100, workflowStarts: 0 }, 0);
  skip(ms);
  await db.transaction(async (tx) => writeDowntime(tx, { ...(await lockDowntime(tx)), seen_at: clock.now() }));
  for (const stage of ['sending', 'delayed']) {
    const due = await deadlinesIn(db, stage, clock.now(), 1000);
    await takeOverdueWithFetches({ store, log: { info() {} } }, stage, due, capacity());
  }
  for (let ids; (ids = await queuesToWake(db, clock.now(), 200)).length > 0;) {
    await takeTurns(store, new Map(ids.map((id) => [id, 1])), capacity());
  }
}

module.exports = { addPollingEndpoint, idsOf, passTime };
