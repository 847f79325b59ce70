const { setImmediate: nextTurn } = require('node:timers/promises');
const fc = require('fast-check');
const { batched, sharingCommits } = require('../../dist/core/store/batched');
const { StoreUnavailable } = require('../../dist/core/store/database');
const { FOR_UPDATE, isOneOf, sql } = require('../../dist/core/store/sql');
const { openDatabase } = require('../../dist/core/store/store');
const { until } = require('../support/until');
const { DIALECTS, useStores, write } = require('./stores');

const stores = useStores();
const NOTES = { name: 'notes', columns: { id: 'text', body: 'text', amount: 'bigint' } };
const add = (tx, id) => tx.run(sql`insert into notes values (${id}, null, 0)`);

describe.each(DIALECTS)('%s', (dialect) => {
  let location, db;
  const ids = async (reader = db) => (await reader.all(sql`select id from notes order by id`)).map(({ id }) => id);
  const outcomes = async (works) =>
    (await Promise.allSettled(works.map((work) => db.transaction(work)))).map((it) => it.reason?.message ?? 'ok');

  beforeAll(async () => {
    location = await stores.newLocation(dialect);
    db = await stores.database(location);
    await write(db, (tx) => tx.run(sql`create table notes (id text primary key, body text, amount bigint)`));
  });
  beforeEach(() => write(db, (tx) => tx.run(sql`delete from notes`)));

  test('values come back as they were written', async () => {
    const bodies = ['', 'NULL', `{"a\\":'b',}`, '😀 漢字 \u2028\r\n', '007', '1.0', '$1 ?', '\ufeffx', null];
    const rows = bodies.map((body, at) => ({ id: `n${at}`, body, amount: Number.MAX_SAFE_INTEGER - at }));
    await write(db, (tx) => tx.insert(NOTES, rows));
    expect(await db.all(sql`select * from notes order by id`)).toEqual(rows);
    expect(await db.all(sql`select id from notes where body ${isOneOf(bodies)}`)).toHaveLength(bodies.length - 1);
    expect(await db.all(sql`select id from notes where amount ${isOneOf([rows[1].amount])}`)).toEqual([{ id: 'n1' }]);
    expect(await db.all(sql`select id from notes where id ${isOneOf([])}`)).toEqual([]);
  });

  test('a transaction reads its own writes, which nobody else sees before the commit', async () => {
    await db.transaction(async (tx) => {
      add(tx, 'a');
      tx.update(NOTES, [{ id: 'a', body: 'changed', amount: 1 }]);
      expect(await tx.all(sql`select body from notes`)).toEqual([{ body: 'changed' }]);
      expect(await ids()).toEqual([]);
    });
    expect(await ids()).toEqual(['a']);
  });

  const failures = {
    'throws before its writes have left': async (tx) => {
      add(tx, 'bad');
      throw new Error('no');
    },
    'throws after a read': async (tx) => {
      add(tx, 'bad');
      await ids(tx);
      throw new Error('no');
    },
    'ends with a write that fails': async (tx) => ['bad', 'bad'].forEach((id) => add(tx, id)),
    'reads after a write that fails': async (tx) => {
      ['bad', 'bad'].forEach((id) => add(tx, id));
      await ids(tx);
    },
    'swallows the failure of a read': async (tx) => {
      add(tx, 'bad');
      await tx.all(sql`select * from nowhere`).catch(() => {});
    },
    'throws while another branch goes on writing': (tx) =>
      Promise.all([Promise.reject(new Error('no')), nextTurn().then(() => add(tx, 'bad'))]),
  };

  test.each(Object.keys(failures))('a transaction that %s leaves nothing, and fails alone', async (name) => {
    const good = (id) => async (tx) => {
      await ids(tx);
      add(tx, id);
    };
    const failed = expect.stringMatching(/^no$|unique|nowhere/i);
    const works = [failures[name], good('a'), failures[name], good('b'), failures[name]];
    expect(await outcomes(works)).toEqual([failed, 'ok', failed, 'ok', failed]);
    expect(await ids()).toEqual(['a', 'b']);
  });

  test('a bad statement is not mistaken for an outage, and works once it can', async () => {
    await write(db, (tx) => add(tx, 'a'));
    await expect(write(db, (tx) => add(tx, 'a'))).rejects.not.toBeInstanceOf(StoreUnavailable);
    await expect(db.all(sql`select * from nowhere`)).rejects.not.toBeInstanceOf(StoreUnavailable);
    await write(db, (tx) => add(tx, 'b'));
    expect(await ids()).toEqual(['a', 'b']);
  });

  test('transactions of two connections that lock one row lose no update', async () => {
    const other = await stores.database(location);
    await write(db, (tx) => add(tx, 'counter'));
    const increment = async (tx) => {
      const [{ amount }] = await tx.all(sql`select amount from notes ${FOR_UPDATE}`);
      tx.run(sql`update notes set amount = ${amount + 1}`);
    };
    await Promise.all(Array.from({ length: 20 }, (_, at) => (at % 2 ? db : other).transaction(increment)));
    expect(await db.all(sql`select amount from notes`)).toEqual([{ amount: 20 }]);
  });

  test('a locked row is the stored one, after any mix of writes, rollbacks and shared commits', async () => {
    const query = (keys) => sql`select * from notes where id ${isOneOf(keys)} ${FOR_UPDATE}`;
    const source = { table: 'notes', key: 'id', query };
    const changes = [
      (tx, amount) => tx.update(NOTES, [{ id: 'a', body: null, amount }]),
      (tx, amount) => tx.run(sql`update notes set amount = ${amount}`),
      (tx, amount) => tx.all(sql`update notes set amount = ${amount} returning id`),
      async (tx, amount) => void ((await tx.lock(source, ['a']))[0].amount = amount),
    ];
    const endings = [() => {}, () => Promise.reject(new Error('no')), (tx) => add(tx, 'a')];
    const step = fc.tuple(fc.constantFrom(...changes), fc.nat(1000), fc.constantFrom(...endings));
    await write(db, (tx) => add(tx, 'a'));
    const property = fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 4 }), async (steps) => {
      await outcomes(
        steps.map(([change, amount, end]) => async (tx) => {
          await tx.lock(source, ['a']);
          await change(tx, amount);
          await end(tx);
        }),
      );
      expect(await write(db, (tx) => tx.lock(source, ['a', 'unknown']))).toEqual(
        await db.all(sql`select * from notes`),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });

  test('items that share a commit hear of it once it is done, or all of its failure', async () => {
    const save = sharingCommits(
      db,
      async (tx, items) => {
        for (const id of items) add(tx, id);
        return () => items.map(() => items.length);
      },
      { maxWeight: 10 },
    );
    expect(await Promise.all(['a', 'b'].map(save))).toEqual([2, 2]);
    expect((await Promise.allSettled(['c', 'a'].map(save))).map(({ status }) => status)).toEqual([
      'rejected',
      'rejected',
    ]);
    expect(await ids()).toEqual(['a', 'b']);
  });

  test('a snapshot does not change, and holds up no writer', async () => {
    await write(db, (tx) => add(tx, 'a'));
    await db.snapshot(async (reader) => {
      expect(await ids(reader)).toEqual(['a']);
      await write(db, (tx) => add(tx, 'b'));
      expect(await ids(reader)).toEqual(['a']);
    });
    expect(await ids()).toEqual(['a', 'b']);
  });

  test('a wake-up follows a commit, and never a rollback', async () => {
    const woken = [];
    for (const topic of ['turns', 'news']) db.listen(topic, () => woken.push(topic));
    await outcomes([
      async (tx) => tx.wake('turns'),
      async (tx) => {
        tx.wake('news');
        throw new Error('no');
      },
    ]);
    expect(woken).toEqual(['turns']);
  });

  test('a closed database says so', async () => {
    const closed = await openDatabase(location);
    await closed.close();
    await expect(ids(closed)).rejects.toBeInstanceOf(StoreUnavailable);
    await expect(write(closed, (tx) => add(tx, 'a'))).rejects.toBeInstanceOf(StoreUnavailable);
  });
});

