const fc = require('fast-check');
const { timeOfId } = require('../../dist/core/domain/ids');
const { DELIVERIES } = require('../../dist/core/store/queries/deliveries/deliveries');
const { listDeliveries } = require('../../dist/core/store/queries/deliveries/delivery-log');
const { listEventHeads } = require('../../dist/core/store/queries/events/event-log');
const { insertEvents } = require('../../dist/core/store/queries/events/events');
const { aDelivery, addEndpoint, allPages, anEvent, idAt, idsOf } = require('./rows');
const { DIALECTS, useStores, write } = require('./stores');

const stores = useStores();
const TENANTS = ['a', 'b c'];
const TYPES = ['invoice.paid', 'order.made'];
const STATES = [{ status: 'delivered' }, { status: 'delivered' }, {}, { status: 'dead', error_class: 'dns' }];
const some = (fields) =>
  fc.record(Object.fromEntries(Object.entries(fields).map(([name, values]) => [name, fc.constantFrom(...values)])), {
    requiredKeys: [],
  });
const descending =
  (...keys) =>
  (a, b) =>
    keys.map((key) => (a[key] < b[key]) - (a[key] > b[key])).find(Boolean) ?? 0;

describe.each(DIALECTS)('%s', (dialect) => {
  let db, endpoints, events, deliveries;
  beforeAll(async () => {
    const store = await stores.store(await stores.newLocation(dialect));
    db = store.db;
    endpoints = [];
    for (const tenant_id of [...TENANTS, ...TENANTS]) endpoints.push(await addEndpoint(store, { tenant_id }));
    // Both tenants use the same ids and numbers.
    events = Array.from({ length: 30 }, (_, n) => {
      const tags = [n % 5 > 0 && 'common', n % 7 === 0 && 'rare', `own ${n}`].filter(Boolean);
      const position = Math.floor(n / 2) + 1;
      const fields = { seq: position * 1000, id: `e${position}`, type: TYPES[Number(n % 3 === 0)] };
      return anEvent({ ...fields, tenant_id: TENANTS[n % 2], tags: JSON.stringify(tags) });
    });
    deliveries = events.flatMap((event, n) =>
      endpoints
        .filter(({ tenant_id }) => tenant_id === event.tenant_id)
        // Some are made long after their event, as replays are.
        .map((to, at) =>
          aDelivery(to, event, { ...STATES[(n + at) % 4], id: idAt('dlv', (n + at) % 9 ? event.seq / 1000 : 20) }),
        ),
    );
    await write(db, (tx) => {
      insertEvents(tx, events);
      tx.insert(DELIVERIES, deliveries);
    });
  });

  const isTagged = (event, tag) => tag === undefined || JSON.parse(event.tags).includes(tag);
  const isWithin = (ms, { since = 0, until = Infinity }) => ms >= since && ms <= until;
  const inScopes = (type, scopes) => scopes?.[0] !== 'order.*' || type === 'order.made';
  const common = { tag: ['common', 'common', 'rare', 'own 3', 'Common'], since: [4, 18], until: [9, 25] };

  test('any filters on deliveries give what a plain filter would, page by page', async () => {
    const filters = some({
      ...common,
      tenant_id: TENANTS,
      endpoint_id: idsOf(endpoints),
      event_type: TYPES,
      status: ['delivered', 'pending', 'dead'],
      error_class: ['dns'],
      scopes: [['order.*']],
    });
    // Three filters at most, or nearly every list would be empty.
    const fewer = filters.chain((all) =>
      fc.subarray(Object.entries(all), { maxLength: Math.min(3, Object.keys(all).length) }),
    );
    const property = fc.asyncProperty(fewer, fc.option(fc.constantFrom(...common.tag)), async (entries, given) => {
      const filter = { ...Object.fromEntries(entries), ...(given && { tag: given }) };
      const { tag, since: _since, until: _until, scopes, ...columns } = filter;
      const expected = deliveries
        .filter((row) => Object.entries(columns).every(([name, value]) => row[name] === value))
        .filter((row) => isWithin(timeOfId(row.id), filter) && inScopes(row.event_type, scopes))
        .filter((row) =>
          isTagged(
            events.find((it) => it.id === row.event_id && it.tenant_id === row.tenant_id),
            tag,
          ),
        )
        .toSorted(tag ? descending('event_seq', 'tenant_id', 'id') : descending('id'));
      expect(idsOf(await allPages((page) => listDeliveries(db, filter, page), 5))).toEqual(idsOf(expected));
    });
    await fc.assert(property, { seed: 1, numRuns: 120 });
  });

  test('any filters on events give what a plain filter would, page by page', async () => {
    const filters = some({ ...common, tenantId: TENANTS, type: TYPES, scopes: [['order.*']] });
    const keysOf = (rows) => rows.map((row) => [row.tenant_id, row.id, row.tags]);
    const property = fc.asyncProperty(filters, async (filter) => {
      const { tenantId, type, tag, scopes } = filter;
      const expected = events
        .filter((event) => event.tenant_id === (tenantId ?? event.tenant_id) && event.type === (type ?? event.type))
        .filter((event) => isTagged(event, tag) && isWithin(event.seq / 1000, filter) && inScopes(event.type, scopes))
        .toSorted(descending('seq', 'tenant_id'));
      const listed = await allPages(
        (page) => listEventHeads(db, { tenantId: null, scopes: ['*'], ...filter }, page),
        3,
      );
      expect(keysOf(listed)).toEqual(keysOf(filter.since ? expected.toReversed() : expected));
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });
});
