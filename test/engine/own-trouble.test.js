// Hookline's own trouble is charged to nobody.
const { setTimeout: sleep } = require('node:timers/promises');
const { OwnTrouble } = require('../../dist/core/domain/delivery/own-trouble');
const { DAY, HOUR, MINUTE, SECOND } = require('../../dist/core/domain/duration');
const { ADMIN_KEY } = require('../../dist/core/domain/principal');
const { deleteEndpoint } = require('../../dist/core/operations/endpoints/endpoints');
const { changeStatus } = require('../../dist/core/operations/endpoints/status');
const { heartbeat, redateAfterClockChange } = require('../../dist/core/operations/upkeep/heartbeat');
const { readOwnHealth } = require('../../dist/core/operations/upkeep/own-health');
const { DIALECTS, useStores } = require('../store/stores');
const { startSimulation } = require('./simulation');

const stores = useStores();
const FRAGILE = { first_attempt: 'direct', retry: null, disable: { consecutive_failures: 1 } };
const statusOf = async (endpoint) => (await endpoint.view()).endpoint.status;

describe.each(DIALECTS)('downtime, on %s', (dialect) => {
  test('does not count toward no_success_for', async () => {
    const sim = await startSimulation(stores, dialect);
    const endpoint = await sim.addEndpoint({ policy: { retry: null, disable: { no_success_for: '20s' } } });
    endpoint.respond = () => 500;
    await endpoint.publish();
    await sim.run(5 * SECOND);
    await sim.jump(HOUR);
    await sim.run(14 * SECOND);
    expect(await statusOf(endpoint)).toBe('active');
    await sim.run(2 * SECOND);
    expect(await statusOf(endpoint)).toBe('disabled');
  });

  test('does not count toward retry.window', async () => {
    const sim = await startSimulation(stores, dialect);
    const policy = { retry: { delays: ['1m'], window: '10m', jitter: 0 } };
    const ids = await (await sim.addEndpoint({ policy, respond: () => 500 })).publish();
    await sim.run(MINUTE);
    await sim.jump(DAY);
    await sim.run();
    expect(await sim.rows(ids)).toMatchObject([{ status: 'dead', attempt_count: 12 }]);
  });

  test('does not move a success out of all_dead_within', async () => {
    const sim = await startSimulation(stores, dialect);
    const endpoint = await sim.addEndpoint({ policy: { retry: null, disable: { all_dead_within: '1h' } } });
    await endpoint.publish();
    await sim.run(MINUTE);
    await sim.jump(DAY);
    endpoint.respond = () => 500;
    await endpoint.publish();
    await sim.run(58 * MINUTE);
    expect(await statusOf(endpoint)).toBe('active');
    await sim.run(2 * MINUTE);
    expect(await statusOf(endpoint)).toBe('disabled');
  });

  test('after the clock is set a day ahead and back, limits, retries and rules all go on', async () => {
    const sim = await startSimulation(stores, dialect);
    await sim.jump(DAY);
    const limited = await sim.addEndpoint({ rate_limit: { count: 1, per: '1s' } });
    const policy = { retry: { delays: ['10m'], jitter: 0 }, disable: { no_success_for: '1h' } };
    const failing = await sim.addEndpoint({ policy, respond: () => 500 });
    const ids = [...(await limited.publish(3)), ...(await failing.publish())];
    await sim.run(0);

    expect(await sim.jump(-DAY)).toBe(true);
    await redateAfterClockChange(sim.store);
    await sim.run(11 * MINUTE);
    expect((await sim.rows(ids)).map((row) => row.status)).toEqual(['delivered', 'delivered', 'delivered', 'dead']);
    await sim.run(50 * MINUTE);
    expect(await statusOf(failing)).toBe('disabled');
  });
});

