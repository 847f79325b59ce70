// Each lookup and list of Svix's API must walk the index made for it, or its cost grows with the store.
const { findTenantIdsByUid } = require('../../dist/core/store/queries/accounts/tenants');
const { endpointIdOfUid } = require('../../dist/core/store/queries/endpoints/endpoints');
const names = require('../../dist/core/store/queries/events/event-names');
const { sliceEndpointIds } = require('../../dist/core/store/queries/slices/configuration');
const log = require('../../dist/core/store/queries/slices/log');
const { indexesUsedBy } = require('../store/query-plans');
const { useStores } = require('../store/stores');

const stores = useStores();
const any = { scopes: ['*'], tags: [] };
const attemptKey = { started_at: 5, delivery_id: 'dlv_1', claim: 1 };

/** A first page, and one that leads back from a position. */
const bothWays =
  (slice, beyond, ...args) =>
  (db) =>
    Promise.all([
      slice(db, ...args, { limit: 50, direction: 'desc' }),
      slice(db, ...args, { limit: 50, direction: 'asc', beyond }),
    ]);

/** The indexes that each may walk. `sort` is allowed where only a few rows are sorted. */
const QUERIES = [
  ['tenants by uid', (db) => findTenantIdsByUid(db, ['a']), 'tenants_by_uid'],
  ['an endpoint by uid', (db) => endpointIdOfUid(db, 't', 'a'), 'endpoints_by_uid'],
  ['an event by uid', (db) => names.eventIdOfUid(db, 't', 'a'), 'events_by_uid'],
  ['uids in use', (db) => names.findTakenUids(db, 't', ['a']), 'events_by_uid'],
  ['request keys', (db) => names.findByRequestKeys(db, 't', ['a'], 0), 'events_by_request_key'],
  ['endpoints', bothWays(sliceEndpointIds, 'ep_1', 't'), 'endpoints_by_tenant'],
  ['messages', bothWays(log.sliceEvents, 5, 't', any), 'events_pkey'],
  ['messages by type', bothWays(log.sliceEvents, 5, 't', { ...any, types: ['a', 'b'] }), 'events_by_type_tenant'],
  ["an endpoint's messages", bothWays(log.sliceFirstDeliveries, 'dlv_1', 'ep_1', any), 'deliveries_by_endpoint_status'],
  [
    "an endpoint's attempts",
    bothWays(log.sliceAttempts, attemptKey, { ...any, tenantId: 't', endpointId: 'ep_1' }),
    'attempts_by_endpoint deliveries_pkey sort',
  ],
  [
    "a message's attempts",
    bothWays(log.sliceAttempts, attemptKey, { ...any, tenantId: 't', eventId: 'e' }),
    'attempts_pkey deliveries_by_event sort',
  ],
];

describe.each(['sqlite', 'postgres'])('on %s', (dialect) => {
  let store;
  beforeAll(async () => (store = await stores.store(await stores.newLocation(dialect))));

  test.each(QUERIES)('%s', async (_name, use, indexes) => {
    expect((await indexesUsedBy(store.db, use)).join(' ')).toBe(indexes);
  });
});
