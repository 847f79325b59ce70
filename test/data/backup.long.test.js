const { PassThrough, Readable, Writable } = require('node:stream');
const { buffer } = require('node:stream/consumers');
const { gunzipSync, gzipSync } = require('node:zlib');
const fc = require('fast-check');
const { backUp } = require('../../dist/core/store/backup/backup');
const { openBackup } = require('../../dist/core/store/backup/backup-file');
const { loadEndpoints } = require('../../dist/core/store/queries/endpoints/endpoints');
const { readMeta } = require('../../dist/core/store/queries/meta');
const { migrate, MIGRATIONS, StoreRefused } = require('../../dist/core/store/migrations/migrate');
const { restore } = require('../../dist/core/store/backup/restore');
const { raw, sql } = require('../../dist/core/store/sql');
const { addDeliveries, addEndpoint } = require('../store/rows');
const { DIALECTS, useStores, write } = require('../store/stores');
const { contentsOf, fill } = require('./contents');

const stores = useStores();
const newStore = async (dialect) => stores.store(await stores.newLocation(dialect));
const restoreFrom = async (bytes, db, migrations) => restore(db, await openBackup(Readable.from([bytes])), migrations);
const edited = (bytes, edit) => gzipSync(edit(gunzipSync(bytes).toString()));

async function backupOf(db) {
  const output = new PassThrough();
  return (await Promise.all([buffer(output), backUp(db, output)]))[0];
}

test('every row of every table goes from SQLite to PostgreSQL and back, and the key still opens it', async () => {
  const source = await newStore('sqlite');
  const endpoint = await fill(source, { largeEvents: 6 });
  const expected = await contentsOf(source.db);
  const tables = await source.db.all(sql`select name from sqlite_schema where type = 'table'`);
  expect(tables.filter(({ name }) => !expected[name]?.length)).toEqual([]);

  let { db } = source;
  for (const dialect of ['postgres', 'sqlite']) {
    const location = await stores.newLocation(dialect);
    const bytes = await backupOf(db);
    db = await stores.database(location);
    expect(await restoreFrom(bytes, db)).toMatchObject({ endpoints: 1, deliveries: 1100, attempts: 2 });
    expect(await contentsOf(db)).toEqual(expected);
    expect(await loadEndpoints(db, (await stores.store(location)).cipher, [endpoint.id])).toEqual([endpoint]);
    expect(gunzipSync(bytes).includes('in-the-clear')).toBe(false);
  }
});

describe.each(DIALECTS)('%s', (dialect) => {
  let source, bytes;
  beforeAll(async () => {
    source = await newStore(dialect);
    await fill(source, { deliveries: 20 });
    bytes = await backupOf(source.db);
  });

  test('a backup is of one instant, whatever is written meanwhile', async () => {
    const store = await newStore(dialect);
    const endpoint = await fill(store, { deliveries: 1 });
    const before = await contentsOf(store.db);
    // The writes land just after the backup's first read.
    const busy = {
      snapshot: (work) =>
        store.db.snapshot((reader) =>
          work({ all: (query) => reader.all(query).finally(() => addDeliveries(store, endpoint, [{}])) }),
        ),
    };
    const { db } = await newStore(dialect);
    await restoreFrom(await backupOf(busy), db);
    expect(await contentsOf(db)).toEqual(before);
    expect((await contentsOf(store.db)).deliveries.length).toBeGreaterThan(10);
  });

  test('a backup that is cut short or has a bit wrong is refused, and leaves the store as it was', async () => {
    const { db } = await newStore(dialect);
    const before = await contentsOf(db);
    const flipped = (at) => Buffer.from(bytes).fill(bytes[at] ^ 16, at, at + 1);
    // The first ten bytes are gzip's own header, which holds nothing of the store.
    const places = [
      ...fc.sample(fc.integer({ min: 10, max: bytes.length - 10 }), { seed: 1, numRuns: 4 }),
      bytes.length - 6,
    ];
    const spoilt = [
      ...places.flatMap((at) => [bytes.subarray(0, at), flipped(at)]),
      Buffer.alloc(0),
      gunzipSync(bytes),
      edited(bytes, (text) => text.replace('{"end":true}\n', '')),
      edited(bytes, (text) => text.replace(/\["dlv_.*\n/, '$&$&')),
      edited(bytes, (text) => text.replace('"table":"alerts"', '"table":"alerts; drop table events"')),
      Buffer.concat([bytes, bytes]),
    ];
    for (const it of spoilt) await expect(restoreFrom(it, db)).rejects.toThrow(/damaged.*Nothing was restored/);
    expect(await contentsOf(db)).toEqual(before);
  });

  test('a store that has been used is not overwritten', async () => {
    const used = await newStore(dialect);
    await addEndpoint(used, { tenant_id: 'default' });
    const before = await contentsOf(used.db);
    await expect(restoreFrom(bytes, used.db)).rejects.toThrow('not empty: it has endpoints');
    expect(await contentsOf(used.db)).toEqual(before);
  });

  test("an older release's backup is migrated, and tables that are not Hookline's stay", async () => {
    const statements = () => [sql`alter table events add column extra bigint`, sql`update events set extra = 1`];
    const later = [...MIGRATIONS, { newTables: [], statements }];
    const db = await stores.database(await stores.newLocation(dialect));
    await migrate(db, later);
    await write(db, (tx) => tx.run(raw('create table theirs as select 1 as one')));
    await restoreFrom(bytes, db, later);
    expect(await db.all(sql`select sum(extra) as sum, min(one) as one from events, theirs`)).toEqual([
      { sum: 20, one: 1 },
    ]);
    expect(await readMeta(db, 'format_version')).toBe(String(later.length));
  });

  test("a newer release's backup is refused, and so is backing up no store", async () => {
    const db = await stores.database(await stores.newLocation(dialect));
    await expect(
      restoreFrom(
        edited(bytes, (text) => text.replace('"format":', '$&9')),
        db,
      ),
    ).rejects.toThrow('newer release');
    await expect(backUp(db, new PassThrough())).rejects.toBeInstanceOf(StoreRefused);
  });

  test('a backup that cannot be written fails', async () => {
    const full = new Writable({ write: (_chunk, _encoding, done) => done(new Error('no space left')) });
    await expect(backUp(source.db, full)).rejects.toThrow('no space left');
  });
});