describe('a call that gets no response', () => {
  async function healthyEndpoints(count) {
    const sim = await startSimulation(stores);
    const endpoints = [];
    while (endpoints.length < count) endpoints.push(await sim.addEndpoint({ policy: FRAGILE }));
    for (const endpoint of endpoints) await endpoint.publish();
    await sim.run(SECOND);
    return { sim, endpoints };
  }

  test.each(['connect_failed', 'timeout', 'transport'])(
    'is ours, as %s, while no other can be reached',
    async (kind) => {
      const { sim, endpoints } = await healthyEndpoints(3);
      sim.reach = () => 'connect_failed';
      endpoints[0].respond = () => kind;
      const ids = await endpoints[0].publish(10);
      await sim.run(MINUTE);
      await heartbeat(sim.store, sim.troubles.current);
      expect((await readOwnHealth(sim.store)).trouble).toMatchObject({ cause: 'network' });
      expect(await sim.rows(ids)).toMatchObject(ids.map(() => ({ status: 'pending', attempt_count: 0 })));
      expect((await sim.rows(ids))[0].error_message).toMatch(/its network was down\. This uses no attempt/);
      expect(endpoints[0].calls.length).toBeLessThan(40);

      endpoints[0].respond = () => 204;
      await sim.run(MINUTE);
      expect(await sim.rows(ids)).toMatchObject(ids.map(() => ({ status: 'delivered', attempt_count: 1 })));
      expect([await statusOf(endpoints[0]), sim.troubles.current, await sim.operatorEvents()]).toEqual([
        'active',
        null,
        [],
      ]);
    },
  );

  test.each([
    ['another can be reached', 4, ({ url }) => (url.endsWith('n2') ? 'reached' : 'connect_failed')],
    ['only one other fails with it', 2, () => 'connect_failed'],
  ])("is the receiver's when %s", async (_, count, reach) => {
    const { sim, endpoints } = await healthyEndpoints(count);
    sim.reach = reach;
    endpoints[0].respond = () => 'connect_failed';
    await endpoints[0].publish();
    await sim.run(MINUTE);
    expect(await statusOf(endpoints[0])).toBe('disabled');
  });

  test.each(['dns', 'connect_failed'])(
    'uses no attempt, as %s, when our outage ends before the check',
    async (kind) => {
      const { sim, endpoints } = await healthyEndpoints(3);
      const results = [kind, 204];
      endpoints[0].respond = () => results.shift();
      const ids = await endpoints[0].publish();
      await sim.run(SECOND);
      expect(await sim.rows(ids)).toMatchObject([{ status: 'delivered', attempt_count: 1 }]);
      expect(await statusOf(endpoints[0])).toBe('active');
    },
  );

  test.each([
    ['deleted', (sim, { id }) => deleteEndpoint(sim.store, ADMIN_KEY, id)],
    ['paused', (sim, { id }) => changeStatus(sim.store, ADMIN_KEY, id, 'paused')],
  ])("is the receiver's when the others that fail with it have been %s", async (_, end) => {
    const { sim, endpoints } = await healthyEndpoints(3);
    for (const other of endpoints.slice(1)) await end(sim, other);
    sim.reach = () => 'connect_failed';
    endpoints[0].respond = () => 'connect_failed';
    await endpoints[0].publish();
    await sim.run(SECOND);
    expect([await statusOf(endpoints[0]), sim.troubles.current]).toEqual(['disabled', null]);
  });

  test('is ours when it was cut by an outage that is over by the time that the store responds', async () => {
    const { sim, endpoints } = await healthyEndpoints(6);
    const { db } = sim.store;
    const read = db.all;
    endpoints[0].respond = () => {
      endpoints[0].respond = () => 204;
      sim.reach = () => 'connect_failed';
      db.all = (query) => sleep(50).then(() => ((sim.reach = () => 'reached'), (db.all = read)(query)));
      return 'transport';
    };
    const ids = await endpoints[0].publish();
    await sim.run(MINUTE);
    expect(await sim.rows(ids)).toMatchObject([{ status: 'delivered', attempt_count: 1 }]);
  });

  test("is the receiver's once the others have been gone for a day", async () => {
    const { sim, endpoints } = await healthyEndpoints(3);
    sim.reach = () => 'connect_failed';
    endpoints[0].respond = () => 'connect_failed';
    await sim.run(DAY - MINUTE);
    await endpoints[0].publish();
    await sim.run(50 * SECOND);
    expect(await statusOf(endpoints[0])).toBe('active');
    await sim.run(MINUTE);
    expect([await statusOf(endpoints[0]), sim.troubles.current]).toEqual(['disabled', null]);
  });

  test("is the receiver's when one tenant takes all of its many hosts down", async () => {
    const { sim, endpoints } = await healthyEndpoints(1);
    const own = [await sim.addEndpoint({ policy: FRAGILE })];
    while (own.length < 8) own.push(await sim.addEndpoint({ policy: FRAGILE, tenant_id: own[0].tenant_id }));
    for (const endpoint of own) await endpoint.publish();
    await sim.run(SECOND);
    sim.reach = ({ url }) => (url.endsWith(`/${endpoints[0].tenant_id}`) ? 'reached' : 'connect_failed');
    own[0].respond = () => 'connect_failed';
    await own[0].publish();
    await sim.run(SECOND);
    expect([await statusOf(own[0]), sim.troubles.current]).toEqual(['disabled', null]);
  });

  test("is the receiver's after the clock was set ahead, which looks like a freeze, and back", async () => {
    const { sim, endpoints } = await healthyEndpoints(1);
    const failAfterJump = async (endpoint, ms) => {
      await sim.jump(ms);
      endpoint.respond = () => 'timeout';
      const ids = await endpoint.publish();
      await sim.run(0);
      expect(await sim.rows(ids)).toMatchObject([{ attempt_count: 1, error_class: 'timeout' }]);
    };
    await failAfterJump(endpoints[0], DAY);
    await failAfterJump(await sim.addEndpoint({ policy: FRAGILE }), -DAY);
  });

  test('is ours when the network is back before the check', async () => {
    const { sim, endpoints } = await healthyEndpoints(3);
    const results = ['dns', 'connect_failed', 204];
    sim.reach = () => (results.length === 2 ? 'connect_failed' : 'reached');
    endpoints[0].respond = () => results.shift();
    const ids = await endpoints[0].publish();
    await sim.run(10 * SECOND);
    expect(await sim.rows(ids)).toMatchObject([{ status: 'delivered', attempt_count: 1 }]);
    expect(sim.troubles.current).toBeNull();
  });

  test('is ours when its tunnel was cut as the proxy died, with no other host to ask', async () => {
    const { sim, endpoints } = await healthyEndpoints(1);
    const results = ['transport', 204];
    sim.reach = () => Promise.reject(new OwnTrouble('proxy', 'The proxy is down.'));
    endpoints[0].respond = () => results.shift();
    const ids = await endpoints[0].publish();
    await sim.run(MINUTE);
    expect(await sim.rows(ids)).toMatchObject([{ status: 'delivered', attempt_count: 1 }]);
  });

  test('is ours when the process was frozen during it', async () => {
    const { sim, endpoints } = await healthyEndpoints(1);
    const results = [() => sim.jump(20 * SECOND).then(() => 'timeout'), () => 204];
    endpoints[0].respond = () => results.shift()();
    const ids = await endpoints[0].publish();
    await sim.run(MINUTE);
    expect(await sim.rows(ids)).toMatchObject([{ status: 'delivered', attempt_count: 1 }]);
  });

  test('is ours when the proxy is down, and the delivery says so without naming the proxy', async () => {
    const { sim, endpoints } = await healthyEndpoints(1);
    endpoints[0].respond = () => Promise.reject(new OwnTrouble('proxy', 'The proxy at proxy.internal is down.'));
    const ids = await endpoints[0].publish();
    await sim.run(5 * MINUTE);
    const [row] = await sim.rows(ids);
    expect(row).toMatchObject({ status: 'pending', attempt_count: 0, error_class: 'sender_unavailable' });
    expect(row.error_message).toMatch(
      /^The sender could not make the call: its egress proxy was down, or refused it\./,
    );
    expect(sim.troubles.current).toEqual({ cause: 'proxy', message: 'The proxy at proxy.internal is down.' });
  });
});

test.each(DIALECTS)('on %s, Temporal is named only for what waits long for a workflow', async (dialect) => {
  const sim = await startSimulation(stores, dialect);
  const backlogAfter = async (ms) => {
    await sim.jump(ms);
    await sim.jump(SECOND);
    return (await readOwnHealth(sim.store)).temporalBacklog;
  };
  const limited = await sim.addEndpoint({ rate_limit: { count: 1, per: '1h' } });
  await limited.publish(3);
  await sim.run(SECOND);
  await (await sim.addEndpoint({ policy: { first_attempt: 'direct' } })).publish(2);
  await (await sim.addEndpoint()).publish(5);
  expect(await backlogAfter(SECOND)).toBeNull();
  expect(await backlogAfter(MINUTE)).toMatchObject({
    deliveries: 5,
    message: expect.stringMatching(/first_attempt: direct/),
  });
  await sim.run(SECOND);
  expect(await backlogAfter(MINUTE)).toBeNull();
});
