const { shareConnections } = require('../../dist/core/store/connection-shares');
const { sql } = require('../../dist/core/store/sql');
const { until } = require('../support/until');
const { DIALECTS, useStores, write } = require('./stores');

const stores = useStores();

/** A query that takes the database a good while. */
const SLOW = sql`with recursive up (n) as (select 1 union all select n + 1 from up where n < 200000) select max(n) from up`;

test.each(DIALECTS)("on %s, a tenant's reads stand before nobody else's", async (dialect) => {
  const db = await stores.database({ ...(await stores.newLocation(dialect)), connections: 4 });
  const quick = sql`select 1`;
  let waiting = 0;
  // A query that queued behind these would see them all end first.
  const flood = Array.from({ length: 30 }, async () => {
    waiting++;
    await db.forRequestsOf('noisy').all(SLOW);
    waiting--;
  });
  await Promise.all([
    db.all(quick),
    write(db, (tx) => tx.all(quick)),
    db.forRequestsOf('quiet').all(quick),
    db.forRequestsOf(null).all(quick),
  ]);
  expect(waiting).toBeGreaterThan(5);
  await Promise.all(flood);
});

test('requests hold at most half of the connections for reads, and tenants a quarter for transactions', async () => {
  const open = { reads: [], transactions: [] };
  const hold = (kind) => (owner) => new Promise((release) => open[kind].push({ owner, release }));
  const db = shareConnections({ requestReader: { all: hold('reads') }, transaction: hold('transactions') }, 8);
  const owners = ['a', 'a', 'a', 'b', 'b', 'c', 'd', 'e'];
  for (const owner of owners) for (const kind of ['all', 'transaction']) void db.forRequestsOf(owner)[kind](owner);
  const started = (kind) => open[kind].map(({ owner }) => owner);
  await until(() => open.reads.length > 0);
  expect([started('reads'), started('transactions')]).toEqual([
    ['a', 'b', 'c', 'd'],
    ['a', 'b'],
  ]);
  open.reads[0].release();
  await until(() => open.reads.length > 4);
  expect(started('reads').at(-1)).toBe('e');
});

test('SQLite asks the drive itself to sync, which macOS needs', async () => {
  const db = await stores.database(await stores.newLocation('sqlite'));
  const settings = await write(db, (tx) =>
    Promise.all(
      [sql`pragma synchronous`, sql`pragma fullfsync`, sql`pragma checkpoint_fullfsync`].map((it) => tx.all(it)),
    ),
  );
  expect(settings.flat()).toEqual([{ synchronous: 2 }, { fullfsync: 1 }, { checkpoint_fullfsync: 1 }]);
});
