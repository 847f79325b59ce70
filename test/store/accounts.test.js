// The queries on tenants, keys, the catalog, endpoints and alerts.
const alerts = require('../../dist/core/store/queries/endpoints/alerts');
const keys = require('../../dist/core/store/queries/accounts/api-keys');
const {
  beginCatalogChange,
  CatalogCache,
  savePolicyDefinition,
} = require('../../dist/core/store/queries/events/catalog');
const endpoints = require('../../dist/core/store/queries/endpoints/endpoints');
const types = require('../../dist/core/store/queries/events/event-types');
const { readQueues, updateQueues } = require('../../dist/core/store/queries/endpoints/queues');
const { sql } = require('../../dist/core/store/sql');
const tenants = require('../../dist/core/store/queries/accounts/tenants');
const { addEndpoint, aKey, allPages, anEventType, aTenant, idsOf } = require('./rows');
const { DIALECTS, useStores, write } = require('./stores');

const stores = useStores();

describe.each(DIALECTS)('%s', (dialect) => {
  let store, db;
  const viewOf = async ({ id }) => (await readQueues(store, db, [id])).get(id);
  beforeAll(async () => ({ db } = store = await stores.store(await stores.newLocation(dialect))));

  test('tenants made in one millisecond are paged once each, newest first', async () => {
    const created_at = Date.now() + 1000;
    for (const id of ['a', 'B', '_c']) await write(db, (tx) => tenants.insertTenant(tx, aTenant({ id, created_at })));
    const listed = await allPages((page) => tenants.listTenants(db, page));
    expect(idsOf(listed)).toEqual(['a', '_c', 'B', 'operator', 'default']);
  });

  test('a tenant is stored once, changed, and locked for publishing', async () => {
    const tenant = aTenant();
    expect(await write(db, (tx) => tenants.insertTenant(tx, tenant))).toBe(true);
    expect(await write(db, (tx) => tenants.insertTenant(tx, tenant))).toBe(false);
    const lockHeads = () => write(db, (tx) => tenants.lockTenantHeads(tx, [tenant.id, 'unknown']));
    const [before] = await lockHeads();
    await write(db, (tx) => {
      tenants.updateTenant(tx, { ...tenant, endpoint_quota: 3 });
      tenants.reviseTenant(tx, tenant.id);
      tx.update(tenants.TENANT_SEQUENCES, [{ id: tenant.id, last_seq: 1_800_000_000_000_001 }]);
    });
    expect(await write(db, (tx) => tenants.lockTenant(tx, tenant.id))).toEqual({ ...tenant, endpoint_quota: 3 });
    expect(await lockHeads()).toEqual([
      { ...before, last_seq: 1_800_000_000_000_001, revision: expect.not.stringContaining(before.revision) },
    ]);
  });

  test('a portal link is found by its hash, but is not among the keys', async () => {
    const made = [{ hash: keys.hashKey('secret') }, {}, { tenant_id: 'other' }, { portal: 1 }].map(aKey);
    await write(db, (tx) => made.forEach((key) => keys.saveKey(tx, key)));
    expect(await keys.findKeysByHash(db, [keys.hashKey('secret'), 'unknown'])).toEqual([made[0]]);
    expect(await keys.findKeysByHash(db, [made[3].hash])).toEqual([made[3]]);
    expect(await keys.findKey(db, made[3].id)).toBeUndefined();
    expect(await write(db, (tx) => keys.lockKey(tx, made[1].id))).toEqual(made[1]);
    expect(await allPages((page) => keys.listKeys(db, null, page))).toEqual([made[2], made[1], made[0]]);
    expect(await allPages((page) => keys.listKeys(db, 'default', page), 1)).toEqual([made[1], made[0]]);
  });

  test('a cached endpoint sees a change to its owner', async () => {
    const key = aKey();
    await write(db, (tx) => keys.saveKey(tx, key));
    const endpoint = await addEndpoint(store, { owner_key_id: key.id });
    const owner = { scopes: ['*'], expires_at: null, revoked_at: null };
    expect((await viewOf(endpoint)).endpoint).toEqual({ ...endpoint, owner });
    await write(db, (tx) => keys.saveKey(tx, { ...key, revoked_at: 5 }));
    expect((await viewOf(endpoint)).endpoint.owner).toEqual({ ...owner, revoked_at: 5 });
  });

  test('a policy keeps its old version after a change, which every process sees', async () => {
    const save = (timeout) =>
      db.transaction(async (tx) => {
        beginCatalogChange(tx);
        savePolicyDefinition(tx, 'mine', { extends: 'standard', timeout });
        return (await store.catalogs.recordVersions(tx)).policies.get('mine');
      });
    const elsewhere = new CatalogCache();
    const before = await save('3s');
    await elsewhere.current(db);
    await save('4s');
    expect((await elsewhere.current(db)).policies.get('mine').policy.timeout).toBe('4s');
    expect(await elsewhere.rulesOfVersion(db, before.version)).toEqual(before.rules);
  });

  test('event types are saved, listed by name, checked against and deleted', async () => {
    const type = (id, json_schema = null) => anEventType({ id, description: id, json_schema });
    await write(db, (tx) => {
      beginCatalogChange(tx);
      for (const it of [type('b'), type('a'), type('C'), type('b', '{"type":"object"}')]) types.saveEventType(tx, it);
    });
    expect(idsOf(await allPages((page) => types.listEventTypes(db, page)))).toEqual(['C', 'a', 'b']);
    expect(await types.findEventType(db, 'b')).toEqual(type('b', '{"type":"object"}'));
    const catalog = await store.catalogs.current(db);
    expect(['a', 'b'].map((name) => catalog.schemas.get(name))).toEqual([undefined, '{"type":"object"}']);
    expect(await write(db, (tx) => types.deleteEventType(tx, 'a'))).toBe(true);
    expect(await write(db, (tx) => types.deleteEventType(tx, 'a'))).toBe(false);
  });

  test("an endpoint's secrets are sealed to its own row", async () => {
    const [one, other] = [await addEndpoint(store), await addEndpoint(store)];
    const [row] = await db.all(sql`select * from endpoints where id = ${one.id}`);
    expect(JSON.stringify(row) + Buffer.from(row.sealed_receiver, 'base64')).not.toContain('in-the-clear');
    await write(db, (tx) =>
      tx.run(sql`update endpoints set sealed_receiver = ${row.sealed_receiver} where id = ${other.id}`),
    );
    await expect(endpoints.loadEndpoints(db, store.cipher, [other.id])).rejects.toThrow('cannot be decrypted');
  });

  test('endpoints are counted, subscribed and listed by status, trouble and text', async () => {
    const add = (status, description = '') =>
      addEndpoint(store, { tenant_id: 'shop', status, settings: { description, filter: { n: 1 } } });
    const [well, failing] = [await add('active', '100% École'), await add('active', '1000')];
    const [paused, disabled, gone] = [await add('paused'), await add('disabled'), await add('active')];
    const { queue } = await viewOf(failing);
    await write(db, (tx) => {
      updateQueues(tx, [{ ...queue, tally: { ...queue.tally, failing_since: 1 } }]);
      endpoints.writeEndpoint(tx, store.cipher, { ...gone, status: 'deleted' }, '');
    });
    const list = async (filter) =>
      idsOf(await allPages((page) => endpoints.listEndpointIds(db, { tenantId: 'shop', ...filter }, page)));
    expect(await list({})).toEqual(idsOf([disabled, paused, failing, well]));
    expect(await list({ status: 'paused' })).toEqual([paused.id]);
    expect(await list({ tenantId: null, needsAttention: true })).toEqual(idsOf([disabled, failing]));
    expect(await list({ text: '0% éCOLE' })).toEqual([well.id]);
    expect(await list({ text: '0%' })).toEqual([well.id]);
    expect((await endpoints.countEndpoints(db, 'shop')).active).toBe(2);
    const subscriptions = await store.endpoints.subscriptionsOf(db, { id: 'shop', revision: '' });
    expect(idsOf(subscriptions)).toEqual(idsOf([well, failing, paused, disabled]));
    expect(subscriptions[0].settings.filter).toEqual(well.settings.filter);
  });

  test('exhausted deliveries fold into one alert until it is acknowledged', async () => {
    const endpoint = await addEndpoint(store);
    const list = (filter) =>
      allPages((page) => alerts.listAlerts(db, { tenant_id: endpoint.tenant_id, ...filter }, page), 1);
    await write(db, (tx) => [2, 3].forEach((count) => alerts.raiseExhausted(tx, endpoint, count, count)));
    const [open] = await list({ status: 'open', kind: 'delivery_exhausted', endpoint_id: endpoint.id });
    expect(open).toMatchObject({ count: 5, updated_at: 3 });
    for (const now of [7, 8]) await write(db, (tx) => alerts.acknowledgeAlert(tx, open.id, now));
    await write(db, (tx) => alerts.raiseExhausted(tx, endpoint, 1, 9));
    expect((await list({})).map(({ count }) => count)).toEqual([1, 5]);
    expect(await list({ status: 'acknowledged' })).toEqual([{ ...open, acknowledged_at: 7 }]);
  });

  test('a disabling waits for its mail until that is sent', async () => {
    const endpoint = await addEndpoint(store);
    await write(db, (tx) => alerts.raiseDisabled(tx, endpoint, 'Gone', 4));
    const { id } = await alerts.nextAlertToMail(db, endpoint.id);
    const sent = { mail_status: 'sent', mail_detail: 'To one contact', mail_due_at: null };
    await write(db, (tx) => alerts.saveMailState(tx, id, sent));
    expect(await alerts.nextAlertToMail(db, endpoint.id)).toBeUndefined();
    expect(await alerts.findAlert(db, id)).toMatchObject({ message: 'Gone', ...sent });
  });
});
