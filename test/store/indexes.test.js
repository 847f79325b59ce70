// Each list and queue must walk the index made for it, or its cost grows with the store.
const alerts = require('../../dist/core/store/queries/endpoints/alerts');
const keys = require('../../dist/core/store/queries/accounts/api-keys');
const attempts = require('../../dist/core/store/queries/deliveries/attempts');
const deliveries = require('../../dist/core/store/queries/deliveries/deliveries');
const { listDeliveries } = require('../../dist/core/store/queries/deliveries/delivery-log');
const { listAuditEntries } = require('../../dist/core/store/queries/accounts/audit');
const { pendingAfter } = require('../../dist/core/store/queries/deliveries/ordering');
const endpoints = require('../../dist/core/store/queries/endpoints/endpoints');
const events = require('../../dist/core/store/queries/events/events');
const { listEventHeads } = require('../../dist/core/store/queries/events/event-log');
const fanOuts = require('../../dist/core/store/queries/events/fan-outs');
const { insertQueue, readQueues } = require('../../dist/core/store/queries/endpoints/queues');
const healthChanges = require('../../dist/core/store/queries/endpoints/health-changes');
const replays = require('../../dist/core/store/queries/deliveries/replays');
const arrivals = require('../../dist/core/store/queries/deliveries/arrivals');
const candidates = require('../../dist/core/store/queries/recoveries/candidates');
const recoveries = require('../../dist/core/store/queries/recoveries/recoveries');
const retention = require('../../dist/core/store/queries/upkeep/retention');
const tenantDeletion = require('../../dist/core/store/queries/upkeep/tenant-deletion');
const { readRollups } = require('../../dist/core/store/queries/upkeep/rollups');
const { sql } = require('../../dist/core/store/sql');
const tenants = require('../../dist/core/store/queries/accounts/tenants');
const { findReady } = require('../../dist/core/store/queries/endpoints/polls');
const turns = require('../../dist/core/store/queries/endpoints/turns');
const { indexesUsedBy } = require('./query-plans');
const rows = require('./rows');
const { useStores, write } = require('./stores');

const stores = useStores();
const page = { limit: 50 };
const at = { tenant_id: 't1' };
const to = { endpoint_id: 'ep_1' };
const recovering = (fields) => (db) =>
  candidates.nextDeliveries(db, rows.aRecovery({ id: 'ep_1' }, fields), { endpointId: 'ep_1', after: '', limit: 100 });

/** The first page and a later one. */
const paged =
  (list, filter, after = 'dlv_1') =>
  (db) =>
    Promise.all([list(db, filter, page), list(db, filter, { ...page, after })]);
const log = (filter) => paged(listDeliveries, filter);
const eventList = (filter) => paged(listEventHeads, { tenantId: null, scopes: ['*'], ...filter }, '5 t1');
const endpointList = (filter) => paged(endpoints.listEndpointIds, { tenantId: null, ...filter }, 'ep_5');

