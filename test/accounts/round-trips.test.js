const { DIALECTS } = require('../store/stores');
const { useApiInProcess } = require('./api-in-process');

const startApi = useApiInProcess();
const ENDPOINTS = '/v1/webhook-endpoints';
const url = 'http://127.0.0.1:9/';

test('PUT takes what GET gives, for every built-in policy under another name and for an event type', async () => {
  const { api } = await startApi();
  for (const policy of (await api.get('/v1/policies')).data) {
    const { name: _name, built_in: _builtIn, extends: _base, definition: _definition, ...rules } = policy;
    expect(await api.put(`/v1/policies/copy-of-${policy.name}`, policy)).toMatchObject(rules);
  }
  const stored = await api.put('/v1/event-types/a.b', { description: 'A.', schema: { type: 'object' }, example: {} });
  expect(await api.put('/v1/event-types/a.b', await api.get('/v1/event-types/a.b'))).toEqual(stored);
  expect(await api.put('/v1/event-types/a.b', stored)).toEqual(stored);
});

test('a policy that is read, edited and stored again keeps following the one that it extends', async () => {
  const { api } = await startApi();
  const path = '/v1/policies/mine';
  const stored = await api.put(path, { extends: 'omi', on_410: 'stop' });
  expect(await api.put(path, stored)).toEqual(stored);
  const edited = await api.put(path, { ...stored, timeout: '3s' });
  expect(edited.definition).toEqual({ extends: 'omi', on_410: 'stop', timeout: '3s' });
  expect((await api.put(path, { ...edited, definition: { timeout: '4s' } })).timeout).toBe('4s');
});

describe.each(DIALECTS)('on %s', (dialect) => {
  test('a policy is deleted only once nothing uses it', async () => {
    const { api } = await startApi(dialect);
    await api.put('/v1/policies/old', {});
    await api.put('/v1/policies/heir', { extends: 'old' });
    await api.patch('/v1/tenants/default', { default_policy: 'old' });
    const { id } = await api.post(ENDPOINTS, { url });
    const { deliveries } = await api.post('/v1/events', { type: 'a', data: {} });
    const { body } = await api.request('DELETE', '/v1/policies/old');
    expect(body).toMatchObject({ status: 409, detail: expect.stringMatching(`${id}.*default.*heir`) });
    expect((await api.request('DELETE', '/v1/policies/standard')).body.code).toBe('read_only');

    await api.delete(`${ENDPOINTS}/${id}`);
    await api.patch('/v1/tenants/default', { default_policy: null });
    await api.delete('/v1/policies/heir');
    await api.delete('/v1/policies/old');
    expect((await api.request('GET', '/v1/policies/old')).status).toBe(404);
    expect((await api.get(`/v1/deliveries/${deliveries[0].id}`)).endpoint_id).toBe(id);
  });

  test('an endpoint is given its id by an admin, once, and is listed by its age all the same', async () => {
    const { api, apiAs } = await startApi(dialect);
    const made = [];
    for (const id of ['zz', null, 'aa']) made.unshift(await api.post(ENDPOINTS, { id, url, status: 'paused' }));
    expect(made[0]).toMatchObject({ id: 'aa', status: 'paused' });
    expect(Math.abs(Date.parse(made[0].created_at) - Date.parse(made[1].created_at))).toBeLessThan(60_000);
    const first = await api.get(`${ENDPOINTS}?limit=2`);
    const { data: rest } = await api.get(`${ENDPOINTS}?cursor=${first.next_cursor}`);
    expect([...first.data, ...rest].map(({ id }) => id)).toEqual(made.map(({ id }) => id));

    const again = await api.request('POST', ENDPOINTS, { id: 'aa', url, tenant_id: 'operator' });
    expect(again.body).toMatchObject({ code: 'already_exists', field: 'id' });
    const customer = apiAs((await api.post('/v1/api-keys', { role: 'tenant' })).key);
    expect((await customer.request('POST', ENDPOINTS, { id: 'new', url })).status).toBe(403);
  });

  test('paused endpoints take no place in the quota, but have a limit of their own', async () => {
    const { api } = await startApi(dialect);
    await api.patch('/v1/tenants/default', { endpoint_quota: 5 });
    const add = (status) => api.request('POST', ENDPOINTS, { url, status });
    const active = (await add('active')).body;
    for (let n = 0; n < 97; n++) await add('paused');
    const paused = await Promise.all(Array.from({ length: 6 }, () => add('paused')));
    expect(paused.filter(({ status }) => status === 201)).toHaveLength(3);
    expect((await add('active')).body.detail).toContain('100 paused or disabled');
    expect((await api.post(`${ENDPOINTS}/${active.id}/pause`)).status).toBe('paused');
  });

  test.each(['auth0|5f7c8ec7', 'ann+x@example.com', 'gid://shopify/Shop/1', 'dXNlcjox==', "o'brien%20#?", 'müller'])(
    'the tenant id %s works in bodies, queries and paths',
    async (id) => {
      const { api, apiAs } = await startApi(dialect);
      const encoded = encodeURIComponent(id);
      await api.post('/v1/tenants', { id });
      await api.post(ENDPOINTS, { url, tenant_id: id });
      await api.post('/v1/events', { tenant_id: id, type: 'a', data: {} });
      expect((await api.get(`/v1/deliveries?tenant_id=${encoded}`)).data).toMatchObject([{ tenant_id: id }]);
      const link = await api.post(`/v1/tenants/${encoded}/portal-links`);
      expect((await apiAs(new URL(link.url).hash.slice(1)).get('/v1/events')).data).toHaveLength(1);
      await api.delete(`/v1/tenants/${encoded}`);
    },
  );
});
