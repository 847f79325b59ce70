const { once } = require('node:events');
const http = require('node:http');
const { buffer } = require('node:stream/consumers');
const { useApiInProcess } = require('../accounts/api-in-process');
const { launchCli, runCli } = require('../cli/run-cli');
const { openOutbox } = require('../support/outbox');
const { createDatabase } = require('../support/postgres');
const { until } = require('../support/until');

const startApi = useApiInProcess();
const proxies = [];
afterAll(() => proxies.forEach((proxy) => proxy.close().closeAllConnections()));

async function setUp() {
  const [{ api, url }, outbox] = await Promise.all([startApi(), createDatabase().then(openOutbox)]);
  const { key } = await api.post('/v1/api-keys', { role: 'publisher' });
  const env = { HOOKLINE_URL: url, HOOKLINE_API_KEY: key };

  async function startRelay(more) {
    const relay = launchCli(['relay', '--from', outbox.url], { env: { ...env, ...more } });
    await relay.printed(/Relaying from/);
    return relay;
  }

  /** Every event, oldest first, once the outbox is empty. */
  async function published() {
    await until(outbox.isDrained);
    const events = [];
    for (let cursor = ''; cursor !== null;) {
      const page = await api.get(`/v1/events?since=2020-01-01&limit=250&cursor=${encodeURIComponent(cursor)}`);
      events.push(...page.data);
      cursor = page.next_cursor;
    }
    return events;
  }

  /** A proxy before the API. `intercept(body, forward)` gives the status and text for each batch that has events. */
  async function behindProxy(intercept) {
    const proxy = http.createServer(async (request, response) => {
      const body = await buffer(request);
      const forward = () => api.request('POST', request.url, body);
      const { status, text } = await (JSON.parse(body).events.length > 0 ? intercept(body, forward) : forward());
      response.writeHead(status, { 'content-type': 'application/json' }).end(text);
    });
    proxies.push(proxy.listen(0, '127.0.0.1'));
    await once(proxy, 'listening');
    return { HOOKLINE_URL: `http://127.0.0.1:${proxy.address().port}` };
  }
  return { api, env, outbox, startRelay, published, behindProxy };
}

const row = (data, fields) => ({ type: 'order.paid', data, ...fields });
const numbers = (count) => Array.from({ length: count }, (_, at) => at);
const dataOf = (events) => events.map(({ data }) => data);

test('a row is published if and only if its transaction commits, however late', async () => {
  const { outbox, startRelay, published } = await setUp();
  const relay = await startRelay();
  const [late, undone] = await Promise.all([outbox.pool.connect(), outbox.pool.connect()]);
  for (const [data, client] of Object.entries({ late, undone })) {
    await client.query('begin');
    await outbox.insert([row(data)], client);
  }
  await outbox.insert([row('prompt')]);
  expect(dataOf(await published())).toEqual(['prompt']);

  await Promise.all([undone.query('rollback'), late.query('commit')]);
  for (const client of [late, undone]) client.release();
  expect(dataOf(await published())).toEqual(['prompt', 'late']);
  expect(await relay.kill('SIGTERM')).toMatchObject({ code: 0, stderr: expect.stringMatching(/set aside 0 rows/) });
});

test('every field is carried, and data byte for byte', async () => {
  const { api, outbox, startRelay, published } = await setUp();
  await api.post('/v1/tenants', { id: 'acme' });
  const fields = { tenant_id: 'acme', id: 'one', occurred_at: '2026-03-01T08:00:00.000Z', contains_pii: true };
  const given = row(1, { ...fields, ordering_key: 'cus_1', tags: ['a', 'b'] });
  const text = '{ "id": 1234567890123456789, "name": "Zoë \\u00eb", "total": 10.50 }';
  await outbox.insert([given, given]);
  const insert = "insert into hookline_outbox (type, data) values ('exact', $1) returning created_at";
  const [{ created_at }] = (await outbox.pool.query(insert, [text])).rows;
  await startRelay();

  const events = await published();
  expect(events).toHaveLength(2);
  expect(events).toContainEqual(expect.objectContaining(given));
  const exact = events.find(({ type }) => type === 'exact');
  expect(exact.occurred_at).toBe(created_at.toISOString());
  expect((await api.request('GET', `/v1/events/${exact.id}/content`)).text).toBe(text);
});

