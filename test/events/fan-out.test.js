const { setImmediate: nextTurn } = require('node:timers/promises');
const { writeOldestPutOff } = require('../../dist/core/operations/publishing/fan-out');
const { createPublish } = require('../../dist/core/operations/publishing/publish');
const { TimeSlices } = require('../../dist/core/operations/publishing/time-slices');
const { sql } = require('../../dist/core/store/sql');
const { useApiInProcess } = require('../accounts/api-in-process');
const { DIALECTS, write } = require('../store/stores');
const { until } = require('../support/until');

const startApi = useApiInProcess();
const URL = 'http://127.0.0.1:9/hook';
const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const eventOf = (value, fields) => ({
  tenant_id: 'default',
  type: 'a',
  value,
  data: JSON.stringify(value),
  fieldPrefix: '',
  ...fields,
});

describe.each(DIALECTS)('on %s', (dialect) => {
  test('ordered deliveries are written in short commits, and a later event does not pass those left unwritten', async () => {
    const { api, store } = await startApi(dialect);
    for (let n = 0; n < 3; n++) await api.post('/v1/webhook-endpoints', { url: URL, ordered: true });
    /** Publishes with a store that fails after the first commit, as if the process had been killed there. */
    function publishAndDie(events) {
      let commits = 0;
      const transaction = (work) => (commits++ ? Promise.reject(new Error('Killed')) : store.db.transaction(work));
      return createPublish({ store: { ...store, db: { transaction } }, launcher: () => null })(events);
    }
    const written = async () =>
      (await store.db.all(sql`select event_id from deliveries order by event_seq`)).map((row) => row.event_id);
    const inOrder = (count) => many(count, (n) => `e${Math.floor(n / 3)}`);

    await publishAndDie(many(900, (n) => eventOf(n, { id: `e${n}` })));
    await publishAndDie([eventOf(0, { id: 'e900' })]);
    expect(await written()).toEqual(inOrder(1000));
    await writeOldestPutOff(store, 'default');
    expect(await written()).toEqual(inOrder(2000));
    await api.post('/v1/events', { id: 'e901', type: 'a', data: 0 });
    expect(await written()).toEqual(inOrder(2706));
  });

  test('a filter that has just changed applies to the very next event', async () => {
    const {
      api,
      services: { publish },
    } = await startApi(dialect);
    const { id } = await api.post('/v1/webhook-endpoints', { url: URL });
    const matches = async (n) => (await publish([eventOf({ n })]))[0].deliveries.length;
    expect(await matches(1)).toBe(1);
    for (const n of [2, 3]) {
      await api.patch(`/v1/webhook-endpoints/${id}`, { filter: { n } });
      expect([await matches(n - 1), await matches(n)]).toEqual([0, 1]);
    }
  });

  test('a filter that release 0.1.0 stored rounded goes on matching, until it is changed', async () => {
    const { api, store } = await startApi(dialect);
    const { id } = await api.post('/v1/webhook-endpoints', { url: URL, filter: { id: 1234567890123456800 } });
    await write(store.db, (tx) => {
      tx.run(sql`update endpoints set settings = '{"rounded_filter":true,' || substr(settings, 2)`);
      tx.run(sql`update endpoint_queues set revision = 'upgraded'`);
    });
    const matches = async (n) => (await api.post('/v1/events', `{"type":"a","data":{"id":${n}}}`)).deliveries.length;
    const path = `/v1/webhook-endpoints/${id}`;
    expect(await api.patch(path, { filter: (await api.get(path)).filter })).not.toHaveProperty('rounded_filter');
    expect(await matches('1234567890123456789')).toBe(1);
    await api.patch(path, '{"filter":{"id":1234567890123456789}}');
    expect([await matches('1234567890123456789'), await matches('1234567890123456788')]).toEqual([1, 0]);
  });
});

test("one tenant's costly filters neither hold up nor refuse another's events", async () => {
  const { api, services } = await startApi();
  await api.post('/v1/tenants', { id: 'costly' });
  const filter = { $or: many(49, (at) => ({ 'lines.sku': `wanted-${at}` })) };
  await Promise.all(many(5, () => api.post('/v1/webhook-endpoints', { tenant_id: 'costly', url: URL, filter })));
  const costly = eventOf({ lines: many(1000, () => ({ sku: 'a' })) }, { tenant_id: 'costly' });

  const mixed = services.publish([costly, eventOf(1, { id: 'mixed' })]);
  await nextTurn();
  await services.publish([eventOf(2, { id: 'alone' })]);
  expect(await mixed).toMatchObject([{ deliveries: [] }, { id: 'mixed' }]);
  expect((await api.get('/v1/events?tenant_id=default')).data.map(({ id }) => id)).toEqual(['mixed', 'alone']);
});

test("a tenant's endless work leaves turns for another's, and a failure ends only its own job", async () => {
  const slices = new TimeSlices();
  const state = { isOver: false, steps: 0 };
  function* endless() {
    while (!state.isOver) yield state.steps++;
  }
  function* lasting(ms) {
    for (const end = performance.now() + ms; performance.now() < end;) yield;
    throw new Error('Ended');
  }
  const greedy = many(3, () => slices.run('greedy', endless()));
  await expect(slices.run('other', lasting(20))).rejects.toThrow('Ended');
  const stepsSoFar = state.steps;
  await until(() => state.steps > stepsSoFar);
  state.isOver = true;
  await Promise.all(greedy);
});
