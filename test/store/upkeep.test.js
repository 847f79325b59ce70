// The queries that sum counts up, and those that remove what has had its time.
const { acknowledgeAlert, listAlerts, raiseExhausted } = require('../../dist/core/store/queries/endpoints/alerts');
const { findKey, saveKey } = require('../../dist/core/store/queries/accounts/api-keys');
const { insertAttempts } = require('../../dist/core/store/queries/deliveries/attempts');
const { insertRecovery } = require('../../dist/core/store/queries/recoveries/recoveries');
const retention = require('../../dist/core/store/queries/upkeep/retention');
const tenantDeletion = require('../../dist/core/store/queries/upkeep/tenant-deletion');
const rollups = require('../../dist/core/store/queries/upkeep/rollups');
const { raw, sql } = require('../../dist/core/store/sql');
const { findTenant } = require('../../dist/core/store/queries/accounts/tenants');
const { addDeliveries, addEndpoint, aKey, anAttempt, aRecovery, idAt, idsOf } = require('./rows');
const { DIALECTS, useStores, write } = require('./stores');

const stores = useStores();
const YEAR_MS = 365 * 86_400_000;
const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));

describe.each(DIALECTS)('%s', (dialect) => {
  let store, db;
  beforeEach(async () => ({ db } = store = await stores.store(await stores.newLocation(dialect))));
  const rowsOf = (table) => db.all(sql`select * from ${raw(table)} order by 1`);

  /** One row of everything that hangs on an endpoint. */
  async function addRecords(endpoint, delivery) {
    await write(db, (tx) => {
      insertAttempts(tx, [
        { deliveryId: delivery.id, endpointId: delivery.endpoint_id, claim: 1, attempt: anAttempt() },
      ]);
      raiseExhausted(tx, endpoint, 1, 1);
      insertRecovery(tx, aRecovery(endpoint));
      saveKey(tx, aKey({ tenant_id: endpoint.tenant_id }));
      rollups.logCounts(tx, [[endpoint.tenant_id, endpoint.id, { failed: 1 }]]);
    });
    await rollups.foldCounts(db);
  }

  test('counts are summed exactly once, however many processes fold them', async () => {
    const entries = [
      ['a', 'ep_1', { delivered: 1 }],
      ['ab', 'ep_2', { delivered: 2 }],
    ];
    await write(db, (tx) => many(450, () => rollups.logCounts(tx, entries)));
    await Promise.all(
      many(2, async () => {
        while (await rollups.foldCounts(db));
      }),
    );
    const sumOf = async (scope, resolution) =>
      (await rollups.readRollups(db, scope, resolution, Date.now() - YEAR_MS)).reduce(
        (sum, it) => sum + it.counts.delivered,
        0,
      );
    expect(await rollups.readAllTimeCounts(db)).toEqual({ delivered: 1350 });
    expect(await sumOf(rollups.scopes.all, 'minute')).toBe(1350);
    expect(await sumOf(rollups.scopes.tenant('a'), 'hour')).toBe(450);
    expect(await sumOf(rollups.scopes.endpoint('ep_2'), 'minute')).toBe(900);
  });

  test('retention removes what ended before the cutoff, and nothing pending', async () => {
    const endpoint = await addEndpoint(store);
    const old = (at, fields) => ({ id: idAt('dlv', at), event: { seq: at + 1 }, ...fields });
    const [pending, endedLately, expired] = await addDeliveries(store, endpoint, [
      old(1, {}),
      old(2, { status: 'dead', ended_at: 5000 }),
      ...many(510, (at) => old(3 + at, { status: 'delivered', ended_at: 4999 })),
    ]);
    await addRecords(endpoint, expired);
    for (const step of [retention.removeEndedDeliveries, retention.removeUnusedEvents]) {
      for (let after; after !== null;) after = await step(db, 5000, after);
    }
    expect(await rowsOf('deliveries')).toEqual([pending, endedLately]);
    expect(idsOf(await rowsOf('events')).toSorted()).toEqual([pending.event_id, endedLately.event_id]);
    expect(await rowsOf('attempts')).toEqual([]);
  });

  test('retention keeps alerts that still fire, running recoveries, keys and the totals', async () => {
    const endpoint = await addEndpoint(store);
    await addRecords(endpoint, { id: 'dlv_0' });
    const [acknowledged] = (await listAlerts(db, {}, { limit: 1 })).rows;
    await db.transaction(async (tx) => {
      await acknowledgeAlert(tx, acknowledged.id, 1);
      raiseExhausted(tx, endpoint, 1, Date.now() + 2 * YEAR_MS);
      insertRecovery(tx, aRecovery(endpoint, { status: 'completed', ended_at: 1 }));
      saveKey(tx, aKey({ portal: 1, expires_at: 1 }));
    });
    expect(await retention.removeExpiredRecords(db, Date.now() + YEAR_MS, Date.now() + YEAR_MS)).toBe(false);
    expect(await Promise.all(['alerts', 'recoveries', 'api_keys', 'rollups'].map(rowsOf))).toMatchObject([
      [{ acknowledged_at: null }],
      [{ status: 'running' }],
      [{ portal: 0 }],
      [{ expires_at: null }],
    ]);
  });

  test("a closed tenant is gone at once, and after its purge no row names it, while another's all stay", async () => {
    const tables = [
      'tenants',
      'api_keys',
      'endpoints',
      'endpoint_queues',
      'events',
      'deliveries',
      'attempts',
      'alerts',
      'recoveries',
    ];
    const fill = async (tenant_id, count) => {
      const endpoint = await addEndpoint(store, { tenant_id });
      await addRecords(
        endpoint,
        (
          await addDeliveries(
            store,
            endpoint,
            many(count, () => ({})),
          )
        )[0],
      );
      return endpoint;
    };
    await fill('leaving-not', 1);
    const before = await Promise.all(tables.map(rowsOf));
    const rollupsBefore = idsOf(await rowsOf('rollups')).filter((id) => !id.startsWith('*'));
    const endpoint = await fill('leaving', 510);
    await write(db, (tx) => many(510, () => saveKey(tx, aKey({ tenant_id: 'leaving' }))));
    const keysLeft = async () => (await rowsOf('api_keys')).filter((key) => key.tenant_id === 'leaving');
    expect(await write(db, (tx) => tenantDeletion.closeTenant(tx, 'leaving', 1))).toEqual([endpoint.id]);
    expect(await findTenant(db, 'leaving')).toBeUndefined();
    expect(await tenantDeletion.closedTenantIds(db)).toEqual(['leaving']);
    expect(await tenantDeletion.purgeTenant(db, 'leaving-not')).toBe(false);
    // The keys stop working at once, and their rows go in steps.
    const keys = await keysLeft();
    expect([keys.length, (await findKey(db, keys[0].id)).revoked_at]).toEqual([511, 1]);
    expect(await tenantDeletion.purgeTenant(db, 'leaving')).toBe(true);
    expect(await keysLeft()).toHaveLength(11);
    while (await tenantDeletion.purgeTenant(db, 'leaving'));
    expect(await Promise.all(tables.map(rowsOf))).toEqual(before);
    expect(idsOf(await rowsOf('rollups')).filter((id) => !id.startsWith('*'))).toEqual(rollupsBefore);
  });
});
