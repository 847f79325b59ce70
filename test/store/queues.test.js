// The queries by which the background loops find their work.
const { URGENT } = require('../../dist/core/domain/endpoint/queue');
const { pendingAfter, setOrderingKeys } = require('../../dist/core/store/queries/deliveries/ordering');
const deliveries = require('../../dist/core/store/queries/deliveries/deliveries');
const { lockTenantHeads } = require('../../dist/core/store/queries/accounts/tenants');
const fanOuts = require('../../dist/core/store/queries/events/fan-outs');
const {
  lockQueues,
  readQueues,
  reconsiderQueues,
  updateQueues,
} = require('../../dist/core/store/queries/endpoints/queues');
const changes = require('../../dist/core/store/queries/endpoints/health-changes');
const operatorEvents = require('../../dist/core/store/queries/events/operator-events');
const { readOverview } = require('../../dist/core/store/queries/upkeep/overview');
const { raw, sql } = require('../../dist/core/store/sql');
const turns = require('../../dist/core/store/queries/endpoints/turns');
const { addDeliveries, addEndpoint, idAt, idsOf } = require('./rows');
const { DIALECTS, useStores, write } = require('./stores');

const stores = useStores();

describe.each(DIALECTS)('%s', (dialect) => {
  let store, db;
  beforeAll(async () => ({ db } = store = await stores.store(await stores.newLocation(dialect))));
  beforeEach(() =>
    write(db, (tx) =>
      ['endpoint_queues', 'endpoints', 'deliveries'].forEach((it) => tx.run(sql`delete from ${raw(it)}`)),
    ),
  );

  async function addQueue(fields, endpointFields) {
    const endpoint = await addEndpoint(store, endpointFields);
    await db.transaction(async (tx) => {
      const { queue } = (await lockQueues(store, tx, [endpoint.id])).get(endpoint.id);
      updateQueues(tx, [{ ...queue, ...fields }]);
    });
    return endpoint;
  }
  const signalledAt = async (now) => (await changes.dueHealthChanges(db, now, 10)).map((it) => it.endpoint_id);

  test('a queue comes back with its endpoint and policy, and an unknown one is left out', async () => {
    const fields = { queued: 2, speed: 'slow', rate_window: [[5, 1]], tally: { failing_since: 3, gone_at: [4] } };
    const endpoint = await addQueue(fields, { policy: 'omi' });
    const views = await readQueues(store, db, [endpoint.id, endpoint.id, 'unknown']);
    expect([...views.values()]).toMatchObject([{ queue: fields, endpoint, policy: { name: 'omi' } }]);
  });

  test('tenants take turns in order, and their queues by how long they have waited', async () => {
    const inGroup = (tenant_id, turn_at, dispatch_group = 'direct:new') =>
      addQueue({ dispatch_group, turn_at }, { tenant_id });
    const [late, early] = [await inGroup('a', 2), await inGroup('a', 1)];
    await Promise.all([inGroup('b', 1, 'direct:slow'), inGroup('c', 1), inGroup('d', 1)]);
    expect(await turns.tenantsInGroup(db, 'direct:new', '', 10)).toEqual(['a', 'c', 'd']);
    expect(await turns.tenantsInGroup(db, 'direct:new', '', 2)).toEqual(['a', 'c']);
    expect(await turns.tenantsInGroup(db, 'direct:new', 'd', 2)).toEqual([]);
    expect(await turns.queuesInGroup(db, 'direct:new', 'a', 10)).toEqual([early.id, late.id]);
  });

  test('queues wake on time, and at once after a change of policy', async () => {
    expect(await turns.nextWakeAt(db)).toBeNull();
    const [soon, failing] = [
      await addQueue({ wake_at: 10 }),
      await addQueue({ wake_at: 20, tally: { failing_since: 1 } }),
    ];
    expect(await turns.nextWakeAt(db)).toBe(10);
    expect(await turns.queuesToWake(db, 19, 10)).toEqual([soon.id]);
    await write(db, (tx) => reconsiderQueues(tx, 5));
    expect(await turns.queuesToWake(db, 5, 10)).toHaveLength(2);
    expect(await signalledAt(5)).toEqual([failing.id]);
  });

  test("an endpoint's queue is in order of due time, and leases fall due", async () => {
    const endpoint = await addEndpoint(store);
    const [second, head, sending, starting] = await addDeliveries(store, endpoint, [
      { queued_at: 2 },
      { queued_at: 0 },
      { stage: 'sending', deadline_at: 50 },
      { stage: 'starting', deadline_at: 50 },
      { queued_at: 3 },
    ]);
    expect(await deliveries.headOfQueue(db, endpoint.id, 2)).toEqual([head, second]);
    expect(await deliveries.deadlinesIn(db, 'sending', 49, 10)).toEqual([]);
    await write(db, deliveries.expireLeases);
    expect(idsOf(await deliveries.deadlinesIn(db, 'sending', 1, 10))).toEqual([sending.id]);
    expect(idsOf(await deliveries.deadlinesIn(db, 'starting', 1, 10))).toEqual([starting.id]);
  });

  test('ordering takes in the pending deliveries, replays aside, and lets them go again', async () => {
    const endpoint = await addEndpoint(store);
    const event = { ordering_key: 'k' };
    const [, , keyed, blocked, keyless] = await addDeliveries(store, endpoint, [
      { event, status: 'dead' },
      { event, replay_of: 'dlv_0' },
      { event },
      { event, stage: 'blocked' },
      {},
    ]);
    const ids = (await pendingAfter(db, endpoint.id, '', 10)).map(({ id }) => id);
    await write(db, (tx) => setOrderingKeys(tx, ids, true));
    expect((await deliveries.firstWithKey(db, endpoint.id, 'k')).id).toBe(keyed.id);
    expect((await deliveries.firstWithKey(db, endpoint.id, '')).id).toBe(keyless.id);
    await write(db, (tx) => setOrderingKeys(tx, ids, false));
    expect(await deliveries.findDelivery(db, blocked.id)).toMatchObject({ stage: 'queued', ordering_key: null });
  });

  test('a change of health goes to one worker, urgent ones first, and comes up again later', async () => {
    const [ordinary, urgent] = [await addQueue({ signal_at: 5 }), await addQueue({})];
    await write(db, (tx) => changes.markHealthChanged(tx, [urgent.id], URGENT));
    await write(db, (tx) => changes.markHealthChanged(tx, [urgent.id, ordinary.id], 99));
    expect(await signalledAt(10)).toEqual([urgent.id, ordinary.id]);
    const due = await changes.dueHealthChanges(db, 10, 10);
    const taken = await Promise.all([
      changes.takeHealthChanges(db, due, 10, 30),
      changes.takeHealthChanges(db, due, 10, 30),
    ]);
    expect(taken.flat()).toHaveLength(2);
    expect([await signalledAt(29), (await signalledAt(30)).length]).toEqual([[], 2]);
  });

  test('when Temporal has lost its workflows, endpoints that wait for something come first', async () => {
    const [well, paused] = [await addQueue({}), await addQueue({}, { status: 'paused' })];
    const deleted = await addQueue({}, { status: 'deleted' });
    await write(db, (tx) =>
      [paused, well, deleted].forEach(({ id }, at) => changes.noteWorkflowsStarted(tx, [id], at)),
    );
    // A deleted endpoint's workflow ends, and Temporal forgets it after a while, so it cannot be the marker.
    expect(await changes.markerEndpointId(db)).toBe(well.id);
    await write(db, (tx) => changes.markWorkflowsLost(tx, Date.now()));
    expect(await signalledAt(Date.now())).toEqual([paused.id, well.id]);
    expect(await changes.markerEndpointId(db)).toBeUndefined();
  });

  test("operator events wait in order until they are deleted, and the operator's own make none", async () => {
    const subjects = ['a', 'operator', 'b'].map((tenant_id) => ({ tenant_id }));
    await write(db, (tx) => operatorEvents.addOperatorEvents(tx, 'hookline.endpoint.disabled', subjects));
    const oldest = await operatorEvents.oldestOperatorEvents(db, 1);
    await write(db, (tx) => operatorEvents.deleteOperatorEvents(tx, oldest));
    const all = [...oldest, ...(await operatorEvents.oldestOperatorEvents(db, 10))];
    expect(all.map(({ data }) => JSON.parse(data).tenant_id)).toEqual(['a', 'b']);
  });

  test('a fan-out is found once it is old, and taken once', async () => {
    const made = { id: idAt('row', 10), tenant_id: 'a', first_seq: 1, deliveries: [['dlv_1', 'ep_1', 'evt_1']] };
    await write(db, (tx) => fanOuts.insertFanOuts(tx, [made]));
    expect(await fanOuts.oldestFanOut(db, 10)).toBeUndefined();
    expect(await fanOuts.oldestFanOut(db, 11)).toEqual({ id: made.id, tenant_id: 'a' });
    expect([await fanOuts.promisedTo(db, 'a'), await fanOuts.promisedTo(db, 'b')]).toEqual([made.deliveries, []]);
    const take = () =>
      write(db, async (tx) => {
        await lockTenantHeads(tx, ['default']);
        return (await fanOuts.takeOldestFanOuts(tx, 'a', 1000)).promised;
      });
    expect((await Promise.all([take(), take()])).flat()).toEqual(made.deliveries);
  });

  test('the overview sums the queues of all, of a tenant or of an endpoint', async () => {
    const busy = await addQueue(
      { queued: 2, sending: 1, sleeping: 4, tally: { failing_since: 1 } },
      { tenant_id: 'a' },
    );
    const idle = await addQueue({}, { tenant_id: 'a', status: 'paused' });
    await addQueue({ blocked: 1 }, { status: 'disabled' });
    await addDeliveries(store, busy, [{ queued_at: 0 }, { queued_at: 77 }]);
    expect(await readOverview(db, { tenant_id: null })).toEqual({
      backlog: { pending: 8, queued: 3, in_flight: 1, oldest_queued_at: 77 },
      endpoints: { active: 1, paused: 1, disabled: 1, failing: 1, open_circuits: 0 },
      open_alerts: 0,
    });
    expect(await readOverview(db, { tenant_id: 'a' })).toMatchObject({ backlog: { pending: 7 } });
    expect(await readOverview(db, { tenant_id: 'a', endpoint_id: idle.id })).toMatchObject({
      backlog: { pending: 0, oldest_queued_at: null },
      endpoints: { active: 0, paused: 1, failing: 0 },
    });
  });
});