test('on PostgreSQL a process with no loop of its own wakes the others', async () => {
  const location = await stores.newLocation('postgres');
  const [api, worker] = [await stores.database(location), await stores.database(location)];
  let woken = false;
  worker.listen('turns', () => (woken = true));
  await until(() => write(api, (tx) => tx.wake('turns')).then(() => woken));
  expect(woken).toBe(true);
});

test('on PostgreSQL the loser of a deadlock is run again', async () => {
  const db = await stores.database(await stores.newLocation('postgres'));
  let holding = 0;
  const lockBoth = (one, other) =>
    db.transaction(async (tx) => {
      tx.run(sql`set local deadlock_timeout = '20ms'`);
      await tx.all(sql`select pg_advisory_xact_lock(${one})`);
      holding++;
      await until(() => holding >= 2, { everyMs: 5 });
      await tx.all(sql`select pg_advisory_xact_lock(${other})`);
    });
  await Promise.all([lockBoth(1, 2), lockBoth(2, 1)]);
  expect(holding).toBeGreaterThan(2);
});

test('items that arrive together share a batch, up to its weight, and a bad one fails alone', async () => {
  const batches = [];
  const run = async (items) => {
    batches.push(items);
    return items.map((item) => (item === 2 ? new Error('bad') : -item));
  };
  const results = await Promise.allSettled([1, 2, 3, 4].map(batched(run, { maxWeight: 3 })));
  expect(batches).toEqual([[1, 2, 3], [4]]);
  expect(results.map((it) => it.value ?? it.reason.message)).toEqual([-1, 'bad', -3, -4]);
});
