// PostgreSQL as its providers hand it out: behind a pooler, with a private CA, in a schema, beside other applications.
const fs = require('node:fs');
const { Client } = require('pg');
const { checkStore } = require('../../dist/cli/doctor/store-check');
const { StoreRefused, StoreUnavailable } = require('../../dist/core/store/database');
const { migrate, MIGRATIONS } = require('../../dist/core/store/migrations/migrate');
const { findTenant, insertTenant } = require('../../dist/core/store/queries/accounts/tenants');
const { sql } = require('../../dist/core/store/sql');
const { openDatabase, openStore } = require('../../dist/core/store/store');
const { readSettings } = require('../../dist/runtime/settings/settings');
const { createAuthority } = require('../support/certificates');
const { startPgBouncer } = require('../support/pgbouncer');
const { createDatabase, startPostgres } = require('../support/postgres');
const { until } = require('../support/until');
const { aTenant } = require('./rows');
const { KEY, useStores, write } = require('./stores');

const stores = useStores();
const doctor = (DATABASE_URL) => checkStore(readSettings({ DATABASE_URL, HOOKLINE_ENCRYPTION_KEY: KEY }));

async function run(databaseUrl, text) {
  const client = new Client(databaseUrl);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}
const tablesIn = async (url, schema) =>
  (await run(url, `select tablename from pg_tables where schemaname = '${schema}'`)).map((row) => row.tablename);

describe.each(['directly', 'through PgBouncer'])('%s', (route) => {
  let pooler;
  beforeAll(async () => {
    if (route !== 'directly') pooler = await startPgBouncer(process.env.TEST_POSTGRES_URL, { default_pool_size: 4 });
  });
  afterAll(() => pooler?.stop());
  const via = (url) => pooler?.before(url) ?? url;

  test.concurrent('stores in two schemas share a database and nothing else', async () => {
    const url = await createDatabase();
    const schemas = ['hookline', 'Odd "name"; here'];
    const opened = await Promise.all(
      schemas.map((schema) => stores.store({ databaseUrl: `${via(url)}?schema=${encodeURIComponent(schema)}` })),
    );
    const addAndFind = async ({ db }, at) => {
      await db.transaction((tx) =>
        insertTenant(tx, aTenant({ id: `t${at}`, name: String(opened.findIndex((it) => it.db === db)) })),
      );
      return (await findTenant(db, `t${at}`)).name;
    };
    const names = await Promise.all(
      opened.map((store) => Promise.all(Array.from({ length: 30 }, (_, at) => addAndFind(store, at)))),
    );
    expect(names).toEqual([Array(30).fill('0'), Array(30).fill('1')]);
    for (const schema of schemas) expect(await tablesIn(url, schema)).toContain('deliveries');
    expect(await tablesIn(url, 'public')).toEqual([]);
  });

  test.concurrent("no setting or statement is left in a backend for the pooler's next client", async () => {
    const url = via(await createDatabase());
    await findTenant((await stores.store({ databaseUrl: `${url}?schema=hookline` })).db, 'default');
    const left = `
      select name from pg_settings where source = 'session' and name not in ('application_name', 'client_encoding')
      union all select name from pg_prepared_statements union all select pg_listening_channels()
      union all select 'lock' from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()`;
    for (let backend = 0; backend < 4; backend++) expect(await run(url, left)).toEqual([]);
  });

  test.concurrent("a worker is woken by another process's commit", async () => {
    const location = { databaseUrl: via(await createDatabase()) };
    const [api, worker] = [await stores.database(location), await stores.database(location)];
    const woken = jest.fn();
    worker.listen('recoveries', woken);
    await until(() => write(api, (tx) => tx.wake('recoveries')).then(() => woken.mock.calls.length > 0));
    expect(woken).toHaveBeenCalled();
  });

  test.concurrent('a long statement is left to run, whichever backend has it', async () => {
    const db = await stores.database({ databaseUrl: via(await createDatabase()) });
    await Promise.all([1, 2, 3].map(() => db.all(sql`select pg_sleep(0.05)`)));
    expect(await db.all(sql`select 1 as done from pg_sleep(3.5)`)).toEqual([{ done: 1 }]);
  });

  test.concurrent(
    'a process that works on the store is seen; one that has stopped, or uses another schema, is not',
    async () => {
      const url = via(await createDatabase());
      const [running, neighbour] = [
        await openDatabase({ databaseUrl: url }),
        await openDatabase({ databaseUrl: `${url}?schema=other` }),
      ];
      const keepBusy = (db) => setInterval(() => db.all(sql`select 1`).catch(() => {}), 50);
      await Promise.all([running, neighbour].map((db) => db.all(sql`select 1`)));
      const timers = [keepBusy(running), keepBusy(neighbour)];
      const asking = await stores.database({ databaseUrl: url });
      try {
        await until(() => asking.isUsedByOthers());
        clearInterval(timers[0]);
        await running.close();
        expect(await until(async () => !(await asking.isUsedByOthers()))).toBe(true);
      } finally {
        timers.forEach(clearInterval);
        await neighbour.close();
      }
    },
  );
});

