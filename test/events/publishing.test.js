const { DAY, MINUTE } = require('../../dist/core/domain/duration');
const { saveEventType } = require('../../dist/core/store/queries/events/event-types');
const { sql } = require('../../dist/core/store/sql');
const { useApiInProcess } = require('../accounts/api-in-process');
const { anEventType } = require('../store/rows');
const { DIALECTS, write } = require('../store/stores');

const startApi = useApiInProcess();
const ENDPOINT = { url: 'http://127.0.0.1:9/hook' };
const event = { type: 'invoice.paid', data: {} };
const idsOf = ({ data }) => data.map(({ id }) => id);

describe.each(DIALECTS)('on %s', (dialect) => {
  let api, store, skip;
  beforeEach(async () => ({ api, store, skip } = await startApi(dialect)));
  const publish = (body, headers) => api.request('POST', '/v1/events', body, headers);
  const batch = (body, headers) => api.post('/v1/events/batch', body, headers);

  test('equal data is the same event however it is written, and a conflict names what differs', async () => {
    await api.post('/v1/webhook-endpoints', ENDPOINT);
    const withData = (data) => publish(`{"id": "one", "type": "a", "tags": ["x", "y"], "data": ${data}}`);
    const first = await withData('{"name":"Zoë","total":10,"id":1234567890123456789}');
    expect((await withData('{"id": 1234567890123456789, "name": "Zo\\u00eb", "total": 10.0}')).body).toEqual(
      first.body,
    );
    expect((await withData('{"name":"Zoë","total":10,"id":1234567890123456788}')).body.detail).toMatch(/in data\.$/);

    const two = { ...event, id: 'two', occurred_at: '2026-01-01', tags: ['x'] };
    await publish(two);
    const changes = { type: 'b', occurred_at: undefined, contains_pii: true, ordering_key: 'k', tags: ['y'] };
    for (const [field, value] of Object.entries(changes)) {
      const { status, body } = await publish({ ...two, [field]: value });
      expect([status, body.detail]).toEqual([409, expect.stringContaining(`in ${field}.`)]);
    }
  });

  test("a batch's key does not take the ids of single events", async () => {
    const { data } = await batch({ events: [event, event] }, { 'idempotency-key': 'k' });
    const single = await publish(event, { 'idempotency-key': 'k:0' });
    await publish({ ...event, id: 'other:0' });
    const other = await batch({ events: [event] }, { 'idempotency-key': 'other' });
    expect(new Set([...idsOf({ data }), single.body.id, 'other:0', other.data[0].id]).size).toBe(5);
    expect((await api.get('/v1/events')).data).toHaveLength(5);
  });

  test('a batch that release 0.1.0 stored under its key gives the first response', async () => {
    await api.post('/v1/webhook-endpoints', ENDPOINT);
    const first = await batch({ events: ['k:0', 'k:1'].map((id) => ({ ...event, id })) });
    await write(store.db, (tx) => tx.run(sql`update events set created_at = null`));
    expect(await batch({ events: [event, event] }, { 'idempotency-key': 'k' })).toEqual(first);
    expect((await publish({ ...event, id: 'k:1' })).body).toEqual(first.data[1]);
  });

  test('a batch that is not atomic stores the good events, and gives a result for each', async () => {
    await api.put('/v1/event-types/checked', { schema: { type: 'string' } });
    await publish({ ...event, id: 'taken' });
    const deep = JSON.parse('['.repeat(101) + ']'.repeat(101));
    const changes = [{ id: 'a' }, { type: '' }, { tenant_id: 'nobody' }, { id: 'taken', data: 1 }, { type: 'checked' }];
    const events = [...changes, { data: deep }, { id: 'b' }, { id: 'a' }].map((fields) => ({ ...event, ...fields }));
    const { data } = await batch({ events: [...events, 7], atomic: false });
    expect(data.map(({ id, error }) => id ?? `${error.code} ${error.field}`)).toEqual([
      'a',
      'invalid_request events[1].type',
      'tenant_not_found events[2].tenant_id',
      'idempotency_conflict events[3].id',
      'schema_violation events[4].data',
      'invalid_request events[5].data',
      'b',
      'a',
      'invalid_request events[8]',
    ]);
    expect(idsOf(await api.get('/v1/events'))).toEqual(['b', 'a', 'taken']);
  });

  test('a repeat is not checked against a schema that came later', async () => {
    const events = ['a', 'b'].map((id) => ({ ...event, id }));
    const first = await batch({ events });
    await api.put(`/v1/event-types/${event.type}`, { schema: false });
    expect(await batch({ events })).toEqual(first);
  });

  test("a schema keeps its numbers, names what is not enforced, and cannot stop Hookline's own events", async () => {
    const declared = '"schema":{"format":"iban","maximum":9223372036854775807},"example":10.50';
    const { body } = await api.request('PUT', '/v1/event-types/a', `{${declared}}`);
    expect(body.not_enforced).toEqual([{ field: 'schema.format', reason: expect.stringContaining('iban') }]);
    expect((await api.request('GET', '/v1/event-types/a')).text).toContain(declared);

    const own = 'hookline.delivery.exhausted';
    expect((await api.request('PUT', `/v1/event-types/${own}`, { schema: false })).body.detail).toMatch('reserved');
    await write(store.db, (tx) => saveEventType(tx, anEventType({ id: own, json_schema: 'false' })));
    await api.put('/v1/event-types/b', {});
    expect((await publish({ ...event, type: own })).status).toBe(202);
  });

  test("an endpoint's filter and metadata keep their numbers, and the filter compares them exactly", async () => {
    const [filter, metadata] = ['"filter":{"customer":{"id":1234567890123456789}}', '"metadata":{"price":10.50}'];
    const body = `{"url":"${ENDPOINT.url}","event_types":["orders/*"],${filter},${metadata}}`;
    const path = `/v1/webhook-endpoints/${(await api.post('/v1/webhook-endpoints', body)).id}`;
    await api.patch(path, { description: 'Saved again' });
    const { text } = await api.request('GET', path);
    expect([text, text]).toEqual([filter, metadata].map((part) => expect.stringContaining(part)));

    const deliveriesOf = async (id) =>
      (await publish(`{"type":"orders/create","data":{"customer":{"id":${id},"tier":1}}}`)).body.deliveries.length;
    expect([await deliveriesOf('1234567890123456789'), await deliveriesOf('1234567890123456788')]).toEqual([1, 0]);
  });

  test('after the clock is set a day ahead and back, new events have the right time and are found by it', async () => {
    const at = (ms) => new Date(Date.now() + ms).toISOString();
    const found = async (query) => idsOf(await api.get(`/v1/events?${query}`));
    for (const [id, stepMs] of Object.entries({
      before: 0,
      ahead: DAY,
      after: 10 * MINUTE - DAY,
      later: 10 * MINUTE,
    })) {
      skip(stepMs);
      await publish({ ...event, id, tags: ['all'] });
    }
    const { created_at, occurred_at } = await api.get('/v1/events/after');
    expect([created_at > at(5 * MINUTE), created_at < at(15 * MINUTE), occurred_at]).toEqual([true, true, created_at]);
    for (const more of ['', '&tenant_id=default', '&tag=all']) {
      expect(await found(`since=${at(15 * MINUTE)}${more}`)).toEqual(['ahead', 'later']);
      expect(await found(`until=${at(15 * MINUTE)}${more}`)).toEqual(['after', 'before']);
    }
  });
});

test.each([
  ['a=1,b=2', 'a=1,b=2'],
  [`a=1,b=${'2'.repeat(600)}`, 'a=1'],
  ['é=1', null],
])('the tracestate %# is stored as far as it can be passed on', async (tracestate, stored) => {
  const { api, store } = await startApi();
  await api.post('/v1/events', event, { traceparent: `00-${'1'.repeat(32)}-${'2'.repeat(16)}-01`, tracestate });
  expect(await store.db.all(sql`select tracestate from events`)).toEqual([{ tracestate: stored }]);
});
