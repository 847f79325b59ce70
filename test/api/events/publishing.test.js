const { idsOf, useCheckedScenarios } = require('../checked-scenarios');
const { ONE_ATTEMPT } = require('../short-policies');

const scenario = useCheckedScenarios();

async function publisher() {
  const s = await scenario({ policy: ONE_ATTEMPT });
  const { api } = await s.addKey({ role: 'publisher' });
  const stored = async () => ({
    events: (await s.api.ids(`/v1/events?tenant_id=${s.tenantId}`)).length,
    deliveries: (await s.api.ids(`${s.path}/deliveries`)).length,
  });
  return { ...s, api, admin: s.api, stored };
}
const event = { type: 'invoice.paid', data: { total: 5 } };

test.concurrent('publishing answers 202 with a delivery for each endpoint, and the event can be read', async () => {
  const s = await publisher();
  const fields = { ...event, id: 'order:1_a-B', occurred_at: '2026-03-01T10:00:00+02:00', ordering_key: 'cus_1' };
  const { status, body } = await s.api.request('POST', '/v1/events', fields);
  expect(status).toBe(202);
  expect(body).toEqual({ id: fields.id, deliveries: [{ id: expect.any(String), endpoint_id: s.endpoint.id }] });

  const occurred_at = '2026-03-01T08:00:00.000Z';
  const read = await s.admin.get(`/v1/events/${encodeURIComponent(fields.id)}?tenant_id=${s.tenantId}`);
  expect(read).toMatchObject({ ...fields, occurred_at, contains_pii: false, content: 'present' });
  const [request] = await s.receiver.received(1);
  expect(JSON.parse(request.body)).toEqual({ ...event, id: fields.id, occurred_at });
});

test.concurrent('data may be any JSON value', async () => {
  const s = await publisher();
  for (const data of [null, false, 0, '', [], 'text']) {
    const { id } = await s.api.post('/v1/events', { ...event, data });
    expect(await s.admin.get(`/v1/events/${id}`)).toMatchObject({ data, content: 'present' });
  }
});

test.concurrent('the same event again gives the first answer, whatever has happened since', async () => {
  const s = await publisher();
  const first = await s.api.post('/v1/events', { ...event, id: 'once' });
  await s.addEndpoint();
  await s.admin.post(`${s.path}/deliveries/once/replay`);
  const again = await s.api.request('POST', '/v1/events', { id: 'once', ...event });
  expect([again.status, again.body]).toEqual([202, first]);
  expect(await s.stored()).toEqual({ events: 1, deliveries: 2 });
});

test.concurrent('another body under the same id is 409', async () => {
  const s = await publisher();
  await s.api.post('/v1/events', { ...event, id: 'once' });
  const changes = { data: { total: 6 }, type: 'a', contains_pii: true, ordering_key: 'k', occurred_at: '2026-01-01' };
  for (const [field, value] of Object.entries(changes)) {
    const outcome = await s.api.outcome('POST', '/v1/events', { ...event, id: 'once', [field]: value });
    expect(`${field}: ${outcome}`).toBe(`${field}: 409 idempotency_conflict id`);
  }
  expect(await s.stored()).toEqual({ events: 1, deliveries: 1 });
});

test.concurrent('an id that Hookline chose cannot be taken by another event', async () => {
  const s = await publisher();
  const { id } = await s.api.post('/v1/events', event);
  expect(await s.api.outcome('POST', '/v1/events', { ...event, id, data: 1 })).toBe('409 idempotency_conflict id');
});

test.concurrent('two tenants may use the same id, and an admin must then say whose is meant', async () => {
  const [a, b] = await Promise.all([publisher(), publisher()]);
  const id = `shared-${a.tenantId}`;
  await a.api.post('/v1/events', { ...event, id, data: 'a' });
  await b.api.post('/v1/events', { ...event, id, data: 'b' });
  expect((await b.admin.get(`/v1/events/${id}?tenant_id=${b.tenantId}`)).data).toBe('b');
  expect((await (await a.addKey()).api.get(`/v1/events/${id}`)).data).toBe('a');
  expect(await a.admin.outcome('DELETE', `/v1/events/${id}/content`)).toBe('422 invalid_request tenant_id');
});

