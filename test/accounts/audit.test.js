const { DAY } = require('../../dist/core/domain/duration');
const { keepUpAccounts } = require('../../dist/core/operations/accounts/upkeep');
const { obey } = require('../../dist/core/operations/endpoints/status');
const { sql } = require('../../dist/core/store/sql');
const { DIALECTS } = require('../store/stores');
const { useApiInProcess } = require('./api-in-process');

const startApi = useApiInProcess();
const ENDPOINTS = '/v1/webhook-endpoints';
const RETENTION = { retentionMs: 30 * DAY, auditRetentionMs: 365 * DAY };

describe.each(DIALECTS)('the audit log on %s', (dialect) => {
  /** The tenant acme, with a portal link for its user and an endpoint that she made. */
  async function acme(fields) {
    const server = await startApi(dialect);
    const { api, apiAs } = server;
    await api.post('/v1/tenants', { id: 'acme', name: 'MARK-name' });
    const link = await api.post('/v1/tenants/acme/portal-links', { actor: 'MARK-ann' });
    const portal = apiAs(new URL(link.url).hash.slice(1));
    const endpoint = await portal.post(ENDPOINTS, { url: 'http://127.0.0.1:9/', ...fields });
    const entries = async (query = '', client = api) => (await client.get(`/v1/audit?${query}`)).data;
    const stored = async () => JSON.stringify(await server.store.db.all(sql`select * from audit_entries`));
    return { ...server, link, portal, endpoint, path: `${ENDPOINTS}/${endpoint.id}`, entries, stored };
  }

  test('an entry names the person, and holds the fields that changed', async () => {
    const { portal, link, path, endpoint, entries } = await acme();
    await portal.patch(path, { description: 'Orders', ordered: false, url: 'http://127.0.0.1:10/' });
    expect((await entries(`target_id=${endpoint.id}`))[0]).toMatchObject({
      actor: { type: 'portal_link', id: link.id, name: 'MARK-ann' },
      action: 'endpoint.updated',
      tenant_id: 'acme',
    });
    const [{ old, new: now }] = await entries('action=endpoint.updated');
    expect([old, now]).toEqual([
      { url: 'http://127.0.0.1:9/', description: '' },
      { url: 'http://127.0.0.1:10/', description: 'Orders' },
    ]);
  });

  test('a change to a secret is recorded, and the secret is not', async () => {
    const { api, path, endpoint, entries, stored } = await acme({ headers: { 'X-Token': 'SECRET-1' } });
    const oauth2 = { token_url: 'http://127.0.0.1:9/SECRET-2', client_id: 'id', client_secret: 'SECRET-3' };
    const url = 'http://127.0.0.1:9/SECRET-4?token=SECRET-5';
    await api.patch(path, { url, oauth2, headers: { 'X-Token': 'SECRET-6' } });
    expect(Object.keys((await entries())[0].new).toSorted()).toEqual(['headers', 'oauth2', 'url']);
    const { secret } = await api.post(`${path}/secret/rotate`);
    const { key } = await api.post('/v1/api-keys', { role: 'admin' });
    for (const text of ['SECRET-', endpoint.secret, secret, key]) expect(await stored()).not.toContain(text);
  });

  test('a refused change, and one that changes nothing, leave no entry', async () => {
    const { portal, path, entries } = await acme();
    const before = await entries();
    await portal.post(`${path}/resume`);
    expect((await portal.request('PATCH', path, { description: 'x', policy: 'omi' })).status).toBe(403);
    expect(await entries()).toEqual(before);
  });

  test('starting and cancelling a recovery are recorded', async () => {
    const { portal, path, entries } = await acme();
    const { id } = await portal.post(`${path}/recoveries`, { since: '2020-01-01' });
    await portal.delete(`/v1/recoveries/${id}`);
    expect((await entries(`target_id=${id}`)).map(({ action }) => action)).toEqual([
      'recovery.cancelled',
      'recovery.started',
    ]);
  });

  test('signals and rules are actors', async () => {
    const { store, endpoint, entries } = await acme();
    await obey(store, endpoint, { to: 'disabled', by: { rule: 'auto_consecutive_failures', epoch: 0 } });
    await obey(store, endpoint, { to: 'active', by: 'admin' });
    expect((await entries('limit=2')).map(({ action, actor }) => [action, actor.type, actor.name])).toEqual([
      ['endpoint.resumed', 'signal', null],
      ['endpoint.disabled', 'rule', 'auto_consecutive_failures'],
    ]);
  });

  test("a tenant reads its own entries, without the names of the operator's staff", async () => {
    const { api, apiAs, portal, path, entries } = await acme();
    await api.post(ENDPOINTS, { url: 'http://127.0.0.1:9/' });
    await apiAs((await api.post('/v1/api-keys', { role: 'admin', name: 'Bo' })).key).post(`${path}/pause`);
    const own = await entries('', portal);
    expect(new Set(own.map((entry) => entry.tenant_id))).toEqual(new Set(['acme']));
    expect(own[0].actor).toEqual({ type: 'operator', id: null, name: null });
    expect((await entries())[0].actor).toMatchObject({ type: 'api_key', name: 'Bo' });
  });

  test('since, until and the cursor select by time', async () => {
    const { api, path, skip, entries } = await acme();
    skip(DAY);
    await api.post(`${path}/pause`);
    const all = await entries();
    expect(await entries(`since=${all[0].at}`)).toEqual(all.slice(0, 1));
    expect(await entries(`until=${all[1].at}`)).toEqual(all.slice(1));
    const { next_cursor } = await api.get('/v1/audit?limit=2');
    expect(await entries(`cursor=${next_cursor}`)).toEqual(all.slice(2));
  });

  test('a deleted tenant leaves who did what but none of its data, and its successor sees nothing', async () => {
    const { api, apiAs, skip, entries, stored } = await acme({ description: 'MARK-description' });
    await api.delete('/v1/tenants/acme');
    expect(await stored()).not.toContain('MARK-');
    expect(await entries('tenant_id=acme')).toHaveLength(4);
    skip(1);
    await api.post('/v1/tenants', { id: 'acme' });
    const successor = apiAs((await api.post('/v1/api-keys', { role: 'tenant', tenant_id: 'acme' })).key);
    expect((await entries('', successor)).map(({ action }) => action)).toEqual(['api_key.created', 'tenant.created']);
  });

  test("a deleted endpoint's values go with the retention of deliveries, and entries with their own", async () => {
    const { api, store, path, skip, entries, stored } = await acme({ description: 'MARK-description' });
    await api.delete(path);
    await api.post('/v1/tenants', {}, { 'idempotency-key': 'k' });
    const after = async (days) => (skip(days * DAY), await keepUpAccounts(store, RETENTION), stored());
    expect(await after(29)).toContain('MARK-description');
    expect(await store.db.all(sql`select id from idempotency_keys`)).toEqual([]);
    expect(await after(2)).not.toContain('MARK-description');
    expect(await entries()).toHaveLength(5);
    expect(await after(335)).toBe('[]');
  });
});
