const { until } = require('../../support/until');
const { useCheckedScenarios } = require('../checked-scenarios');

const inAnHour = () => new Date(Date.now() + 3_600_000).toISOString();

const scenario = useCheckedScenarios();

test.concurrent('a key is shown once, and tells its holder what it may do', async () => {
  const s = await scenario();
  const fields = { role: 'tenant', tenant_id: s.tenantId, scopes: ['invoice.*'], expires_at: inAnHour() };
  const { status, body } = await s.api.request('POST', '/v1/api-keys', fields);
  const { key, ...shown } = body;
  expect(status).toBe(201);
  expect(await s.api.list(`/v1/api-keys?tenant_id=${s.tenantId}`)).toEqual([shown]);
  expect(await scenario.service.apiAs(key).get('/v1/me')).toMatchObject({ ...fields, key_id: shown.id });
});

test.concurrent('a missing or unknown key gets 401 and a challenge', async () => {
  const { apiAs, adminKey } = scenario.service;
  for (const key of [undefined, 'wrong', adminKey.slice(0, -1), `${adminKey}0`]) {
    const { status, headers, body } = await apiAs(key).request('GET', '/v1/me');
    expect([status, body.code]).toEqual([401, 'unauthorized']);
    expect(headers.get('www-authenticate')).toMatch(/^Bearer/);
  }
});

test.concurrent('the scheme may be in any case, with spare spaces', async () => {
  const { api, adminKey } = scenario.service;
  expect(await api.outcome('GET', '/v1/me', undefined, { authorization: `bearer   ${adminKey} ` })).toBe('200');
});

test.concurrent('a revoked key stops at once, and neither PATCH nor rotation brings it back', async () => {
  const s = await scenario();
  const key = await s.addKey();
  await key.api.get('/v1/me');
  expect(await s.api.outcome('DELETE', `/v1/api-keys/${key.id}`)).toBe('204');
  expect(await key.api.outcome('GET', '/v1/me')).toBe('401 unauthorized');

  expect(await s.api.outcome('PATCH', `/v1/api-keys/${key.id}`, { expires_at: null })).toBe('409 read_only');
  expect(await s.api.outcome('POST', `/v1/api-keys/${key.id}/rotate`)).toBe('409 read_only');
  expect(await key.api.outcome('GET', '/v1/me')).toBe('401 unauthorized');
  const [listed] = await s.api.list(`/v1/api-keys?tenant_id=${s.tenantId}`);
  expect(listed.revoked_at).toEqual(expect.any(String));
});

test.concurrent('a key stops when it expires, and works again if its expiry is lifted', async () => {
  const s = await scenario();
  const key = await s.addKey({ expires_at: inAnHour() });
  await key.api.get('/v1/me');
  await s.api.patch(`/v1/api-keys/${key.id}`, { expires_at: new Date(Date.now() + 200) });
  await until(async () => (await key.api.outcome('GET', '/v1/me')) === '401 unauthorized');
  await s.api.patch(`/v1/api-keys/${key.id}`, { expires_at: null });
  expect(await key.api.outcome('GET', '/v1/me')).toBe('200');
});

test.concurrent("rotating keeps the key's id and its endpoints, and ends the old value", async () => {
  const s = await scenario({ ownerKey: {} });
  const rotated = await s.api.post(`/v1/api-keys/${s.key.id}/rotate`);
  expect(rotated.id).toBe(s.key.id);
  expect(await s.owner.outcome('GET', '/v1/me')).toBe('401 unauthorized');
  expect((await scenario.service.apiAs(rotated.key).get(s.path)).owner_key_id).toBe(s.key.id);
  expect((await s.deliver()).status).toBe('delivered');
});

test.concurrent('a publisher publishes for any tenant, within its scopes as they are now', async () => {
  const s = await scenario();
  const key = await s.addKey({ role: 'publisher', tenant_id: undefined, scopes: ['invoice.*'] });
  const event = (type) => ({ tenant_id: s.tenantId, type, data: {} });
  const publish = (type) => key.api.outcome('POST', '/v1/events', event(type));
  expect(await publish('invoice.paid')).toBe('202');
  for (const type of ['user.created', 'invoice', 'invoices.paid']) {
    expect(await publish(type)).toBe('403 forbidden type');
  }
  const batch = { events: [event('invoice.paid'), event('user.created')] };
  expect(await key.api.outcome('POST', '/v1/events/batch', batch)).toBe('403 forbidden events[1].type');

  await s.api.patch(`/v1/api-keys/${key.id}`, { scopes: ['user.created'] });
  expect([await publish('invoice.paid'), await publish('user.created')]).toEqual(['403 forbidden type', '202']);
  expect(await s.api.ids(`/v1/events?tenant_id=${s.tenantId}`)).toHaveLength(2);
});

test.concurrent('a publisher made for one tenant publishes for that one alone', async () => {
  const s = await scenario();
  const { api } = await s.addKey({ role: 'publisher' });
  const event = { type: 'invoice.paid', data: {} };
  const foreign = { ...event, tenant_id: 'default' };
  expect((await api.post('/v1/events', event)).deliveries).toMatchObject([{ endpoint_id: s.endpoint.id }]);
  expect(await api.outcome('POST', '/v1/events', foreign)).toMatch(/^404/);
  expect(await api.outcome('POST', '/v1/events?tenant_id=default', event)).toMatch(/^404/);
  expect(await api.outcome('POST', '/v1/events/batch', { events: [event, foreign] })).toBe(
    '404 not_found events[1].tenant_id',
  );
});

test.concurrent('a further admin key can do everything, so it takes neither a tenant nor scopes', async () => {
  const { api, apiAs } = scenario.service;
  const create = (fields) => api.outcome('POST', '/v1/api-keys', { role: 'admin', ...fields });
  expect(await create({ tenant_id: 'default' })).toBe('422 invalid_request tenant_id');
  expect(await create({ scopes: ['invoice.*'] })).toBe('422 invalid_request scopes');
  const { key } = await api.post('/v1/api-keys', { role: 'admin' });
  expect(await apiAs(key).outcome('POST', '/v1/tenants', {})).toBe('201');
});

test.concurrent('a tenant key that names no tenant belongs to default', async () => {
  expect((await scenario.service.api.post('/v1/api-keys', { role: 'tenant' })).tenant_id).toBe('default');
});