test('a refused row is set aside with its reason, holds up no other, and can be tried again', async () => {
  const { api, outbox, startRelay, published } = await setUp();
  const deep = JSON.parse('['.repeat(101) + ']'.repeat(101));
  const bad = [row('mended', { tenant_id: 'acme' }), row(1, { type: '*' }), row('x'.repeat(2 ** 20)), row(deep)];
  await outbox.insert([row('first'), ...bad, row('last')].map((event) => ({ ...event, ordering_key: 'k' })));
  const relay = await startRelay();

  expect(dataOf(await published())).toEqual(['first', 'last']);
  const { rows } = await outbox.pool.query('select refused_reason from hookline_outbox order by position');
  const reasons = [/^tenant_not_found: .*acme/, /^invalid_request: type: /, /^too_large: /, /data: is nested more/];
  expect(rows.map(({ refused_reason }) => refused_reason)).toEqual(reasons.map((it) => expect.stringMatching(it)));
  await relay.printed(/Set aside row 2: tenant_not_found/);

  await api.post('/v1/tenants', { id: 'acme' });
  await outbox.pool.query("update hookline_outbox set refused_at = null where tenant_id = 'acme'");
  expect(dataOf(await published())).toEqual(['first', 'last', 'mended']);
});

test('with several relays, and one killed after Hookline took its batch, each row is one event, in order', async () => {
  const { outbox, startRelay, published, behindProxy } = await setUp();
  let others;
  const doomed = await startRelay(
    await behindProxy(async (_, forward) => {
      const response = await forward();
      others = [startRelay(), startRelay()];
      await doomed.kill('SIGKILL');
      return response;
    }),
  );
  const rows = numbers(2500).map((n) => row(n, { ordering_key: `key-${n % 3}` }));
  await outbox.insert(rows.slice(0, 1500));
  await doomed.ended;
  await Promise.all(others);
  for (let at = 1500; at < rows.length; at += 50) await outbox.insert(rows.slice(at, at + 50));
  expect(dataOf(await published())).toEqual(numbers(2500));
});

test("it outlasts an outage of either side, and a proxy's limit on size", async () => {
  const { outbox, startRelay, published, behindProxy } = await setUp();
  let isDown = true;
  const relay = await startRelay(
    await behindProxy((body, forward) => (isDown ? { status: 503 } : body.length > 1000 ? { status: 413 } : forward())),
  );
  await outbox.insert(numbers(20).map((n) => row(n)));
  await relay.printed(/HTTP 503.*The rows stay/);
  isDown = false;
  await until(outbox.isDrained);

  await outbox.pool.query(`select pg_terminate_backend(pid) from pg_stat_activity
    where application_name = 'hookline relay' and datname = current_database()`);
  await outbox.insert([row(20)]);
  expect(dataOf(await published())).toEqual(numbers(21));
});

test('a mistake in the set-up ends it at once, with the cause', async () => {
  const { env, outbox } = await setUp();
  const run = (args, more) => runCli(['relay', ...args], { env: { ...env, ...more } });
  const [noUrl, noTable, wrongKey, printed] = await Promise.all([
    run([]),
    createDatabase().then((empty) => run(['--from', empty])),
    run(['--from', outbox.url], { HOOKLINE_API_KEY: 'not-the-key-of-any-publisher' }),
    run(['--print-sql']),
  ]);
  expect(noUrl).toMatchObject({ code: 2, stderr: expect.stringMatching('--from') });
  expect(noTable).toMatchObject({ code: 1, stderr: expect.stringMatching('hookline_outbox.*--print-sql') });
  expect(wrongKey).toMatchObject({ code: 1, stderr: expect.stringMatching('admin or publisher key') });

  await outbox.insert([row('kept')]);
  await outbox.pool.query(printed.stdout);
  expect(await outbox.isDrained()).toBe(false);
});
