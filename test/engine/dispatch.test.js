const { Capacity } = require('../../dist/core/dispatch/capacity');
const { ANY_TIME, takeOverdue } = require('../../dist/core/dispatch/deadlines');
const { takeTurns } = require('../../dist/core/dispatch/turns');
const { MINUTE, SECOND } = require('../../dist/core/domain/duration');
const { deadlinesIn } = require('../../dist/core/store/queries/deliveries/deliveries');
const { sql } = require('../../dist/core/store/sql');
const { DIALECTS, useStores } = require('../store/stores');
const { until } = require('../support/until');
const { startSimulation } = require('./simulation');

const stores = useStores();
const DIRECT = { first_attempt: 'direct' };

describe.each(DIALECTS)('%s', (dialect) => {
  let sim;
  beforeEach(async () => (sim = await startSimulation(stores, dialect)));

  test('a turn is divided equally by tenant, and then by endpoint', async () => {
    const first = await sim.addEndpoint({ policy: DIRECT });
    const sibling = await sim.addEndpoint({ policy: DIRECT, tenant_id: first.tenant_id });
    const other = await sim.addEndpoint({ policy: DIRECT });
    for (const endpoint of [first, sibling, other]) await endpoint.publish(30);
    const { calls } = await sim.turn('direct:new', 20);
    const shareOf = ({ id }) => calls.filter((call) => call.endpoint.id === id).length;
    expect([first, sibling, other].map(shareOf)).toEqual([5, 5, 10]);
  });

  test('a worker with no room leaves the queue in line for one that has', async () => {
    const endpoint = await sim.addEndpoint({ policy: DIRECT });
    await endpoint.publish(2);
    const full = new Capacity({ openCalls: 100, workflowStarts: 1 }, 100);
    expect((await takeTurns(sim.store, new Map([[endpoint.id, 2]]), full)).calls).toEqual([]);
    expect(full.wasFull).toBe(true);
    expect((await sim.turn('direct:new')).calls).toHaveLength(2);
  });

  test("a storm's retries wait as rows, while a lone delivery's sleep in one workflow", async () => {
    const policy = { extends: 'omi', retry: { delays: ['3s'], window: '1m' } };
    const lone = await sim.addEndpoint({ policy, respond: () => 503 });
    await lone.publish();
    await sim.run(30 * SECOND);
    expect([lone.calls.length, sim.workflowRuns]).toEqual([11, 1]);

    const storm = await sim.addEndpoint({ policy, respond: () => 503 });
    const ids = await storm.publish(30);
    await sim.run(SECOND);
    // Their timers fire late, as they do when Temporal cannot keep up.
    await sim.jump(10 * SECOND);
    await sim.run(0);
    expect(await sim.rows(ids)).toMatchObject(ids.map(() => ({ stage: 'delayed', attempt_count: 2 })));
  });

  test.each([
    ['the late 200 first', [0, 1]],
    ['the 409 first', [1, 0]],
  ])('when a lease has run out and two calls end, the row shows the one that delivered it: %s', async (_, order) => {
    const results = [200, 409];
    const endpoint = await sim.addEndpoint({ policy: { ...DIRECT, retry: null } });
    const ids = await endpoint.publish();
    const [first] = (await sim.turn('direct:new')).calls;
    const ends = [];
    endpoint.respond = () => new Promise((resolve) => ends.push(resolve));
    const sends = [sim.sender.sendDirectly(first)];
    await until(() => ends.length === 1);
    await sim.jump(MINUTE);
    const due = await deadlinesIn(sim.store.db, 'sending', sim.now(), 10);
    sends.push(sim.sender.sendDirectly((await takeOverdue(sim.store, 'sending', due, sim.capacity())).calls[0]));
    await until(() => ends.length === 2);
    for (const at of order) await (ends[at](results[at]), sends[at]);

    expect(await sim.rows(ids)).toMatchObject([{ status: 'delivered', response_status: 200, error_class: null }]);
    expect((await endpoint.view()).queue).toMatchObject({ sending: 0, queued: 0 });
  });

  test("a deleted tenant's overdue rows are swept once, and then stand in nobody's way", async () => {
    const endpoint = await sim.addEndpoint({ respond: () => 500 });
    await endpoint.publish(3);
    await sim.run(0);
    const { db } = sim.store;
    await db.transaction(async (tx) => tx.run(sql`delete from endpoint_queues`));
    const overdue = () => deadlinesIn(db, 'sleeping', ANY_TIME, 10);
    expect(await overdue()).toHaveLength(3);
    await takeOverdue(sim.store, 'sleeping', await overdue(), sim.capacity());
    expect(await overdue()).toEqual([]);
  });
});

test('however many endpoints hang, healthy ones and first calls have room', () => {
  const capacity = new Capacity({ openCalls: 1000, workflowStarts: 1 }, 0);
  function fill(endpointClass, most) {
    const queue = { starting: 0, sending: 0 };
    while (queue.sending < most && capacity.takeCall(queue, endpointClass, { data_length: 10 })) queue.sending++;
    return queue.sending;
  }
  const hanging = Array.from({ length: 100 }, () => fill('slow', 64));
  expect([hanging[0], hanging.at(-1), fill('new', 64)]).toEqual([64, 1, 1]);
  Array.from({ length: 1000 }, () => fill('slow', 1));
  expect([fill('new', 1), fill('healthy', 64)]).toEqual([0, 64]);
});
