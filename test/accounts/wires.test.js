const { savePolicyDefinition, beginCatalogChange } = require('../../dist/core/store/queries/events/catalog');
const { useApiInProcess } = require('./api-in-process');

const startApi = useApiInProcess();
const url = 'http://127.0.0.1:9/hook';

describe.each(['sqlite', 'postgres'])('on %s', (dialect) => {
  test('a policy cannot lose ed25519 while an endpoint of its own or of an heir signs with it', async () => {
    const { api } = await startApi(dialect);
    await api.put('/v1/policies/base', {});
    await api.put('/v1/policies/heir', { extends: 'base' });
    await api.post('/v1/webhook-endpoints', { url, policy: 'base' });
    const { id } = await api.post('/v1/webhook-endpoints', { url, policy: 'heir', signing: 'ed25519' });

    const refused = await api.request('PUT', '/v1/policies/base', { wire: ['standard', 'omi'] });

    expect(refused).toMatchObject({ status: 422, body: { field: 'wire' } });
    expect(JSON.stringify(refused.body).match(/ep_\w+/g)).toEqual([id]);
    expect((await api.get('/v1/policies/heir')).wire).toBe('standard');
    await api.put('/v1/policies/base', { wire: ['standard', 'svix'] });
    await api.patch(`/v1/webhook-endpoints/${id}`, { signing: 'hmac' });
    expect((await api.put('/v1/policies/base', { wire: 'omi' })).wire).toBe('omi');
  });
});

test('svix is read-only, unless a policy of that name was stored before it was built in', async () => {
  const { api, store } = await startApi();
  expect((await api.request('PUT', '/v1/policies/svix', {})).body.code).toBe('read_only');

  await store.db.transaction(async (tx) => {
    beginCatalogChange(tx);
    savePolicyDefinition(tx, 'svix', { timeout: '3s' });
  });

  expect(await api.get('/v1/policies/svix')).toMatchObject({ built_in: false, wire: 'standard', timeout: '3s' });
  expect((await api.put('/v1/policies/svix', { timeout: '4s' })).timeout).toBe('4s');
});

test("a custom header is refused where the endpoint's wire would replace it", async () => {
  const { api } = await startApi();
  await api.put('/v1/policies/github', { wire: 'github' });
  const { id } = await api.post('/v1/webhook-endpoints', { url, headers: { 'x-github-event': 'push' } });

  const moved = await api.request('PATCH', `/v1/webhook-endpoints/${id}`, { policy: 'github' });

  expect(moved).toMatchObject({ status: 422, body: { field: 'headers.x-github-event' } });
});