test.concurrent.each(['order-17', '"quoted key/with+signs="'])('Idempotency-Key %s works as an id', async (key) => {
  const s = await publisher();
  const headers = { 'idempotency-key': key };
  const first = await s.api.post('/v1/events', event, headers);
  expect(await s.api.post('/v1/events', event, headers)).toEqual(first);
  expect(await s.api.outcome('POST', '/v1/events', { ...event, data: 1 }, headers)).toMatch(
    /^409 idempotency_conflict/,
  );
  expect(await s.stored()).toEqual({ events: 1, deliveries: 1 });
});

test.concurrent('an empty Idempotency-Key does not make different events one', async () => {
  const s = await publisher();
  for (const data of [1, 2]) await s.api.post('/v1/events', { ...event, data }, { 'idempotency-key': '' });
  expect(await s.stored()).toEqual({ events: 2, deliveries: 2 });
});

test.concurrent('a batch answers in its own order, over several tenants', async () => {
  const [a, b] = await Promise.all([publisher(), publisher()]);
  const events = [b, a, b].map(({ tenantId }, n) => ({ ...event, id: `e${n}`, tenant_id: tenantId }));
  const { status, body } = await a.admin.request('POST', '/v1/events/batch', { events });
  expect([status, ...idsOf(body.data)]).toEqual([202, 'e0', 'e1', 'e2']);
  expect(body.data.map(({ deliveries }) => deliveries[0].endpoint_id)).toEqual([b, a, b].map((s) => s.endpoint.id));
});

test.concurrent('one bad event refuses its whole batch, and is named', async () => {
  const s = await publisher();
  await s.api.post('/v1/events', { ...event, id: 'taken' });
  const endingWith = (last) =>
    s.admin.outcome('POST', '/v1/events/batch', {
      events: [{ id: 'new' }, last].map((fields) => ({ ...event, tenant_id: s.tenantId, ...fields })),
    });
  expect(await endingWith({ type: '' })).toBe('422 invalid_request events[1].type');
  expect(await endingWith({ data: undefined })).toBe('422 invalid_request events[1].data');
  expect(await endingWith({ tenant_id: 'nobody' })).toBe('422 tenant_not_found events[1].tenant_id');
  expect(await endingWith({ id: 'taken', data: 1 })).toBe('409 idempotency_conflict events[1].id');
  expect(await endingWith({ id: 'new', data: 1 })).toBe('409 idempotency_conflict events[1].id');
  expect(await s.stored()).toEqual({ events: 1, deliveries: 1 });
});

test.concurrent(
  'a batch can be sent again under its Idempotency-Key, and a repeat within it is one event',
  async () => {
    const s = await publisher();
    const events = [event, event, { ...event, id: 'twice' }, { ...event, id: 'twice' }];
    const send = () => s.api.post('/v1/events/batch', { events }, { 'idempotency-key': 'import-1' });
    const first = await send();
    expect(await send()).toEqual(first);
    expect(first.data[3]).toEqual(first.data[2]);
    expect(await s.stored()).toEqual({ events: 3, deliveries: 3 });
  },
);

test.concurrent('a refused publish does not fail those that arrive with it', async () => {
  const s = await publisher();
  const tenants = Array.from({ length: 20 }, (_, n) => (n % 2 ? 'nobody' : s.tenantId));
  const answers = await Promise.all(tenants.map((id) => s.admin.request('POST', `/v1/events?tenant_id=${id}`, event)));
  expect(answers.map(({ status }) => status)).toEqual(tenants.map((id) => (id === 'nobody' ? 422 : 202)));
  expect(await s.stored()).toEqual({ events: 10, deliveries: 10 });
});
