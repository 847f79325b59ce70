// The queries on events, deliveries, attempts and recoveries.
const { timeOfId } = require('../../dist/core/domain/ids');
const { eraseDeliveryDetails } = require('../../dist/core/store/queries/deliveries/erasure');
const attempts = require('../../dist/core/store/queries/deliveries/attempts');
const deliveries = require('../../dist/core/store/queries/deliveries/deliveries');
const { listDeliveries, newestDelivery } = require('../../dist/core/store/queries/deliveries/delivery-log');
const { listEventHeads } = require('../../dist/core/store/queries/events/event-log');
const events = require('../../dist/core/store/queries/events/events');
const recoveries = require('../../dist/core/store/queries/recoveries/recoveries');
const { addDeliveries, addEndpoint, allPages, anAttempt, anEvent, aRecovery, idAt, idsOf } = require('./rows');
const { DIALECTS, useStores, write } = require('./stores');

const stores = useStores();

describe.each(DIALECTS)('%s', (dialect) => {
  let store, db;
  beforeAll(async () => ({ db } = store = await stores.store(await stores.newLocation(dialect))));

  test('events are paged both ways, within a tenant and across all', async () => {
    const made = [
      { tenant_id: 'a', seq: 1000, id: 'a1' },
      { tenant_id: 'a', seq: 2000, id: 'a2', type: 'order.made' },
      { tenant_id: 'b', seq: 2000, id: 'b2' },
      { tenant_id: 'a', seq: 3000, id: 'a3', type: 'invoiced' },
    ];
    await write(db, (tx) => tx.insert(events.EVENTS, made.map(anEvent)));
    const list = async (filter) =>
      idsOf(await allPages((page) => listEventHeads(db, { tenantId: null, scopes: ['*'], ...filter }, page), 1));
    expect(await list({})).toEqual(['a3', 'b2', 'a2', 'a1']);
    expect(await list({ since: 2 })).toEqual(['a2', 'b2', 'a3']);
    expect(await list({ tenantId: 'a', since: 2 })).toEqual(['a2', 'a3']);
    expect(await list({ type: 'invoice.paid' })).toEqual(['b2', 'a1']);
    expect(await list({ tenantId: 'a', type: 'invoice.paid' })).toEqual(['a1']);
    expect(await list({ tenantId: 'a', scopes: ['invoice.*', 'order.made'] })).toEqual(['a2', 'a1']);
    expect(await list({ scopes: [] })).toEqual([]);
    expect(await list({ since: Date.parse('9999-01-01') })).toEqual([]);
  });

  test("an event's data is kept byte for byte until it is erased, and its id is its tenant's own", async () => {
    const data = '{"b":1,"10":2,"a":1.0,"n":9007199254740993,"s":"😀\u2028\\u0000\\ud800"}';
    const [mine, theirs] = ['mine', 'theirs'].map((tenant_id) => anEvent({ tenant_id, id: 'same', data }));
    await write(db, (tx) => tx.insert(events.EVENTS, [mine, theirs]));
    expect(await events.findEventsById(db, 'mine', 'same')).toEqual([mine]);
    expect(await events.findEventsById(db, null, 'same')).toHaveLength(2);
    expect((await events.findEvents(db, [mine, theirs])).get(events.eventKey('theirs', theirs.seq))).toEqual(theirs);
    expect(await events.findEventHeads(db, 'mine', ['same'])).toMatchObject([{ data_bytes: Buffer.byteLength(data) }]);
    await write(db, (tx) => events.eraseEventData(tx, mine));
    expect(await events.findEvent(db, 'mine', mine.seq)).toEqual({ ...mine, data: null });
    expect(await events.findEventHeads(db, 'mine', ['same'])).toMatchObject([{ data_bytes: null }]);
  });

  test('every combination of filters on the log gives what a plain filter would', async () => {
    const [one, other] = [await addEndpoint(store), await addEndpoint(store)];
    const kinds = [
      { status: 'delivered' },
      { status: 'pending', error_class: 'timeout' },
      { status: 'dead', error_class: 'timeout', event: { type: 'order.made' } },
      { status: 'failed', error_class: 'gone' },
      { status: 'cancelled', error_class: 'timeout' },
    ];
    const timed = () => kinds.map((kind, at) => ({ ...kind, id: idAt('dlv', 10 + at) }));
    const rows = [...(await addDeliveries(store, one, timed())), ...(await addDeliveries(store, other, timed()))];
    const choices = [
      [{}, { tenant_id: one.tenant_id }, { endpoint_id: other.id }],
      [{}, { status: 'delivered' }, { status: 'pending' }, { status: 'undelivered' }],
      [{}, { error_class: 'timeout' }],
      [{}, { event_type: 'order.made' }, { event_id: rows[2].event_id }, { since: 11, until: 13 }],
    ];
    const filters = choices.reduce((all, next) => all.flatMap((it) => next.map((more) => ({ ...it, ...more }))));
    const passes = (row, [name, value]) =>
      ({ since: timeOfId(row.id) >= value, until: timeOfId(row.id) <= value })[name] ??
      (value === 'undelivered' ? ['dead', 'failed'].includes(row.status) : row[name] === value);
    for (const filter of filters) {
      const expected = rows.filter((row) => Object.entries(filter).every((entry) => passes(row, entry)));
      const listed = await allPages((page) => listDeliveries(db, filter, page), 3);
      expect([filter, idsOf(listed)]).toEqual([filter, idsOf(expected).toSorted().toReversed()]);
    }
    expect(timeOfId((await newestDelivery(db, one.id, 'undelivered', 0)).id)).toBe(13);
    expect(await newestDelivery(db, one.id, 'delivered', 11)).toBeUndefined();
  });

  test('a delivery is found by its id and by its event, as last written', async () => {
    const [made] = await addDeliveries(store, await addEndpoint(store), [{}]);
    const changed = { ...made, stage: 'sleeping', attempt_count: 1, error_message: 'HTTP 503' };
    await write(db, (tx) => tx.update(deliveries.DELIVERY_STATES, [changed]));
    expect(await deliveries.findDelivery(db, made.id)).toEqual(changed);
    expect(await deliveries.findDeliveries(db, [made.id, 'unknown'])).toEqual([changed]);
    expect(await deliveries.deliveriesOfEvent(db, made.tenant_id, made.event_id)).toEqual([changed]);
    expect(await deliveries.deliveriesOfEvent(db, 'other', made.event_id)).toEqual([]);
  });

  test('an attempt keeps whatever a receiver answered, until that is erased', async () => {
    const odd = anAttempt({ response_body: 'a\0b\ud800', error_message: 'HTTP 503 \0' });
    const exchange = { startedAt: 5, durationMs: 1, url: 'u', remoteIp: null, requestHeaders: {} };
    const result = { outcome: { kind: 'acknowledged' }, response: { status: 200, headers: {}, body: '' } };
    const logged = [odd, attempts.attemptOf({ ...exchange, ...result }, 2, null)];
    await write(db, (tx) =>
      attempts.insertAttempts(
        tx,
        logged.map((attempt, claim) => ({ deliveryId: 'd', endpointId: 'e', claim, attempt })),
      ),
    );
    expect(await attempts.attemptsOf(db, 'd')).toEqual(logged);
    expect([await attempts.isLogged(db, 'd', 1), await attempts.isLogged(db, 'd', 2)]).toEqual([true, false]);
    await write(db, (tx) => eraseDeliveryDetails(tx, ['d']));
    const erased = { request_headers: {}, response_headers: null, response_body: null };
    expect(await attempts.attemptsOf(db, 'd')).toEqual([
      { ...logged[0], ...erased, error_message: 'The details were erased with the event.' },
      { ...logged[1], ...erased },
    ]);
  });

  test('recoveries are listed, and come due while they run', async () => {
    const endpoint = await addEndpoint(store);
    const [running, ended] = [{ wake_at: 10 }, { status: 'completed' }].map((it) => aRecovery(endpoint, it));
    await write(db, (tx) => [running, ended].forEach((it) => recoveries.insertRecovery(tx, it)));
    const list = (page) => recoveries.listRecoveries(db, { endpoint_id: endpoint.id }, page);
    expect(await allPages(list, 1)).toEqual([ended, running]);
    expect(await recoveries.dueRecoveries(db, 10, 99)).toEqual([running]);
    await write(db, (tx) => [running, ended].forEach((it) => recoveries.noteWoken(tx, it, 20)));
    expect(await recoveries.dueRecoveries(db, 19, 99)).toEqual([]);
    expect(await recoveries.findRecovery(db, ended.id)).toEqual(ended);
  });
});
