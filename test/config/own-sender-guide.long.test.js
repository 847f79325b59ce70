// Follows docs/from-your-own-sender.md, with the guide's own YAML, SQL and shell.
const { createHmac } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { Pool } = require('pg');
const { launch, launchCli, newFolder } = require('../cli/run-cli');
const { createDatabase } = require('../support/postgres');
const { startReceivers } = require('../support/receiver');
const { PROGRAM, startService } = require('../support/service');
const { until } = require('../support/until');

const guide = fs.readFileSync(path.join(__dirname, '../../docs/from-your-own-sender.md'), 'utf8');
const blocks = (language) => [...guide.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs'))].map((it) => it[1]);
const [OLD_TABLES, HAND_OVER, ARRIVED] = blocks('sql');
const [LOAD, CANCEL, RESUME] = blocks('sh');

let service, receivers, pool, databaseUrl;
beforeAll(async () => {
  [service, receivers, databaseUrl] = await Promise.all([startService(), startReceivers(), createDatabase()]);
  pool = new Pool({ connectionString: databaseUrl });
});
afterAll(async () => {
  receivers?.close();
  await Promise.all([pool?.end(), service?.stop()]);
});

test('each endpoint gets each event that it is owed once, signed as before', async () => {
  const [one, two] = [receivers.add(204), receivers.add(204)];
  const cwd = newFolder();
  const env = { HOOKLINE_URL: service.url, HOOKLINE_API_KEY: service.adminKey };
  async function shell(script) {
    const functions = `hookline() { "${process.execPath}" "${PROGRAM}" "$@"; }; psql() { cat > outbox.sql; }`;
    expect(await launch('sh', ['-ec', `${functions}\n${script}`], { env, cwd }).ended).toMatchObject({ code: 0 });
  }
  const bodyOf = (id) => `{"event": "${id}",  "total": 10.50}`;
  const write = (id, ...arrivedAt) =>
    pool.query(
      `with event as (insert into webhook_events (id, customer_id, type, payload) values ($1, 'cus_1', 'a.b', $2))
      insert into webhook_deliveries
      select $1, hook, case when hook = any($3) then now() end from unnest('{hook_1,hook_2}'::text[]) hook`,
      [id, bodyOf(id), arrivedAt],
    );
  await pool.query(OLD_TABLES);
  await write('done', 'hook_1', 'hook_2');
  await write('half', 'hook_1');

  const file = blocks('yaml')[0]
    .replace(/https:..one\S+/, one.url)
    .replace(/https:..two\S+/, two.url);
  fs.writeFileSync(path.join(cwd, 'hookline.yaml'), file);
  await shell(LOAD);
  expect(one.requests.splice(0)).toHaveLength(1);
  await pool.query(fs.readFileSync(path.join(cwd, 'outbox.sql'), 'utf8'));
  const relay = launchCli(['relay', '--from', databaseUrl], { env });

  const ids = Array.from({ length: 12 }, (_, at) => `new_${at}`);
  await Promise.all(ids.flatMap((id, at) => [write(id), at === 5 && pool.query(HAND_OVER)]));
  await write('later');
  await until(async () => (await pool.query('select from hookline_outbox')).rowCount === 0);
  const { rows } = await pool.query(ARRIVED);
  fs.writeFileSync(path.join(cwd, 'arrived.csv'), rows.map((row) => `${Object.values(row)}\n`).join(''));
  await shell(CANCEL);
  expect([...one.requests, ...two.requests]).toEqual([]);
  await shell(RESUME);
  await until(async () => (await service.api.get('/v1/deliveries?status=pending')).data.length === 0);
  await relay.kill('SIGTERM');

  for (const [{ requests }, secret, owed] of [
    [one, 'the-first-old-secret', [...ids, 'later']],
    [two, 'the-second-old-secret', [...ids, 'later', 'half']],
  ]) {
    expect(requests.map(({ headers }) => headers['acme-event-id']).toSorted()).toEqual(owed.toSorted());
    for (const { headers, body } of requests) {
      const [, time, digest] = /^t=(\d+),v1=(\w+)$/.exec(headers['acme-signature']);
      expect(body).toBe(bodyOf(headers['acme-event-id']));
      expect(digest).toBe(createHmac('sha256', secret).update(`${time}.${body}`).digest('hex'));
    }
  }
});
