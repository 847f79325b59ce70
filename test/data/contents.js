const { raiseExhausted } = require('../../dist/core/store/queries/endpoints/alerts');
const { saveKey } = require('../../dist/core/store/queries/accounts/api-keys');
const { insertAuditEntry } = require('../../dist/core/store/queries/accounts/audit');
const { claimIdempotencyKey } = require('../../dist/core/store/queries/accounts/idempotency-keys');
const { insertAttempts } = require('../../dist/core/store/queries/deliveries/attempts');
const { savePolicyDefinition } = require('../../dist/core/store/queries/events/catalog');
const { saveEventType } = require('../../dist/core/store/queries/events/event-types');
const { insertFanOuts } = require('../../dist/core/store/queries/events/fan-outs');
const { MIGRATIONS } = require('../../dist/core/store/migrations/migrate');
const { addOperatorEvents } = require('../../dist/core/store/queries/events/operator-events');
const { addFollowUps } = require('../../dist/core/store/queries/deliveries/follow-ups');
const { insertBookmarks } = require('../../dist/core/store/queries/recoveries/bookmarks');
const { insertRecovery } = require('../../dist/core/store/queries/recoveries/recoveries');
const { foldCounts, logCounts } = require('../../dist/core/store/queries/upkeep/rollups');
const { raw, sql } = require('../../dist/core/store/sql');
const { tablesOf } = require('../../dist/core/store/backup/tables');
const { addDeliveries, addEndpoint, aKey, anAttempt, anEventType, aRecovery } = require('../store/rows');
const { write } = require('../store/stores');

const AWKWARD = '{"n":9007199254740993,\r\n"s":"😀 \u2028\u2029 \\u0000 \\ud800 NULL {a,b}"}';

/** Puts rows in every table, with more deliveries than a backup reads at once, and gives the endpoint. */
async function fill(store, { deliveries = 1100, largeEvents = 0 } = {}) {
  const endpoint = await addEndpoint(store);
  const large = JSON.stringify('é'.repeat(500_000));
  const dataAt = (at) => (at < largeEvents ? large : at % 2 ? AWKWARD : null);
  const made = await addDeliveries(
    store,
    endpoint,
    Array.from({ length: deliveries }, (_, at) => ({ event: { data: dataAt(at), tags: at === 1 ? '["a"]' : null } })),
  );
  const count = (tx) => logCounts(tx, [[endpoint.tenant_id, endpoint.id, { failed: 1 }]]);
  await write(store.db, count);
  await foldCounts(store.db);
  await write(store.db, (tx) => {
    insertAttempts(
      tx,
      [1, 2].map((claim) => ({
        deliveryId: made[0].id,
        endpointId: endpoint.id,
        claim,
        attempt: anAttempt({ response_body: '\0' }),
      })),
    );
    raiseExhausted(tx, endpoint, 1, 1);
    saveKey(tx, aKey());
    savePolicyDefinition(tx, 'mine', { extends: 'omi' });
    saveEventType(tx, anEventType({ id: 'a', example: AWKWARD }));
    const recovery = aRecovery(endpoint);
    insertRecovery(tx, recovery);
    insertBookmarks(tx, [{ ...recovery, recovery_id: recovery.id, position: '', marker_id: null }]);
    addFollowUps(tx, 'wake_workflow', [made[0]]);
    insertFanOuts(tx, [{ id: 'row_1', tenant_id: endpoint.tenant_id, first_seq: 1, deliveries: [] }]);
    addOperatorEvents(tx, 'hookline.endpoint.disabled', [{ tenant_id: 'default' }]);
    insertAuditEntry(tx, {
      id: 'aud_1',
      at: 1,
      actor_type: 'system',
      actor_id: null,
      actor_name: null,
      actor_role: 'admin',
      action: 'endpoint.created',
      target_id: endpoint.id,
      tenant_id: endpoint.tenant_id,
      old_values: null,
      new_values: AWKWARD,
    });
    tx.run(sql`insert into fetches values (${made[0].id}, 3, ${AWKWARD})`);
    tx.run(sql`insert into poll_tests values ('dlv_1', ${endpoint.id}, ${AWKWARD}, 1, 'offered')`);
    count(tx);
  });
  await store.db.transaction((tx) => claimIdempotencyKey(tx, { id: 'key', request_id: 'req_1' }, 1, 2));
  return endpoint;
}

/** Every row of every table as JSON, by table. */
async function contentsOf(db) {
  const read = async ({ name, key }) => [
    name,
    (await db.all(raw(`select * from ${name} order by ${key}`))).map((row) => JSON.stringify(row)),
  ];
  return Object.fromEntries(await Promise.all((await tablesOf(db, MIGRATIONS)).map(read)));
}

module.exports = { contentsOf, fill };
