const { useCheckedScenarios } = require('../checked-scenarios');
const { RETRY_IN_AN_HOUR } = require('../short-policies');

const scenario = useCheckedScenarios();

test.concurrent('default and operator exist from the start, and cannot be deleted', async () => {
  const { api } = scenario.service;
  for (const id of ['default', 'operator']) {
    expect(await api.outcome('DELETE', `/v1/tenants/${id}`)).toBe('409 read_only');
    expect(await api.get(`/v1/tenants/${id}`)).toMatchObject({ id });
  }
});

test.concurrent('a tenant made from nothing has an id, no contacts and a quota of 100', async () => {
  const { status, body } = await scenario.service.api.request('POST', '/v1/tenants', {});
  expect(status).toBe(201);
  expect(body).toEqual({
    id: expect.stringMatching(/^tnt_/),
    name: null,
    uid: null,
    metadata: {},
    contacts: { technical: [], admins: [] },
    endpoint_quota: 100,
    default_policy: null,
    created_at: expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/),
  });
});

test.concurrent('PATCH changes the fields that it names, and null clears one', async () => {
  const contacts = { technical: ['ops@shop.example'], admins: ['owner@shop.example'] };
  const { api, tenantId } = await scenario({ policy: 'omi', tenant: { name: "Zoë's 店", contacts } });
  const path = `/v1/tenants/${tenantId}`;
  await api.patch(path, { endpoint_quota: 7, default_policy: null, contacts: { admins: [] } });
  expect(await api.get(path)).toMatchObject({
    name: "Zoë's 店",
    contacts: { ...contacts, admins: [] },
    endpoint_quota: 7,
    default_policy: null,
  });
});

test.concurrent('an id that is taken is refused, and its tenant is left as it was', async () => {
  const { api, tenantId } = await scenario({ tenant: { name: 'First' } });
  expect(await api.outcome('POST', '/v1/tenants', { id: tenantId, name: 'Second' })).toBe('409 already_exists id');
  expect((await api.get(`/v1/tenants/${tenantId}`)).name).toBe('First');
});

test.concurrent('the list is newest first, and pages through each tenant once', async () => {
  const { api } = scenario.service;
  await Promise.all([1, 2, 3].map(() => api.post('/v1/tenants', {})));
  const tenants = await api.list('/v1/tenants', { limit: 2 });
  const times = tenants.map((tenant) => tenant.created_at);
  expect(times).toEqual(times.toSorted().toReversed());
  expect(new Set(tenants.map(({ id }) => id)).size).toBe(tenants.length);
  expect(tenants.length).toBeGreaterThanOrEqual(5);
});

test.concurrent('a write that names no tenant is for default', async () => {
  const { api } = scenario.service;
  const fields = { url: scenario.receivers.add().url, event_types: ['unnamed.tenant'] };
  const endpoint = await api.post('/v1/webhook-endpoints', fields);
  const event = await api.post('/v1/events', { type: 'unnamed.tenant', data: {} });
  expect(endpoint.tenant_id).toBe('default');
  expect(event.deliveries).toEqual([{ id: expect.any(String), endpoint_id: endpoint.id }]);
});

test.concurrent('a write may name its tenant in the query, but not two tenants', async () => {
  const { api, tenantId, receiver } = await scenario({ policy: RETRY_IN_AN_HOUR });
  const event = { type: 'invoice.paid', data: {} };
  const named = (path) => `${path}?tenant_id=${tenantId}`;
  expect((await api.post(named('/v1/events'), event)).deliveries).toHaveLength(1);
  expect((await api.post(named('/v1/events/batch'), { events: [event] })).data[0].deliveries).toHaveLength(1);
  expect((await api.post(named('/v1/webhook-endpoints'), { url: receiver.url })).tenant_id).toBe(tenantId);
  expect((await api.post(named('/v1/api-keys'), { role: 'tenant' })).tenant_id).toBe(tenantId);
  expect(await api.outcome('POST', named('/v1/events'), { ...event, tenant_id: 'default' })).toBe(
    '404 not_found tenant_id',
  );
});

test.concurrent("an admin's list spans all tenants unless it names one", async () => {
  const both = await Promise.all([scenario(), scenario()]);
  const [{ api, tenantId, endpoint }] = both;
  expect(await api.ids('/v1/webhook-endpoints')).toEqual(expect.arrayContaining(both.map((s) => s.endpoint.id)));
  expect(await api.ids(`/v1/webhook-endpoints?tenant_id=${tenantId}`)).toEqual([endpoint.id]);
});

test.concurrent.each([
  ['POST', '/v1/events', { type: 'a', data: 1 }],
  ['POST', '/v1/webhook-endpoints', {}],
  ['POST', '/v1/api-keys', { role: 'tenant' }],
  ...['events', 'webhook-endpoints', 'deliveries', 'alerts', 'api-keys', 'stats'].map((name) => [
    'GET',
    `/v1/${name}`,
    undefined,
  ]),
])('%s %s refuses an unknown tenant, and a blank one', async (method, path, body) => {
  const naming = (id) => scenario.service.api.outcome(method, `${path}?tenant_id=${id}`, body);
  expect([await naming('nobody'), await naming('')]).toEqual([
    '422 tenant_not_found tenant_id',
    '422 invalid_request tenant_id',
  ]);
});
