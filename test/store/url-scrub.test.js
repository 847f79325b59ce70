const fs = require('node:fs');
const { unlock } = require('../../dist/core/store/encryption-key');
const { migrate, MIGRATIONS } = require('../../dist/core/store/migrations/migrate');
const { attemptsOf } = require('../../dist/core/store/queries/deliveries/attempts');
const { sql } = require('../../dist/core/store/sql');
const { openDatabase, openStore } = require('../../dist/core/store/store');
const { useStores } = require('./stores');

const KEY = 'the encryption key of this test';
const [TOKEN, OLD_TOKEN, HEADER] = ['tok3n0in0the0url', 'tok3n0in0an0old0url', 'tok3n0in0a0header'];
const URL = `https://shop.example/hook/${TOKEN}`;
const ATTEMPTS = 1200;
const stores = useStores();

/** Writes an endpoint and its attempts as 0.1.0 did. Those of `dlv_2` went to an earlier URL, and have no delivery. */
async function writeFirstFormat(location) {
  const db = await openDatabase(location);
  await migrate(db, MIGRATIONS.slice(0, 1));
  const cipher = await unlock(db, KEY);
  const receiver = { url: URL, headers: { 'X-Key': HEADER }, secrets: [], oauth2: null, tls: null };
  await db.transaction(async (tx) => {
    tx.run(sql`
      insert into endpoints values ('ep_1', 'default', 'active', null, 0, 0, 0, 'standard', null, '{}',
        ${`ep_1 ${URL} our shop`}, ${cipher.seal(JSON.stringify(receiver), 'ep_1')})`);
    tx.run(sql`
      insert into deliveries (id, tenant_id, endpoint_id, event_seq, event_id, event_type, contains_pii, data_length,
        envelope, policy_version, status, attempt_count, claim_count, has_workflow)
      values ('dlv_1', 'default', 'ep_1', 1, 'evt_1', 'a', 0, 2, 1, '', 'dead', 1, 1, 0)`);
    for (let claim = 1; claim <= ATTEMPTS; claim++) {
      const [id, url, echo] =
        claim % 2 ? ['dlv_1', URL, HEADER] : ['dlv_2', `https://old.example/?${OLD_TOKEN}`, 'none'];
      const detail = JSON.stringify({ url, request_headers: {}, response_headers: { location: url } });
      const body = JSON.stringify(`Bad key ${echo}`);
      tx.run(sql`insert into attempts values (${id}, ${claim}, 1, 0, 1, 301, null, ${detail}, ${body})`);
    }
  });
  await db.close();
}

test.each(['sqlite', 'postgres'])('on %s the upgrade masks the credentials that 0.1.0 stored', async (dialect) => {
  const location = await stores.newLocation(dialect);
  await writeFirstFormat(location);

  const { db } = await openStore(location, KEY);

  try {
    const [current, earlier] = [await attemptsOf(db, 'dlv_1'), await attemptsOf(db, 'dlv_2')];
    expect(current.length + earlier.length).toBe(ATTEMPTS);
    expect(current.at(-1)).toMatchObject({
      url: 'https://shop.example/***',
      url_version: 0,
      response_body: 'Bad key ***',
    });
    expect(earlier.at(-1)).toMatchObject({ url: 'https://old.example/***', response_body: 'Bad key none' });
    expect(earlier.at(-1).url_version).toBeUndefined();
    expect(await db.all(sql`select search_text from endpoints`)).toEqual([
      { search_text: 'ep_1 https://shop.example/*** our shop' },
    ]);
    const files = dialect === 'sqlite' ? [location.sqlitePath, `${location.sqlitePath}-wal`] : [];
    const everything = JSON.stringify([current, earlier]) + files.map((file) => fs.readFileSync(file, 'latin1')).join();
    expect([TOKEN, OLD_TOKEN, HEADER].filter((secret) => everything.includes(secret))).toEqual([]);
  } finally {
    await db.close();
  }
});
