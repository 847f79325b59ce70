const { DAY, MINUTE } = require('../../dist/core/domain/duration');
const { changeKey } = require('../../dist/core/store/encryption-key');
const { sql } = require('../../dist/core/store/sql');
const { DIALECTS, KEY, write } = require('../store/stores');
const { useApiInProcess } = require('./api-in-process');

const startApi = useApiInProcess();
const PATH = '/v1/webhook-endpoints';
const ENDPOINT = { url: 'http://127.0.0.1:9/hooks' };
const keyed = (key) => ({ 'idempotency-key': key });

describe.each(DIALECTS)('Idempotency-Key on %s', (dialect) => {
  test('repeats, also at the same moment, make one endpoint and get one response', async () => {
    const { api } = await startApi(dialect);
    const repeats = await Promise.all(Array.from({ length: 8 }, () => api.request('POST', PATH, ENDPOINT, keyed('k'))));
    expect(new Set(repeats.map(({ status, text }) => `${status} ${text}`)).size).toBe(1);
    expect(repeats[0].status).toBe(201);
    expect(repeats.filter(({ headers }) => headers.has('idempotent-replayed'))).toHaveLength(7);
    expect((await api.get(PATH)).data).toHaveLength(1);
  });

  test('a key belongs to one caller, one call and one body, for a day', async () => {
    const { api, apiAs, skip } = await startApi(dialect);
    const first = await api.post(PATH, ENDPOINT, keyed('k'));
    const other = apiAs((await api.post('/v1/api-keys', { role: 'tenant' }, keyed('k'))).key);
    expect((await other.post(PATH, ENDPOINT, keyed('k'))).id).not.toBe(first.id);
    const changed = await api.request('POST', PATH, { ...ENDPOINT, ordered: true }, keyed('k'));
    expect([changed.status, changed.body.code]).toEqual([409, 'idempotency_conflict']);
    skip(DAY - MINUTE);
    expect(await api.post(PATH, ENDPOINT, keyed('k'))).toEqual(first);
    skip(MINUTE);
    expect((await api.post(PATH, ENDPOINT, keyed('k'))).id).not.toBe(first.id);
  });

  test('a refused request does not use up its key', async () => {
    const { api } = await startApi(dialect);
    const body = { ...ENDPOINT, tenant_id: 'acme' };
    expect((await api.request('POST', PATH, body, keyed('k'))).status).toBe(422);
    await api.post('/v1/tenants', { id: 'acme' });
    expect((await api.request('POST', PATH, body, keyed('k'))).status).toBe(201);
  });

  test('a change whose response was lost in a crash is not made again', async () => {
    const { api, store, skip } = await startApi(dialect);
    const { id } = await api.post(PATH, ENDPOINT, keyed('k'));
    await write(store.db, (tx) => tx.run(sql`update idempotency_keys set sealed_response = null`));
    skip(MINUTE);
    expect((await api.request('POST', PATH, ENDPOINT, keyed('k'))).body.detail).toContain(id);
    expect((await api.get(PATH)).data).toHaveLength(1);
  });

  test('a stored response is encrypted, and survives a change of the encryption key', async () => {
    const { api, store, stores, location } = await startApi(dialect);
    const { secret } = await api.post(PATH, ENDPOINT, keyed('k'));
    const stored = async () => (await store.db.all(sql`select * from idempotency_keys`))[0];
    expect(JSON.stringify(await stored())).not.toContain(secret);
    await changeKey(store.db, KEY, `${KEY}, changed`);
    const { cipher } = await stores.store(location, `${KEY}, changed`);
    const { id, sealed_response } = await stored();
    expect(cipher.open(sealed_response, id)).toContain(secret);
  });
});
