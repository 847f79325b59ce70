const { createDestination } = require('../../dist/core/destinations/create-destination');
const { attemptOf, insertAttempts } = require('../../dist/core/store/queries/deliveries/attempts');
const { readQueues } = require('../../dist/core/store/queries/endpoints/queues');
const { sql } = require('../../dist/core/store/sql');
const { startReceivers } = require('../support/receiver');
const { useApiInProcess } = require('./api-in-process');

const TOKEN = 'tok3n0in0the0url';
const startApi = useApiInProcess();
let receivers;

beforeAll(async () => void (receivers = await startReceivers()));
afterAll(() => receivers.close());

/** An endpoint with a token in its URLs, and one logged attempt whose response quotes the path. */
async function endpointWithAttempt() {
  const { api, apiAs, store, services } = await startApi();
  const url = `${receivers.add((request) => ({ status: 404, body: `Cannot POST ${request.url}` })).url}/${TOKEN}?k=1`;
  const { id } = await api.post('/v1/webhook-endpoints', { url });
  const { deliveries } = await api.post('/v1/events', { type: 'invoice.paid', data: {} });

  const { receiver } = (await readQueues(store, store.db, [id])).get(id).endpoint;
  const destination = createDestination({ guard: services.guard, proxyUrl: null, userAgent: 'Test' });
  const message = { wire: 'standard', eventId: 'e', body: '{}', connectTimeoutMs: 60_000, timeoutMs: 60_000 };
  const attempt = attemptOf(await destination.send(receiver, message).finally(destination.close), 1, 'http_4xx');
  await store.db.transaction(async (tx) =>
    insertAttempts(tx, [{ deliveryId: deliveries[0].id, endpointId: deliveries[0].endpoint_id, claim: 1, attempt }]),
  );

  const path = `/v1/webhook-endpoints/${id}`;
  await api.patch(path, {
    oauth2: { token_url: url, client_id: 'a', client_secret: 'b', extra_params: { key: TOKEN } },
  });
  const deliveryPath = `/v1/deliveries/${deliveries[0].id}`;
  const loggedUrl = async () => (await api.get(deliveryPath)).attempts[0].url;
  return { api, apiAs, store, url, masked: `${new URL(url).origin}/***`, path, deliveryPath, loggedUrl };
}

test('only those who may read the signing secret see the path and query, and no table holds them', async () => {
  const { api, apiAs, store, url, masked, path, deliveryPath } = await endpointWithAttempt();
  const link = async (read_only) =>
    apiAs((await api.post('/v1/tenants/default/portal-links', { read_only })).url.split('#')[1]);
  const viewer = apiAs((await api.post('/v1/api-keys', { role: 'viewer' })).key);
  const narrowKey = apiAs((await api.post('/v1/api-keys', { role: 'tenant', scopes: ['invoice.*'] })).key);

  for (const reader of [api, await link(false)]) {
    expect(await reader.get(path)).toMatchObject({ url, oauth2: { token_url: url, extra_params: { key: TOKEN } } });
    expect((await reader.get(deliveryPath)).attempts).toMatchObject([{ url, response_body: 'Cannot POST ***' }]);
  }
  for (const reader of [viewer, await link(true), narrowKey]) {
    const seen = await Promise.all([path, deliveryPath, '/v1/webhook-endpoints'].map((it) => reader.get(it)));
    expect(seen).toMatchObject([{ url: masked }, { attempts: [{ url: masked }] }, { data: [{ url: masked }] }]);
    expect(JSON.stringify(seen)).not.toContain(TOKEN);
    expect((await reader.get(`/v1/webhook-endpoints?q=${TOKEN}`)).data).toEqual([]);
  }
  const tables = [sql`select * from endpoints`, sql`select * from attempts`, sql`select * from audit_entries`];
  const stored = await Promise.all(tables.map((query) => store.db.all(query)));
  expect(JSON.stringify(stored)).not.toContain(TOKEN);
});

test('a masked URL that is sent back means "as it is", and is never stored', async () => {
  const { api, url, masked, path } = await endpointWithAttempt();
  const oauth2 = { token_url: masked, client_id: 'a', extra_params: { key: '***' } };

  expect(await api.patch(path, { url: masked, oauth2 })).toMatchObject({
    url,
    oauth2: { token_url: url, extra_params: { key: TOKEN } },
  });
  for (const request of [
    api.request('PATCH', path, { url: masked.replace('127.0.0.1', '127.0.0.2') }),
    api.request('POST', '/v1/webhook-endpoints', { url: masked }),
  ]) {
    expect(await request).toMatchObject({ status: 422, body: { field: 'url' } });
  }
});

test('an attempt shows the URL that it went to, until ten others have followed or the endpoint is deleted', async () => {
  const [moved, deleted] = [await endpointWithAttempt(), await endpointWithAttempt()];

  for (let change = 1; change <= 11; change++) {
    await moved.api.patch(moved.path, { url: `${moved.url}${change}` });
    expect(await moved.loggedUrl()).toBe(change <= 10 ? moved.url : moved.masked);
  }
  await deleted.api.delete(deleted.path);
  expect(await deleted.loggedUrl()).toBe(deleted.masked);
});