/** `a|b` stands for two indexes that serve a query equally well. */
const QUERIES = [
  ['the log', log({ since: 1, until: Date.now() }), 'deliveries_pkey'],
  ["a tenant's log", log({ ...at, scopes: ['invoice.*'] }), 'deliveries_by_tenant_status'],
  ["an endpoint's log", log({ ...at, ...to, status: 'delivered' }), 'deliveries_by_endpoint_status endpoints_pkey'],
  ['the log by status', log({ status: 'undelivered' }), 'deliveries_by_status'],
  ["a tenant's log by status", log({ ...at, status: 'pending' }), 'deliveries_by_tenant_status'],
  ["an endpoint's log by error", log({ ...to, error_class: 'dns' }), 'deliveries_by_error_endpoint endpoints_pkey'],
  ['the log by error', log({ error_class: 'dns' }), 'deliveries_by_error_status'],
  ['the log by type', log({ event_type: 'type.1' }), 'deliveries_by_type_status'],
  ['the log by event', log({ ...at, event_id: 'e' }), 'deliveries_by_event sort'],
  ["an event's deliveries", (db) => deliveries.deliveriesOfEvent(db, 't1', 'e'), 'deliveries_by_event sort'],
  ['deliveries by id', (db) => deliveries.findDeliveries(db, ['a', 'b']), 'deliveries_pkey'],
  ['the head of a queue', (db) => deliveries.headOfQueue(db, 'ep_1', 64), 'deliveries_queued'],
  ['the first with a key', (db) => deliveries.firstWithKey(db, 'ep_1', 'k'), 'deliveries_ordered'],
  ['overdue deliveries', (db) => deliveries.deadlinesIn(db, 'sleeping', 5, 100), 'deliveries_by_deadline'],
  ['held retries', (db) => deliveries.retriesIn(db, 'ep_1', 'held', 100), 'deliveries_waiting'],
  ['queues that polls may fetch from', (db) => findReady(db, { since: 5 }, 5), 'poll_tests_by_expiry queues_by_group'],
  ['leases', deliveries.expireLeases, 'deliveries_by_deadline fetches_pkey'],
  ['held retries', (db) => deliveries.retriesIn(db, 'ep_1', 'held', 100), 'deliveries_waiting'],
  ["an endpoint's pending", (db) => pendingAfter(db, 'ep_1', '', 100), 'deliveries_by_endpoint_status'],
  ['attempts', (db) => attempts.attemptsOf(db, 'd'), 'attempts_pkey'],
  ['all events', eventList({}), 'events_by_age'],
  ["a tenant's events", eventList({ tenantId: 't1', since: 1 }), 'events_pkey events_redated_by_seq'],
  [
    "a tenant's events of a rare type",
    eventList({ tenantId: 't1', type: 'rare', since: 1 }),
    'events_by_type_tenant events_redated_by_seq',
  ],
  ["a tenant's log of a rare type", log({ ...at, event_type: 'rare' }), 'deliveries_by_type_tenant'],
  ['events by type', eventList({ type: 'type.1' }), 'events_by_type'],
  ['events by id', (db) => events.findEventHeads(db, 't1', ['a', 'b']), 'events_by_id'],
  ['an event by id', (db) => events.findEventsById(db, 't1', 'a'), 'events_by_id'],
  ['events by number', (db) => events.findEvents(db, [{ ...at, seq: 1 }]), 'events_pkey|events_by_age'],
  ['all endpoints', endpointList({}), 'endpoints_by_age'],
  ["a tenant's endpoints", endpointList({ tenantId: 't1' }), 'endpoints_by_tenant'],
  ['endpoints by status', endpointList({ status: 'disabled' }), 'endpoints_by_status'],
  [
    'endpoints in trouble',
    (db) => endpoints.listEndpointIds(db, { tenantId: null, needsAttention: true }, page),
    'api_keys_ended endpoints_by_owner endpoints_by_status endpoints_pkey queues_failing sort',
  ],
  ["a tenant's subscriptions", (db) => endpoints.loadSubscriptions(db, 't1'), 'api_keys_pkey endpoints_by_tenant'],
  ['the audit log', (db) => listAuditEntries(db, { tenant_id: null }, page), 'audit_entries_by_age'],
  ["a tenant's audit log", (db) => listAuditEntries(db, { tenant_id: 't1' }, page), 'audit_entries_by_tenant'],
  [
    "a target's history",
    (db) => listAuditEntries(db, { tenant_id: 't1', target_id: 'ep_1' }, page),
    'audit_entries_by_target',
  ],
  ['the quota', (db) => endpoints.countEndpoints(db, 't1'), 'endpoints_by_tenant_status|endpoints_by_tenant'],
  ['queues by id', (db) => readQueues(null, db, ['a', 'b']), 'endpoint_queues_pkey meta_pkey'],
  ['tenants in a group', (db) => turns.tenantsInGroup(db, 'direct:healthy', '', 10), 'queues_by_group'],
  ['queues in a group', (db) => turns.queuesInGroup(db, 'direct:healthy', 't1', 10), 'queues_by_group'],
  ['queues to wake', (db) => Promise.all([turns.queuesToWake(db, 5, 10), turns.nextWakeAt(db)]), 'queues_to_wake'],
  ['changes of health', (db) => healthChanges.dueHealthChanges(db, 5, 10), 'queues_to_signal'],
  ['taking those', (db) => healthChanges.takeHealthChanges(db, [to], 5, 10), 'endpoint_queues_pkey'],
  ['tenants', (db) => tenants.listTenants(db, { ...page, after: '5 t' }), 'tenants_by_age'],
  ['closed tenants', tenantDeletion.closedTenantIds, 'tenants_deleted'],
  ['keys by hash', (db) => keys.findKeysByHash(db, ['a']), 'api_keys_by_hash tenants_pkey'],
  ["a tenant's keys", paged(keys.listKeys, 't1', 'key_1'), 'api_keys_by_tenant tenants_pkey'],
  ["a tenant's alerts", paged(alerts.listAlerts, at), 'alerts_by_tenant'],
  ["an endpoint's alerts", paged(alerts.listAlerts, to), 'alerts_by_endpoint'],
  ['open alerts', paged(alerts.listAlerts, { status: 'open' }), 'alerts_open'],
  ["an endpoint's recoveries", paged(recoveries.listRecoveries, to), 'recoveries_by_endpoint'],
  ["a tenant's recoveries", paged(recoveries.listRecoveries, at), 'recoveries_by_tenant'],
  ['recoveries that are due', (db) => recoveries.dueRecoveries(db, 5, 9), 'recoveries_due'],
  ['what is missed', paged(listDeliveries, { status: 'missed' }), 'deliveries_missed'],
  ['what a tenant missed', paged(listDeliveries, { ...at, status: 'missed' }), 'deliveries_missed_by_tenant'],
  [
    'what to recover',
    recovering({ include_pending: true }),
    'deliveries_by_endpoint_status deliveries_by_event deliveries_replays deliveries_replays_by_status deliveries_unrecovered events_pkey|events_by_age',
  ],
  ['all to send again', recovering({ select: 'all' }), 'deliveries_by_endpoint_status events_pkey|events_by_age'],
  ['the delivery to replay', (db) => replays.latestDelivery(db, 'ep_1', 'e'), 'deliveries_by_event deliveries_replays'],
  [
    'what a replay has made good',
    (db) => replays.madeGoodBy(db, ['dlv_1'], 500),
    'deliveries_by_event deliveries_pkey deliveries_replays_by_status',
  ],
  ['acknowledged attempts', (db) => arrivals.acknowledgedAttempts(db, ['dlv_1']), 'attempts_pkey'],
  ['later replays', (db) => arrivals.laterReplays(db, ['dlv_1']), 'deliveries_pkey deliveries_replays_by_status'],
  ['events with content', (db) => arrivals.withContent(db, ['dlv_1']), 'deliveries_pkey events_pkey|events_by_age'],
  ['a chart', (db) => readRollups(db, '*', 'hour', 5), 'rollups_pkey'],
  ['expired deliveries', (db) => retention.removeEndedDeliveries(db, Date.now()), 'deliveries_pkey'],
  [
    'expired events',
    (db) => retention.removeUnusedEvents(db, Date.now()),
    'deliveries_by_event events_by_age fan_outs_in_order',
  ],
  ['promised deliveries', (db) => fanOuts.promisedTo(db, 't1'), 'fan_outs_in_order'],
  ['abandoned fan-outs', (db) => fanOuts.oldestFanOut(db, 5), 'fan_outs_pkey'],
];

