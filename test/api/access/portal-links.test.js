const { until } = require('../../support/until');
const { useCheckedScenarios } = require('../checked-scenarios');

const scenario = useCheckedScenarios();

test.concurrent('a link carries its token in the fragment, and acts for its tenant for a limited time', async () => {
  const s = await scenario();
  const { status, body } = await s.api.request('POST', `/v1/tenants/${s.tenantId}/portal-links`);
  const [page, token] = body.url.split('#');
  expect([status, page]).toEqual([201, `${scenario.service.url}/portal`]);
  expect(await scenario.service.apiAs(token).get('/v1/me')).toMatchObject({
    role: 'tenant',
    tenant_id: s.tenantId,
    portal: true,
    read_only: false,
    expires_at: expect.any(String),
    temporal_ui_url: null,
  });
  expect(await s.api.list(`/v1/api-keys?tenant_id=${s.tenantId}`)).toEqual([]);
});

test.concurrent('a link stops working when it expires', async () => {
  const { api } = await (await scenario()).addPortal({ expires_in: '1s' });
  await until(async () => (await api.outcome('GET', '/v1/webhook-endpoints')) !== '200');
  expect(await api.outcome('GET', '/v1/webhook-endpoints')).toBe('401 unauthorized');
});

test.concurrent('an endpoint made through a link has no owner, so it outlives the link', async () => {
  const s = await scenario();
  const { api } = await s.addPortal();
  const endpoint = await api.post('/v1/webhook-endpoints', { url: s.receiver.url });
  expect(endpoint).toMatchObject({ tenant_id: s.tenantId, owner_key_id: null });
});
