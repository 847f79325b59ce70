const { once } = require('node:events');
const http = require('node:http');
const { until } = require('../support/until');
const { useApiInProcess } = require('./api-in-process');

const startApi = useApiInProcess();

async function serverWith(limits) {
  const server = await startApi('sqlite', {
    limits: { atOnce: 100, perSecond: 200, limitPublishers: false, ...limits },
  });
  const keyOf = async (tenant_id, role = 'tenant') => (await server.api.post('/v1/api-keys', { role, tenant_id })).key;
  return { ...server, keyOf, clientOf: async (...args) => server.apiAs(await keyOf(...args)) };
}

const burst = (count, call) => Promise.all(Array.from({ length: count }, call));
const refusedIn = (responses) => responses.filter(({ status }) => status === 429);
const publish = (client) => () => client.request('POST', '/v1/events', { type: 'a', data: {} });

test("past the rate all of a tenant's keys get 429 with Retry-After, and nobody else does", async () => {
  const { api, clientOf } = await serverWith({ perSecond: 1 });
  const [first, second, other] = [await clientOf('default'), await clientOf('default'), await clientOf('operator')];
  const responses = await burst(60, (_, n) => (n % 2 ? first : second).request('GET', '/v1/me'));
  expect(responses.length - refusedIn(responses).length).toBeGreaterThanOrEqual(10);
  const [{ headers, body }] = refusedIn(responses);
  expect([headers.get('retry-after'), body.code]).toEqual(['1', 'too_many_requests']);
  expect((await other.request('GET', '/v1/me')).status).toBe(200);
  expect(refusedIn(await burst(60, () => api.request('GET', '/v1/events?tenant_id=default')))).toEqual([]);
  expect(refusedIn(await burst(60, publish(await clientOf('default', 'publisher'))))).toEqual([]);
  await until(() => first.get('/v1/me'));
});

test('publishers are limited when the setting says so', async () => {
  const { clientOf } = await serverWith({ perSecond: 1, limitPublishers: true });
  expect(refusedIn(await burst(60, publish(await clientOf('default', 'publisher'))))).not.toEqual([]);
});

test('requests that stay open count against the limit until their connections close', async () => {
  const { url, apiAs, keyOf } = await serverWith({ atOnce: 3 });
  const key = await keyOf('default');
  const headers = { authorization: `Bearer ${key}`, 'content-length': 100 };
  const unfinished = await burst(3, async () => {
    const request = http.request(`${url}/v1/webhook-endpoints`, { method: 'POST', headers }).on('error', () => {});
    request.write('{');
    await once(request, 'socket');
    return request;
  });
  const status = async () => (await apiAs(key).request('GET', '/v1/me')).status;
  await until(async () => (await status()) === 429);
  expect((await apiAs(key).request('GET', '/v1/me')).body.detail).toContain('3 requests at once');
  for (const request of unfinished) request.destroy();
  await until(async () => (await status()) === 200);
});

test('a large response uses up more of the rate than a small one', async () => {
  const { api, clientOf } = await serverWith({ perSecond: 1 });
  await api.post('/v1/events', { id: 'large', type: 'a', data: 'x'.repeat(1_000_000) });
  const client = await clientOf('default');
  await client.get('/v1/events/large');
  const refusal = await client.request('GET', '/v1/me');
  expect(refusal.status).toBe(429);
  expect(Number(refusal.headers.get('retry-after'))).toBeGreaterThan(1);
});

test('a page of large rows ends early, and its cursor leads to the rest', async () => {
  const { api } = await serverWith({});
  for (let n = 0; n < 8; n++) await api.put(`/v1/event-types/t${n}`, { example: 'x'.repeat(200_000) });
  for (const path of ['/v1/event-types', '/v1/audit']) {
    const first = await api.get(path);
    const second = await api.get(`${path}?cursor=${first.next_cursor}`);
    expect([first.data.length, second.data.length, second.next_cursor]).toEqual([6, 2, null]);
  }
});
