const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { StoreUnavailable } = require('../../dist/core/store/database');
const { raw, sql } = require('../../dist/core/store/sql');
const { openDatabase } = require('../../dist/core/store/store');
const { startPostgres } = require('../support/postgres');
const { until } = require('../support/until');
const { useStores, write } = require('./stores');

const stores = useStores();

async function withNotes(location) {
  const db = await stores.database(location);
  await write(db, (tx) => tx.run(sql`create table notes (body text)`));
  return db;
}
const add = (db, body) => write(db, (tx) => tx.run(sql`insert into notes values (${body})`));
const bodies = async (db) => (await db.all(sql`select body from notes order by body`)).map(({ body }) => body);
const unavailable = (promise) => expect(promise).rejects.toBeInstanceOf(StoreUnavailable);

/** Stands before a new database. After `hang` no connection, old or new, passes a byte, until `admitNew`. */
async function startRelay() {
  const url = new URL((await stores.newLocation('postgres')).databaseUrl);
  const { port } = url;
  const sockets = [];
  let hung = false;
  const server = net.createServer({ allowHalfOpen: true }, (near) => {
    const far = net.connect(port, '127.0.0.1');
    for (const socket of [near, far]) sockets.push(socket.on('error', () => {}));
    if (!hung) near.pipe(far).pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url.port = server.address().port;
  return {
    databaseUrl: url.href,
    hang() {
      hung = true;
      for (const socket of sockets) socket.unpipe().pause();
    },
    admitNew: () => void (hung = false),
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

test.concurrent('PostgreSQL that is down is unavailable; once it is back, writes and wake-ups work', async () => {
  const server = await startPostgres();
  try {
    const location = { databaseUrl: server.url };
    const [db, worker] = [await withNotes(location), await stores.database(location)];
    let woken = false;
    worker.listen('turns', () => (woken = true));
    await add(db, 'before');
    await unavailable(
      db.transaction(async (tx) => {
        await tx.all(sql`insert into notes values ('cut off') returning body`);
        await server.crash();
      }),
    );
    await Promise.all([add(db, 'during'), bodies(db), openDatabase(location)].map(unavailable));
    await server.restart();
    await add(db, 'later');
    expect(await bodies(db)).toEqual(['before', 'later']);
    await until(() => write(db, (tx) => tx.wake('turns')).then(() => woken));
  } finally {
    await server.stop();
  }
});

test.concurrent('PostgreSQL that hangs is unavailable, can be closed, and is used again when it answers', async () => {
  const relay = await startRelay();
  try {
    const [db, other] = [await withNotes(relay), await openDatabase(relay)];
    other.listen('turns', () => {});
    relay.hang();
    await Promise.all([unavailable(add(db, 'during')), unavailable(bodies(db)), other.close()]);
    relay.admitNew();
    await add(db, 'later');
    expect(await bodies(db)).toEqual(['later']);
  } finally {
    relay.close();
  }
});

test.concurrent('a connection that leads nowhere is cut, although PostgreSQL answers on new ones', async () => {
  const relay = await startRelay();
  try {
    const db = await withNotes(relay);
    const [{ pid }] = await db.all(sql`select pg_backend_pid() as pid`);
    relay.hang();
    relay.admitNew();
    await (await stores.database(relay)).all(sql`select pg_terminate_backend(${pid})`);
    await unavailable(add(db, 'lost'));
    expect(await bodies(db)).toEqual([]);
  } finally {
    relay.close();
  }
});

test.concurrent('a statement that PostgreSQL is working on may take long', async () => {
  const db = await stores.database(await stores.newLocation('postgres'));
  expect(await db.all(sql`select 1 as done from pg_sleep(4)`)).toEqual([{ done: 1 }]);
});

test.concurrent('PostgreSQL that is full is unavailable for writes, until it has room', async () => {
  const db = await withNotes(await stores.newLocation('postgres'));
  const run = (text) => write(db, (tx) => tx.run(raw(text)));
  // A test cannot fill a disk without privileges, so a trigger gives the error that a full one gives.
  await run(`
    create function no_room() returns trigger language plpgsql as $$ begin raise disk_full; end $$;
    create trigger no_room before insert on notes execute function no_room()`);
  await unavailable(add(db, 'during'));
  await unavailable(
    db.transaction(async (tx) => {
      tx.run(sql`insert into notes values ('during')`);
      await bodies(tx);
    }),
  );
  await run('drop trigger no_room on notes');
  await add(db, 'later');
  expect(await bodies(db)).toEqual(['later']);
});

test.concurrent('SQLite that is full keeps just what it acknowledged, and works again when it has room', async () => {
  const db = await withNotes(await stores.newLocation('sqlite'));
  const limitPages = (count) => write(db, (tx) => tx.all(raw(`pragma max_page_count = ${count}`)));
  const large = 'x'.repeat(100_000);
  await limitPages(10);
  const outcomes = await Promise.allSettled(['a', large, 'b'].map((body) => add(db, body)));
  expect(outcomes[1].reason).toBeInstanceOf(StoreUnavailable);
  await unavailable(write(db, (tx) => tx.all(sql`insert into notes values (${large}) returning 1`)));
  expect(await bodies(db)).toEqual(['a', large, 'b'].filter((_, at) => outcomes[at].status === 'fulfilled'));
  await limitPages(1000);
  await add(db, large);
  expect(await bodies(db)).toContain(large);
});

test.concurrent('a SQLite file that is none, or cannot be made, is unavailable and is left as it was', async () => {
  const sqlitePath = stores.newPath();
  await unavailable(openDatabase({ sqlitePath: `${sqlitePath}/no-folder/store.db` }));
  const text = 'Some other file, and long enough for a header. '.repeat(50);
  fs.writeFileSync(sqlitePath, text);
  await expect(openDatabase({ sqlitePath })).rejects.toThrow('The store is not available: file is not a database');
  expect(fs.readFileSync(sqlitePath, 'utf8')).toBe(text);
});

test.concurrent('SQLite that another program has locked is unavailable, until that lets go', async () => {
  const location = await stores.newLocation('sqlite');
  const [db, other] = [await withNotes(location), await stores.database(location)];
  await write(db, (tx) => tx.all(sql`pragma busy_timeout = 10`));
  await other.transaction(async (tx) => {
    await bodies(tx);
    await unavailable(add(db, 'during'));
  });
  await add(db, 'later');
  expect(await bodies(db)).toEqual(['later']);
});
