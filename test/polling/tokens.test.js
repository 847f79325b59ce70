const { routes } = require('../../dist/api/v1/routes');
const { useApiInProcess } = require('../accounts/api-in-process');
const { addPollingEndpoint, idsOf } = require('./polling-endpoint');

const startApi = useApiInProcess();
const URL = 'http://127.0.0.1:9/hook';
let service;
beforeAll(async () => (service = await startApi()));
const add = (fields) => addPollingEndpoint(service, fields);
const statusOf = async (api, path, body = {}) => (await api.request('POST', `${path}/poll`, body)).status;

test('a poll token can do nothing but poll its own endpoint', async () => {
  const endpoint = await add();
  const sibling = await service.api.post('/v1/webhook-endpoints', {
    tenant_id: endpoint.tenant_id,
    destination: { type: 'poll' },
  });
  for (const { method, path, name } of routes) {
    const { status } = await endpoint.consumer.request(method, path.replaceAll(/\{\w+\}/g, endpoint.id));
    expect([name, status]).toEqual([name, name === 'pollEndpoint' ? 200 : 401]);
  }
  expect(await statusOf(endpoint.consumer, `/v1/webhook-endpoints/${sibling.id}`)).toBe(401);
  expect((await endpoint.consumer.request('GET', '/api/v1/app')).status).toBe(401);
});

test('the token is shown once, outlives a change, and dies with a rotation or its endpoint', async () => {
  const endpoint = await add();
  await service.api.patch(endpoint.path, { description: 'Changed', destination: { type: 'poll' } });
  expect(await statusOf(endpoint.consumer, endpoint.path)).toBe(200);

  const waiting = statusOf(endpoint.consumer, endpoint.path, { wait: 60 });
  const { poll_token } = await service.api.post(`${endpoint.path}/poll-token/rotate`);
  const ids = await endpoint.publish();
  expect(await waiting).toBe(401);
  expect(idsOf((await service.apiAs(poll_token).post(`${endpoint.path}/poll`)).data)).toEqual(ids);

  const audit = await service.api.get(`/v1/audit?target_id=${endpoint.id}`);
  expect(audit.data[0].action).toBe('endpoint.poll_token_rotated');
  expect(JSON.stringify([audit, await service.api.get(endpoint.path)])).not.toContain('hlpoll_');
  await service.api.delete(endpoint.path);
  expect(await statusOf(service.apiAs(poll_token), endpoint.path)).toBe(401);
});

test('a key may poll an endpoint if it may read its secret', async () => {
  const [endpoint, other] = [await add(), await add()];
  const { tenant_id } = endpoint;
  const withKey = async (fields) =>
    statusOf(service.apiAs((await service.api.post('/v1/api-keys', fields)).key), endpoint.path);
  expect(await statusOf(service.api, endpoint.path)).toBe(200);
  expect(await withKey({ role: 'tenant', tenant_id })).toBe(200);
  expect(await withKey({ role: 'tenant', tenant_id, scopes: ['invoice.*'] })).toBe(403);
  expect(await withKey({ role: 'tenant', tenant_id: other.tenant_id })).toBe(404);
  expect(await withKey({ role: 'viewer' })).toBe(403);
  expect(await withKey({ role: 'publisher' })).toBe(403);
});

test('an endpoint can be changed to polling and back, and its default limit follows', async () => {
  const { key } = await service.api.post('/v1/api-keys', { role: 'tenant', tenant_id: 'default' });
  const tenant = service.apiAs(key);
  const created = await tenant.post('/v1/webhook-endpoints', { url: URL });
  const path = `/v1/webhook-endpoints/${created.id}`;
  expect(created.poll_token).toBeUndefined();
  expect((await tenant.request('POST', `${path}/poll`)).body.code).toBe('not_a_polling_endpoint');
  expect((await tenant.request('POST', `${path}/poll-token/rotate`)).body.code).toBe('not_a_polling_endpoint');
  const { deliveries } = await service.api.post('/v1/events', { type: 'invoice.paid', data: {} });

  expect((await tenant.patch(path, { destination: { type: 'poll' } })).max_in_flight).toBe(512);
  const consumer = service.apiAs((await tenant.post(`${path}/poll-token/rotate`)).poll_token);
  expect(idsOf((await consumer.post(`${path}/poll`)).data)).toEqual([deliveries[0].id]);

  expect((await tenant.request('PATCH', path, { url: URL, max_in_flight: 512 })).status).toBe(403);
  expect((await tenant.patch(path, { url: URL })).max_in_flight).toBe(64);
  expect(await statusOf(consumer, path)).toBe(401);
});

test.each([
  [{ wait: '5m' }, 'wait'],
  [{ wait: 30_000 }, 'wait'],
  [{ limit: -1 }, 'limit'],
  [{ ack: 'dlv_1' }, 'ack'],
  [{ ack: ['\0'] }, 'ack[0]'],
  [{ acks: [] }, 'acks'],
])('%j is refused, naming the field', async (body, field) => {
  const { consumer, path } = await add();
  expect((await consumer.request('POST', `${path}/poll`, body)).body).toMatchObject({ status: 422, field });
});
