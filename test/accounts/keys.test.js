const { DAY, HOUR } = require('../../dist/core/domain/duration');
const { keepUpAccounts } = require('../../dist/core/operations/accounts/upkeep');
const { DIALECTS } = require('../store/stores');
const { useApiInProcess } = require('./api-in-process');

const startApi = useApiInProcess();
const ENDPOINTS = '/v1/webhook-endpoints';
const url = 'http://127.0.0.1:9/';
const inAnHour = () => new Date(Date.now() + HOUR).toISOString();
const statusOf = async (client, ...call) => (await client.request(...call)).status;

test('a scoped key can only relabel an endpoint that receives more than its scopes', async () => {
  const { api, apiAs } = await startApi();
  const key = await api.post('/v1/api-keys', { role: 'tenant', scopes: ['invoice.*'] });
  const calls = [
    ['GET', '/secret'],
    ['POST', '/secret/rotate'],
    ['POST', '/pause'],
    ['POST', '/disable'],
    ['PATCH', '', { status: 'paused' }],
    ['PATCH', '', { headers: { 'X-A': 'b' } }],
    ['PATCH', '', { rate_limit: { count: 1, per: '1d' } }],
    ['PATCH', '', { signing: 'ed25519' }],
    ['PATCH', '', { owner_key_id: key.id }],
    ['PATCH', '', { description: 'Mine', metadata: { a: 1 } }],
    ['DELETE', ''],
  ];
  async function statusesOn(event_types) {
    const { id } = await api.post(ENDPOINTS, { url, event_types });
    const statuses = [];
    for (const [method, path, body] of calls)
      statuses.push(await statusOf(apiAs(key.key), method, `${ENDPOINTS}/${id}${path}`, body));
    return statuses;
  }
  const wide = await api.post(ENDPOINTS, { url });
  expect(await statusOf(apiAs(key.key), 'POST', `${ENDPOINTS}/${wide.id}/test`)).toBe(403);
  expect(await statusesOn(null)).toEqual([...Array(9).fill(403), 200, 403]);
  expect(await statusesOn(['invoice.paid'])).toEqual([...Array(10).fill(200), 204]);
});

test('an expired key is not rotated until it is given a new life', async () => {
  const { api, apiAs, skip } = await startApi();
  const path = `/v1/api-keys/${(await api.post('/v1/api-keys', { role: 'tenant', expires_at: inAnHour() })).id}`;
  skip(2 * HOUR);
  expect((await api.request('POST', `${path}/rotate`)).body).toMatchObject({
    status: 409,
    detail: expect.stringContaining('expires_at'),
  });
  await api.patch(path, { expires_at: null });
  expect(await statusOf(apiAs((await api.post(`${path}/rotate`)).key), 'GET', '/v1/me')).toBe(200);
});

describe.each(DIALECTS)('on %s', (dialect) => {
  test("portal links are revoked one by one, or all of a tenant's at once", async () => {
    const { api, apiAs, skip } = await startApi(dialect);
    const links = [];
    for (const tenant of ['default', 'default', 'operator'])
      links.push(await api.post(`/v1/tenants/${tenant}/portal-links`));
    const keys = [
      ...links.map((link) => new URL(link.url).hash.slice(1)),
      (await api.post('/v1/api-keys', { role: 'tenant' })).key,
    ];
    const statuses = () => Promise.all(keys.map((key) => statusOf(apiAs(key), 'GET', '/v1/me')));
    expect(await statusOf(api, 'PATCH', `/v1/api-keys/${links[0].id}`, { expires_at: null })).toBe(404);
    await api.delete(`/v1/api-keys/${links[0].id}`);
    expect(await statuses()).toEqual([401, 200, 200, 200]);
    await api.delete('/v1/tenants/default/portal-links');
    expect(await statuses()).toEqual([401, 401, 200, 200]);

    // Only the order of the calls counts, even if the clock is set back between them.
    skip(-60_000);
    keys.push(new URL((await api.post('/v1/tenants/default/portal-links')).url).hash.slice(1));
    expect(await statuses()).toEqual([401, 401, 200, 200, 200]);
    await api.delete('/v1/tenants/default/portal-links');
    expect(await statuses()).toEqual([401, 401, 200, 200, 401]);
  });

  test('an endpoint gets one alert each time that its owner key ends', async () => {
    const { api, apiAs, store, skip } = await startApi(dialect);
    const key = await api.post('/v1/api-keys', { role: 'tenant', expires_at: inAnHour() });
    const { id } = await apiAs(key.key).post(ENDPOINTS, { url });
    async function alerts() {
      await keepUpAccounts(store, { retentionMs: DAY, auditRetentionMs: DAY });
      return (await api.get(`/v1/alerts?kind=owner_key_ended&endpoint_id=${id}`)).data.map(({ message }) => message);
    }
    expect(await alerts()).toEqual([]);
    skip(2 * HOUR);
    expect(await alerts()).toEqual([expect.stringContaining('expired')]);
    expect((await api.get(`${ENDPOINTS}?attention=true`)).data).toMatchObject([{ id }]);
    expect(await api.post(`${ENDPOINTS}/${id}/test`)).toMatchObject({ error_class: 'api_key_inactive' });
    await api.patch(`/v1/api-keys/${key.id}`, { name: 'Renamed' });
    expect(await alerts()).toHaveLength(1);
    await api.patch(`/v1/api-keys/${key.id}`, { expires_at: null });
    await api.delete(`/v1/api-keys/${key.id}`);
    await api.delete(`/v1/api-keys/${key.id}`);
    expect(await alerts()).toEqual([expect.stringContaining('revoked'), expect.stringContaining('expired')]);
    expect((await api.get(`${ENDPOINTS}/${id}`)).owner_key_status).toBe('revoked');
    expect((await api.patch(`${ENDPOINTS}/${id}`, { owner_key_id: null })).owner_key_status).toBeNull();
    expect((await api.get(`${ENDPOINTS}?attention=true`)).data).toEqual([]);
  });
});
