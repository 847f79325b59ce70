// Calls every route that a tenant key may call, as hard as it can, while another tenant publishes.
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const path = require('node:path');
const { Worker } = require('node:worker_threads');
const { Pool } = require('undici');
const { routes } = require('../../dist/api/v1/routes');
const { startHookline } = require('../senders');
const { inParallel, quantile } = require('../timing');
const { memoryMb, settle } = require('../usage');

const CALLERS = 64;
const MEASURED_MS = 1500;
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
  await api.put('/v1/event-types/held', { example: 'x'.repeat(200_000) });
  const events = Array.from({ length: 500 }, (_, n) => ({ type: 'held', data: { n }, ordering_key: `key-${n}` }));
  await inParallel(sized(100), 2, () => call('POST', '/v1/events/batch', { tenant_id, events }));
  const publish = (type, data) => api.post('/v1/events', { tenant_id, type, data });
  const sent = await publish('sent', {});
  let large;
  for (let n = 0; n < 40; n++) large = await publish('held', 'x'.repeat(1_000_000));
  const recovery = await api.post(`/v1/webhook-endpoints/${active.id}/recoveries`, { since: '2020-01-01' });
  const ids = {
    'webhook-endpoints': held.id,
    events: large.id,
    deliveries: large.deliveries[0].id,
    recoveries: recovery.id,
    alerts: (await api.get(`/v1/alerts?tenant_id=${tenant_id}`)).data[0].id,
    policies: 'direct',
    'event-types': 'held',
  };
  const { key } = await api.post('/v1/api-keys', { role: 'tenant', tenant_id });
  return { key, ids, activeId: active.id, sentId: sent.id };
}

/** The costliest way that is known to call each route. A route that is not named here is called with its ids alone. */
function callsOf({ ids, activeId, sentId }, receiver) {
  const since = '2020-01-01';
  const ways = {
    createEndpoint: { body: () => ({ url: receiver.url, event_types: ['none'] }) },
    updateEndpoint: { body: (n) => ({ ordered: n % 2 === 0 }) },
    rotateSecret: { body: () => ({ overlap: '0s' }) },
    replayEvent: { id: activeId },
    listDeliveries: { query: 'status=delivered' },
    startRecovery: { body: () => ({ since, include_pending: true, dry_run: true }) },
    // Resumed, the endpoint with the backlog would start to deliver, which is not what is measured here.
    resumeEndpoint: { id: activeId },
  };
  const calls = routes
    .filter(({ roles }) => roles.includes('tenant'))
    .map((route) => {
      const { id = ids[route.path.split('/')[2]], query, body } = ways[route.name] ?? {};
      const parameters = [route.query?.shape.limit && 'limit=250', query].filter(Boolean).join('&');
      const url = `${route.path.replace('{eventId}', sentId).replace(/\{\w+\}/, id)}?${parameters}`;
      const bodyOf = body ?? (route.path.endsWith('/recoveries') ? ways.startRecovery.body : () => ({}));
      return { name: `${route.method} ${route.path}`, method: route.method, url, bodyOf };
    });
  // What reads comes first, and what removes last, so that each call finds all that was stored.
  const rank = ({ method, url }) => (method === 'GET' ? 0 : method === 'DELETE' ? 3 : url.includes('/cancel') ? 2 : 1);
  return calls.toSorted((a, b) => rank(a) - rank(b));
}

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
  const pool = new Pool(hookline.url);
  const headers = { authorization: `Bearer ${tenant.key}` };

  async function timeBystander() {
    bystander.postMessage(Math.max(200, sized(MEASURED_MS)));
    const [times] = await once(bystander, 'message');
    return { median: quantile(times, 0.5), slowest: Math.max(...times) };
  }
  await timeBystander();
  await settle();
  const quiet = await timeBystander();
  const rowOf = (name, { median, slowest }, statuses = {}) => ({
    Beside: name,
    Responses: Object.entries(statuses)
      .map(([status, count]) => `${count} × ${status}`)
      .join(', '),
    'Median ms': median,
    'Over quiet': median / quiet.median,
    'Slowest ms': slowest,
    'Peak memory so far, MB': memoryMb(hookline.pid()).peak,
  });
  yield rowOf('Nothing', quiet);

  const readers = Array.from({ length: sized(SLOW_READERS) }, () =>
    net.connect(new URL(hookline.url).port, '127.0.0.1'),
  );
  for (const socket of readers)
    socket.pause().write(`GET /v1/events HTTP/1.1\r\nHost: x\r\nAuthorization: ${headers.authorization}\r\n\r\n`);
  yield rowOf(`${readers.length} readers of large pages that read nothing`, await timeBystander());
  for (const socket of readers) socket.destroy();

  for (const { name, method, url, bodyOf } of callsOf(tenant, receiver)) {
    await settle({ atMostMs: 1000, quietForMs: 100 });
    const statuses = {};
    let isOver = false;
    let count = 0;
    const load = inParallel(CALLERS, CALLERS, async () => {
      while (!isOver) {
        const body = method === 'GET' ? null : JSON.stringify(bodyOf(count++));
        const response = await pool.request({ method, path: url, headers, body });
        await response.body.dump({ limit: Number.MAX_SAFE_INTEGER });
        statuses[response.statusCode] = (statuses[response.statusCode] ?? 0) + 1;
      }
    });
    const times = await timeBystander();
    isOver = true;
    await load;
    yield rowOf(`\`${name}\``, times, statuses);
  }
};