/** A few large tenants and common types: a planner that trusts such statistics scans a table for a rare one. */
async function fill({ db, cipher }) {
  const made = Array.from({ length: 1000 }, (_, n) =>
    rows.anEndpoint({ id: `ep_${n}`, tenant_id: `t${n % 4}`, status: n % 50 ? 'active' : 'disabled' }),
  );
  const published = Array.from({ length: 6000 }, (_, n) =>
    rows.anEvent({ tenant_id: `t${n % 4}`, type: `type.${n % 3}` }),
  );
  const troubled = [{}, { stage: 'sleeping', error_class: 'timeout' }, { status: 'dead', error_class: 'dns' }];
  await write(db, (tx) => {
    for (const endpoint of made) {
      endpoints.writeEndpoint(tx, cipher, endpoint, '');
      insertQueue(tx, endpoint);
    }
    tx.insert(events.EVENTS, published);
    tx.insert(
      deliveries.DELIVERIES,
      published.map((event, n) => rows.aDelivery(made[n % 1000], event, troubled[n % 31] ?? { status: 'delivered' })),
    );
    tx.run(sql`analyze deliveries, events, endpoints, endpoint_queues`);
  });
}

describe.each([
  ['sqlite', 'which keeps no statistics'],
  ['postgres', 'while it is empty'],
  ['postgres', 'with statistics', fill],
])('%s, %s', (dialect, _, ...[prepare]) => {
  let store;
  beforeAll(async () => {
    store = await stores.store(await stores.newLocation(dialect));
    await prepare?.(store);
  });

  test.each(QUERIES)('%s', async (_name, use, indexes) => {
    const wanted = indexes.split(' ').map((choice) => choice.split('|'));
    const used = (await indexesUsedBy(store.db, use)).map(
      (name) => wanted.find((it) => it.includes(name))?.join('|') ?? name,
    );
    expect([...new Set(used)].join(' ')).toBe(indexes);
  });
});