describe('beside another application', () => {
  test.concurrent.each([
    ['create table tenants (id serial primary key)', 'tenants'],
    ['create table meta (key text, content text); create view events as select 1', 'meta, events'],
    [`create table meta (id text primary key, value text); insert into meta values ('theme', 'dark')`, 'meta'],
  ])('%s: refused by name, by doctor too, and a schema mends it', async (setUp, names) => {
    const databaseUrl = await createDatabase();
    await run(databaseUrl, setUp);
    const before = await tablesIn(databaseUrl, 'public');
    const refusal = new RegExp(`another application's tables.*: ${names}\\..*schema=hookline`);
    await expect(openStore({ databaseUrl }, KEY)).rejects.toThrow(refusal);
    await expect(doctor(databaseUrl)).rejects.toThrow(refusal);
    expect(await doctor(`${databaseUrl}?schema=hookline`)).toMatchObject({ status: 'ok' });
    await stores.store({ databaseUrl: `${databaseUrl}?schema=hookline` });
    expect(await tablesIn(databaseUrl, 'public')).toEqual(before);
  });

  test.concurrent('an upgrade that needs a name which is taken is refused', async () => {
    const location = { databaseUrl: await createDatabase() };
    await migrate(await stores.database(location), MIGRATIONS.slice(0, 1));
    await run(location.databaseUrl, 'create table event_tags (id serial)');
    await expect(openStore(location, KEY)).rejects.toThrow(/needs: event_tags\. Nothing was changed/);
  });

  test.concurrent(
    'data that 0.1.0 put outside the schema, which it ignored, is not left behind unnoticed',
    async () => {
      const databaseUrl = await createDatabase();
      await migrate(await stores.database({ databaseUrl }), MIGRATIONS.slice(0, 1));
      await expect(openStore({ databaseUrl: `${databaseUrl}?schema=hooks` }, KEY)).rejects.toThrow(
        'the data is in "public"',
      );
      await stores.store({ databaseUrl: `${databaseUrl}?schema=public&pgbouncer=true` });
    },
  );

  test.concurrent('a user who may not create tables is told so', async () => {
    const url = new URL(await createDatabase());
    const user = `guest_${url.pathname.slice(1)}`;
    await run(url.href, `create role ${user} login; revoke create on schema public from public`);
    url.username = user;
    await expect(openStore({ databaseUrl: url.href }, KEY)).rejects.toThrow(/permission denied.*owner/);
    expect(await doctor(url.href)).toMatchObject({ status: 'problem' });
  });
});

describe('sslmode', () => {
  const [authority, stranger] = [createAuthority(), createAuthority()];
  const files = { ca: stores.newPath(), stranger: stores.newPath() };
  let server;
  beforeAll(async () => {
    fs.writeFileSync(files.ca, authority.ca);
    fs.writeFileSync(files.stranger, stranger.ca);
    server = await startPostgres({ tls: authority.server('localhost') });
  });
  afterAll(() => server.stop());

  async function isEncrypted(url, query) {
    const db = await openDatabase({ databaseUrl: `${url}?${query.replace(/{(\w+)}/, (_, name) => files[name])}` });
    return (await db.all(sql`select ssl from pg_stat_ssl where pid = pg_backend_pid()`).finally(() => db.close()))[0]
      .ssl;
  }

  // The certificate is for localhost, and the URL names 127.0.0.1.
  test.each([
    ['', true],
    ['sslmode=disable', false],
    ['sslmode=allow', false],
    ['sslmode=prefer', true],
    ['sslmode=require&channel_binding=require', true],
    ['sslmode=no-verify', true],
    ['sslmode=require&sslrootcert={ca}', true],
    ['sslmode=verify-ca&sslrootcert={ca}', true],
    ['sslmode=verify-full&sslrootcert={ca}&host=localhost', true],
  ])('"%s" connects; encrypted: %s', async (query, expected) => {
    expect(await isEncrypted(server.url, query)).toBe(expected);
  });

  test.each([
    ['sslmode=verify-full&sslrootcert={ca}', /does not match certificate/],
    ['sslmode=verify-full&host=localhost', /not from a trusted CA.*sslrootcert=/],
    ['sslrootcert=system&host=localhost', /not from a trusted CA/],
    ['sslmode=require&sslrootcert={stranger}', /not from a trusted CA/],
    ['sslrootcert={stranger}', /not from a trusted CA/],
    ['sslmode=verify-ca', /needs sslrootcert/],
    ['sslmode=require&sslrootcert=/no/such/file', /sslrootcert that cannot be read/],
    ['sslmode=required', /sslmode=required\. Use disable/],
  ])('"%s" is refused', async (query, message) => {
    const error = await isEncrypted(server.url, query).catch((thrown) => thrown);
    expect(error.message).toMatch(message);
    expect(error instanceof StoreRefused || error instanceof StoreUnavailable).toBe(true);
  });

  test('a server without TLS serves "prefer" in the clear, and never "require"', async () => {
    expect(await isEncrypted(process.env.TEST_POSTGRES_URL, 'sslmode=prefer')).toBe(false);
    await expect(isEncrypted(process.env.TEST_POSTGRES_URL, 'sslmode=require')).rejects.toThrow('does not support SSL');
  });
});
