// Each way of steering a planner, with and without. When a "without" stops being slow, that steering can go.
const { PLANNER_SETTINGS } = require('../../dist/core/store/drivers/postgres-planner');
const { DELIVERIES, deliveriesOfEvent } = require('../../dist/core/store/queries/deliveries/deliveries');
const { listDeliveries } = require('../../dist/core/store/queries/deliveries/delivery-log');
const { listEventHeads } = require('../../dist/core/store/queries/events/event-log');
const { findEventHeads, findEvents, insertEvents } = require('../../dist/core/store/queries/events/events');
const { raw, Sql } = require('../../dist/core/store/sql');
const { indexesUsedBy } = require('./query-plans');
const { aDelivery, anEvent } = require('./rows');
const { useStores, write } = require('./stores');

const stores = useStores();
const [FEW, MANY] = [700, 2000];
const page = { limit: 50 };

async function addRows(db, tenant_id, count, fields) {
  const events = Array.from({ length: count }, (_, n) =>
    anEvent({ tenant_id, id: `${tenant_id}${n}`, tags: `["c${n % 9}"]` }),
  );
  const endpoint = { id: `ep_${tenant_id}`, tenant_id };
  await write(db, (tx) => {
    insertEvents(tx, events);
    tx.insert(
      DELIVERIES,
      events.map((event) => aDelivery(endpoint, event, fields)),
    );
  });
  return events.slice(0, 64);
}

function rowsIn(node) {
  const own = node['Relation Name']
    ? (node['Actual Rows'] + (node['Rows Removed by Filter'] ?? 0)) * node['Actual Loops']
    : 0;
  return (node.Plans ?? []).reduce((sum, child) => sum + rowsIn(child), own);
}

/** How many rows PostgreSQL reads for the queries of `use`, after `setting` and with `rewrite` applied to their text. */
function rowsReadBy(db, use, { setting, rewrite = (text) => text } = {}) {
  return db.transaction(async (tx) => {
    if (setting) tx.run(raw(`set local ${setting}`));
    let count = 0;
    await use({
      async all(query) {
        const explain = new Sql(
          (...args) => `explain (analyze, timing off, format json) ${rewrite(query.render(...args))}`,
        );
        const [row] = await tx.all(explain);
        count += rowsIn(row['QUERY PLAN'][0].Plan);
        return tx.all(query);
      },
    });
    return count;
  });
}

const WITHOUT = {
  enable_sort: { setting: 'enable_sort = on' },
  enable_seqscan: { setting: 'enable_seqscan = on' },
  unindexed: { rewrite: (text) => text.replaceAll(` || ''`, '') },
  leading: { rewrite: (text) => text.replace(/= any\((\$\d+)\)/g, '= ($1::text[])[1]') },
};

describe('PostgreSQL', () => {
  let db;
  const expectFewOnlyWith = async (steering, use) => {
    expect(await rowsReadBy(db, use)).toBeLessThan(FEW);
    expect(await rowsReadBy(db, use, WITHOUT[steering])).toBeGreaterThan(MANY);
  };
  const idsOf = (events) => events.map(({ id }) => id);

  beforeAll(async () => {
    ({ db } = await stores.store(await stores.newLocation('postgres')));
    const tables = ['events', 'event_tags', 'deliveries'];
    await write(db, (tx) =>
      tables.forEach((table) => tx.run(raw(`alter table ${table} set (autovacuum_enabled = off)`))),
    );
  });

  test('these are all of its settings', () => {
    expect(PLANNER_SETTINGS).toEqual([
      'enable_sort = off',
      'enable_seqscan = off',
      'enable_hashjoin = off',
      'jit = off',
    ]);
  });

  test('enable_hashjoin keeps an update that was prepared on a small table from reading all of it', async () => {
    const { db: small } = await stores.store(await stores.newLocation('postgres'));
    await addRows(small, 'few', 20);
    const planAfter = (setting) =>
      small.transaction(async (tx) => {
        tx.run(raw(`analyze deliveries; discard plans; set local plan_cache_mode = force_generic_plan; ${setting}`));
        tx.update({ name: 'deliveries', columns: { id: 'text', ended_at: 'bigint' } }, [{ id: 'none', ended_at: 1 }]);
        const [{ name }] = await tx.all(
          raw(`select name from pg_prepared_statements where statement like '%update deliveries%'`),
        );
        return JSON.stringify(await tx.all(raw(`explain (format json) execute "${name}"('{}', '{}')`)));
      });
    expect(await planAfter('')).toMatch(/"Index Cond":"\(id = \(?given\.id/);
    expect(await planAfter('set local enable_hashjoin = on')).toContain('Hash Join');
  });

  test('without statistics, enable_seqscan keeps a lookup from reading the table', async () => {
    const events = await addRows(db, 'old', 6000, { status: 'delivered' });
    await expectFewOnlyWith('enable_seqscan', (reader) => findEventHeads(reader, 'old', idsOf(events)));
  });

  describe('with statistics from before a new tenant and its backlog', () => {
    let events;
    beforeAll(async () => {
      await addRows(db, 'later', 3000, { status: 'delivered' });
      await write(db, (tx) => tx.run(raw('analyze events, event_tags, deliveries')));
      events = await addRows(db, 'new', 3000);
    });

    test('enable_sort keeps a page from sorting the backlog', () =>
      expectFewOnlyWith('enable_sort', (reader) => listDeliveries(reader, { tenant_id: 'new' }, page)));

    test.each([
      ['events by id', (reader) => findEventHeads(reader, 'new', idsOf(events))],
      ['events by number', (reader) => findEvents(reader, events)],
      ["an event's deliveries", (reader) => deliveriesOfEvent(reader, 'new', events[0].id)],
    ])("`unindexed` keeps %s from reading all of the tenant's", (_, use) => expectFewOnlyWith('unindexed', use));

    test('`leading` keeps a list of delivered rows from reading the backlog first', () =>
      expectFewOnlyWith('leading', (reader) => listDeliveries(reader, { status: 'delivered' }, page)));

    test.each([
      ['what is delivered at an endpoint with a backlog', { endpoint_id: 'ep_new', status: 'delivered' }],
      ['what is pending', { status: 'pending' }],
      ['a type that the endpoint never got', { endpoint_id: 'ep_new', event_type: 'other' }],
      ['a tag', { tag: 'c1', status: 'dead' }],
    ])('a list of %s reads few rows', async (_, filter) => {
      expect(await rowsReadBy(db, (reader) => listDeliveries(reader, filter, page))).toBeLessThan(MANY);
    });

    test('a list of events by tag reads few rows', async () => {
      const use = (reader) => listEventHeads(reader, { tenantId: null, tag: 'c1', scopes: ['*'] }, page);
      expect(await rowsReadBy(db, use)).toBeLessThan(FEW);
    });
  });
});

test("on SQLite, `unindexed` keeps an event's deliveries from being sought among its tenant's", async () => {
  const { db } = await stores.store(await stores.newLocation('sqlite'));
  const use = (reader) => listDeliveries(reader, { event_id: 'e', tenant_id: 't', event_type: 'a' }, page);
  const without = (reader) =>
    use({ all: (query) => reader.all(new Sql((...args) => query.render(...args).replaceAll('+d.', 'd.'))) });
  expect(await indexesUsedBy(db, use)).toEqual(['deliveries_by_event', 'sort']);
  expect(await indexesUsedBy(db, without)).toContain('deliveries_by_type_tenant');
});
