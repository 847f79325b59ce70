// Calls every route of both APIs that a tenant key may call, as hard as it can, while another tenant publishes.
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const path = require('node:path');
const { Worker } = require('node:worker_threads');
const { Pool } = require('undici');
const { routes: svixRoutes } = require('../../dist/api/svix/routes');
const { routes: v1Routes } = require('../../dist/api/v1/routes');
const { until } = require('../../test/support/until');
const { startHookline } = require('../senders');
const { inParallel, quantile } = require('../timing');
const { memoryMb, settle } = require('../usage');

const CALLERS = 64;
const MEASURED_MS = 1500;
const WORST_SHOWN = 5;
const SLOW_READERS = 200;

/** Accepts anything, since test sends and replays carry none of the numbering that the other scenarios count by. */
async function startReceiver() {
  const server = http.createServer((request, response) =>
    request.resume().on('end', () => response.writeHead(204).end()),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}` };
}

/** A tenant with a paused endpoint that holds a backlog, an active one, and its newest events of 1 MB each. */
async function furnish({ api, call }, receiver, sized) {
  const tenant_id = 'heavy';
  await api.post('/v1/tenants', { id: tenant_id, default_policy: 'direct' });
  const addEndpoint = (type) =>
    api.post('/v1/webhook-endpoints', { tenant_id, url: receiver.url, event_types: [type] });
  const [held, active] = [await addEndpoint('held'), await addEndpoint('sent')];
  await api.post(`/v1/webhook-endpoints/${held.id}/disable`);
  await api.post(`/v1/webhook-endpoints/${held.id}/pause`);
  const spare = await addEndpoint('none');
  await api.put('/v1/event-types/held', { example: 'x'.repeat(200_000) });
  const events = Array.from({ length: 500 }, (_, n) => ({ type: 'held', data: { n }, ordering_key: `key-${n}` }));
  await inParallel(sized(100), 2, () => call('POST', '/v1/events/batch', { tenant_id, events }));
  const publish = (type, data) => api.post('/v1/events', { tenant_id, type, data });
  const sent = await publish('sent', {});
  let large;
  for (let n = 0; n < 40; n++) large = await publish('held', 'x'.repeat(1_000_000));
  const recovery = await api.post(`/v1/webhook-endpoints/${active.id}/recoveries`, { since: '2020-01-01' });
  const attemptsPath = `/api/v1/app/${tenant_id}/attempt/msg/${sent.id}`;
  const attempt = await until(async () => (await api.get(attemptsPath)).data[0]);
  // By the part of a path that comes before the id.
  const ids = {
    'webhook-endpoints': held.id,
    endpoint: held.id,
    events: large.id,
    msg: large.id,
    deliveries: large.deliveries[0].id,
    attempt: attempt.id,
    recoveries: recovery.id,
    'background-task': (await api.get('/api/v1/background-task')).data[0].id,
    alerts: (await api.get(`/v1/alerts?tenant_id=${tenant_id}`)).data[0].id,
    policies: 'direct',
    'event-types': 'held',
    'event-type': 'held',
    app: tenant_id,
    tenants: tenant_id,
  };
  const { key } = await api.post('/v1/api-keys', { role: 'tenant', tenant_id });
  return { key, ids, activeId: active.id, spareId: spare.id, sentId: sent.id };
}

/** The costliest way that is known to call each route. A route that is not named here is called with its ids alone. */
function callsOf({ ids, activeId, spareId, sentId }, receiver) {
  const since = new Date(Date.now() - 3_600_000).toJSON();
  const sentAgain = { 'webhook-endpoints': activeId, endpoint: activeId, deliveries: sentId, msg: sentId };
  const dryRun = { body: () => ({ since, include_pending: true, dry_run: true }) };
  const recover = { ids: sentAgain, body: () => ({ since }) };
  const headers = { body: (n) => ({ headers: { 'x-number': `${n}` } }) };
  const ways = {
    createEndpoint: { body: () => ({ url: receiver.url, event_types: ['none'] }) },
    updateEndpoint: { body: (n) => ({ ordered: n % 2 === 0 }) },
    rotateSecret: { body: () => ({ overlap: '0s' }) },
    previewTransformation: {
      body: () => ({ transform: 'function handler(webhook) { return webhook; }', event: ids.events }),
    },
    replayEvent: { ids: sentAgain },
    listDeliveries: { query: 'status=delivered' },
    // Resumed, the endpoint with the backlog would start to deliver, which is not what is measured here.
    resumeEndpoint: { ids: sentAgain },
    'v1.endpoint.create': { body: () => ({ url: receiver.url }) },
    'v1.endpoint.update': { ids: { endpoint: spareId }, body: (n) => ({ url: `${receiver.url}/${n}` }) },
    'v1.endpoint.patch': { body: (n) => ({ description: `${n}` }) },
    'v1.endpoint.delete': { ids: { endpoint: activeId } },
    'v1.endpoint.update-headers': headers,
    'v1.endpoint.patch-headers': headers,
    'v1.endpoint.recover': recover,
    'v1.endpoint.replay-missing': recover,
    'v1.endpoint.bulk-replay': recover,
    'v1.message-attempt.get': { ids: sentAgain },
    'v1.message-attempt.resend': { ids: sentAgain },
  };
  const calls = [...v1Routes, ...svixRoutes]
    .filter(({ roles }) => roles.includes('tenant'))
    .map(({ method, path: template, name, query }) => {
      const way = ways[name] ?? (method === 'POST' && template.endsWith('/recoveries') ? dryRun : {});
      const filled = template.replace(/([\w-]+)\/\{\w+\}/g, (_, kind) => `${kind}/${way.ids?.[kind] ?? ids[kind]}`);
      const parameters = [query?.shape.limit && 'limit=250', way.query].filter(Boolean).join('&');
      return {
        name: `${method} ${template}`,
        method,
        url: `${filled}?${parameters}`,
        bodyOf: way.body ?? (() => ({})),
      };
    });
  // What reads comes first, and what removes last, so that each call finds all that was stored.
  const rank = ({ method, url }) => {
    if (method === 'DELETE') return url.includes('endpoint') ? 4 : 3;
    return method === 'GET' ? 0 : url.includes('/cancel') ? 2 : 1;
  };
  return calls.toSorted((a, b) => rank(a) - rank(b));
}

/** Makes one call over and over on many connections. `stop` drops the calls that are open, and counts the statuses. */
function startLoad(baseUrl, headers, { method, url, bodyOf }) {
  const pool = new Pool(baseUrl);
  const statuses = {};
  let count = 0;
  const load = inParallel(CALLERS, CALLERS, async () => {
    for (;;) {
      const body = method === 'GET' ? null : JSON.stringify(bodyOf(count++));
      const response = await pool.request({ method, path: url, headers, body });
      await response.body.dump({ limit: Number.MAX_SAFE_INTEGER });
      statuses[response.statusCode] = (statuses[response.statusCode] ?? 0) + 1;
    }
  }).catch((error) => {
    if (!pool.destroyed) throw error;
  });
  return { stop: () => Promise.all([pool.destroy(), load]).then(() => statuses) };
}

/** The table has the worst routes and a summary. Each route's own line goes to standard error. */
module.exports = async function* walkRoutes(sized) {
  // With the rate limit lifted, every route is measured as in a burst, before that limit has any effect.
  const hookline = await startHookline({ env: { HOOKLINE_TENANT_REQUESTS_PER_SECOND: '1000000' } });
  const receiver = await startReceiver();
  const tenant = await furnish(hookline, receiver, sized);
  await hookline.api.post('/v1/webhook-endpoints', { url: receiver.url, policy: 'direct' });
  const { key } = await hookline.api.post('/v1/api-keys', { role: 'publisher' });
  const bystander = new Worker(path.join(__dirname, '../timed-publisher.js'), {
    workerData: { url: hookline.url, key },
  });
  const headers = { authorization: `Bearer ${tenant.key}` };

  async function timeBystander() {
    bystander.postMessage(Math.max(200, sized(MEASURED_MS)));
    const [times] = await once(bystander, 'message');
    return { median: quantile(times, 0.5), slowest: Math.max(...times) };
  }
  await timeBystander();
  await settle();
  const quiet = await timeBystander();
  const rowOf = (name, { median, slowest }) => ({
    Beside: name,
    "Bystander's median ms": median,
    'Over quiet': median / quiet.median,
    'Slowest ms': slowest,
  });
  yield rowOf('Nothing', quiet);

  const readers = Array.from({ length: sized(SLOW_READERS) }, () =>
    net.connect(new URL(hookline.url).port, '127.0.0.1'),
  );
  for (const socket of readers)
    socket.pause().write(`GET /v1/events HTTP/1.1\r\nHost: x\r\nAuthorization: ${headers.authorization}\r\n\r\n`);
  yield rowOf(`${readers.length} readers of large pages that read nothing`, await timeBystander());
  for (const socket of readers) socket.destroy();

  const rows = [];
  for (const call of callsOf(tenant, receiver)) {
    await settle({ atMostMs: 500, quietForMs: 100 });
    const load = startLoad(hookline.url, headers, call);
    const row = rowOf(`\`${call.name}\``, await timeBystander());
    console.error(`${row['Over quiet'].toFixed(1)} times quiet: ${call.name} ${JSON.stringify(await load.stop())}`);
    rows.push(row);
    // Recoveries would go on in the background, and be charged to the routes that come next.
    for (const { id } of (await hookline.api.get('/v1/recoveries?status=running')).data)
      await hookline.api.delete(`/v1/recoveries/${id}`);
  }
  yield* rows.toSorted((a, b) => b['Over quiet'] - a['Over quiet']).slice(0, WORST_SHOWN);
  yield {
    Routes: rows.length,
    'Within 3 times quiet': rows.filter((row) => row['Over quiet'] <= 3).length,
    'Peak memory, MB': memoryMb(hookline.pid()).peak,
  };
};
