// Migrations, and the encryption key.
const { execFile } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { promisify } = require('node:util');
const { Client } = require('pg');
const { changeKey } = require('../../dist/core/store/encryption-key');
const { loadEndpoints, writeEndpoint } = require('../../dist/core/store/queries/endpoints/endpoints');
const { readMeta } = require('../../dist/core/store/queries/meta');
const { migrate, MIGRATIONS, StoreRefused } = require('../../dist/core/store/migrations/migrate');
const { sql } = require('../../dist/core/store/sql');
const { openStore } = require('../../dist/core/store/store');
const { addEndpoint, anEndpoint, idsOf } = require('./rows');
const { DIALECTS, KEY, useStores, write } = require('./stores');

const stores = useStores();
const STORE = path.join(__dirname, '../../dist/core/store');
const NEW_KEY = 'another key, also of 32 characters or more';
const migrationOf = (...statements) => ({ newTables: [], statements: () => statements });
const NEXT = migrationOf(sql`create table extra (name text primary key)`, sql`insert into extra values ('a;name')`);

test('migrations are numbered from 1 with no gap, and listed in that order', () => {
  const files = fs
    .readdirSync(`${STORE}/migrations`)
    .filter((name) => /^\d.*\.js$/.test(name))
    .toSorted();
  expect(files.map((name) => parseInt(name, 10))).toEqual(MIGRATIONS.map((_, at) => at + 1));
  expect(files.flatMap((name) => Object.values(require(`${STORE}/migrations/${name}`)))).toEqual(MIGRATIONS);
});

describe.each(DIALECTS)('%s', (dialect) => {
  let location;
  beforeEach(async () => (location = await stores.newLocation(dialect)));

  test('processes that open an empty store at once agree on its tables and its key', async () => {
    const program = `
      require(process.argv[1]).openStore(JSON.parse(process.argv[2]), process.argv[3]).then(({ db, cipher }) => {
        console.log(cipher.salt);
        return db.close();
      })`;
    const open = () =>
      promisify(execFile)(process.execPath, ['-e', program, `${STORE}/store`, JSON.stringify(location), KEY]);
    const salts = (await Promise.all([open(), open(), open()])).map(({ stdout }) => stdout.trim());
    expect(salts).toEqual(Array(3).fill((await stores.store(location)).cipher.salt));
  });

  test('migrations that fail leave the format as it was, and each runs once', async () => {
    const { db } = await stores.store(location);
    await expect(migrate(db, [...MIGRATIONS, NEXT, migrationOf(sql`insert into nowhere values (1)`)])).rejects.toThrow(
      'nowhere',
    );
    expect(await readMeta(db, 'format_version')).toBe(String(MIGRATIONS.length));
    await Promise.all([db, await stores.database(location)].map((it) => migrate(it, [...MIGRATIONS, NEXT])));
    expect(await db.all(sql`select name from extra`)).toEqual([{ name: 'a;name' }]);
  });

  test('a store from a newer release is refused', async () => {
    await migrate(await stores.database(location), [...MIGRATIONS, NEXT]);
    await expect(openStore(location, KEY)).rejects.toThrow(/newer release.*Upgrade Hookline/);
  });

  test('a wrong key opens nothing and changes nothing', async () => {
    const { db } = await stores.store(location);
    await expect(openStore(location, NEW_KEY)).rejects.toThrow('HOOKLINE_ENCRYPTION_KEY is not the key');
    await expect(changeKey(db, NEW_KEY, NEW_KEY)).rejects.toBeInstanceOf(StoreRefused);
    await stores.store(location);
  });

  test('after a change of key the new one opens every secret, and the old one can neither open nor write', async () => {
    const old = await stores.store(location);
    const endpoints = Array.from({ length: 510 }, () => anEndpoint());
    await write(old.db, (tx) => endpoints.forEach((it) => writeEndpoint(tx, old.cipher, it, '')));
    expect(await changeKey(old.db, KEY, NEW_KEY)).toBe(510);
    await expect(addEndpoint(old)).rejects.toThrow('sealed_receiver');
    await expect(write(old.db, (tx) => writeEndpoint(tx, old.cipher, endpoints[0], ''))).rejects.toThrow(
      'sealed_receiver',
    );
    await expect(openStore(location, KEY)).rejects.toBeInstanceOf(StoreRefused);
    const { db, cipher } = await stores.store(location, NEW_KEY);
    expect(await loadEndpoints(db, cipher, idsOf(endpoints))).toEqual(endpoints);
  });

  test('endpoints made during a change of key are either refused or readable with the new key', async () => {
    const [old, other] = [await stores.store(location), await stores.database(location)];
    const made = [await addEndpoint(old)];
    const keepAdding = async () => {
      for (;;) made.push(await addEndpoint(old));
    };
    const adding = Promise.allSettled([keepAdding(), keepAdding(), keepAdding()]);
    await changeKey(dialect === 'sqlite' ? old.db : other, KEY, NEW_KEY);
    for (const { reason } of await adding) expect(reason.message).toContain('sealed_receiver');
    const { db, cipher } = await stores.store(location, NEW_KEY);
    expect(await loadEndpoints(db, cipher, idsOf(made))).toHaveLength(made.length);
  });

  test('a change of key that fails half way leaves the old key in force', async () => {
    const store = await stores.store(location);
    const [sound, damaged] = [await addEndpoint(store), await addEndpoint(store)];
    await write(store.db, (tx) => tx.run(sql`update endpoints set sealed_receiver = 'x' where id = ${damaged.id}`));
    await expect(changeKey(store.db, KEY, NEW_KEY)).rejects.toThrow(damaged.id);
    const { db, cipher } = await stores.store(location);
    expect(await loadEndpoints(db, cipher, [sound.id])).toEqual([sound]);
  });
});

test('a PostgreSQL database that cannot hold every character is refused', async () => {
  const { databaseUrl } = await stores.newLocation('postgres');
  const client = new Client(databaseUrl);
  await client.connect();
  const create = `create database ${client.database}_latin encoding 'LATIN1' template template0`;
  await client.query(create).finally(() => client.end());
  await expect(openStore({ databaseUrl: `${databaseUrl}_latin` }, KEY)).rejects.toThrow(/LATIN1.*UTF8/);
});
