const { useCheckedScenarios } = require('../checked-scenarios');
const { ONE_ATTEMPT } = require('../short-policies');

const scenario = useCheckedScenarios();

test.concurrent('a new endpoint is active, unowned and for every event; only POST shows its secret', async () => {
  const s = await scenario();
  const fields = { tenant_id: s.tenantId, url: s.receiver.url, description: 'Shop', metadata: { plan: 'gold' } };
  const { status, body } = await s.api.request('POST', '/v1/webhook-endpoints', fields);
  const { secret, ...endpoint } = body;
  expect(status).toBe(201);
  expect(secret).toMatch(/^whsec_/);
  expect(endpoint).toMatchObject({
    ...fields,
    status: 'active',
    disabled_reason: null,
    consecutive_failures: 0,
    event_types: null,
    pii_enabled: false,
    owner_key_id: null,
    max_in_flight: 64,
    workflow_id: `endpoint-${endpoint.id}`,
  });
  expect(await s.api.get(`/v1/webhook-endpoints/${endpoint.id}`)).toEqual(endpoint);
  expect(await s.api.get(`/v1/webhook-endpoints/${endpoint.id}/secret`)).toEqual({ secret });
});

test.concurrent('an event goes to the endpoints whose types and PII setting allow it', async () => {
  const s = await scenario({ policy: ONE_ATTEMPT });
  const names = { [s.endpoint.id]: 'all' };
  const others = {
    invoices: { event_types: ['invoice.*'] },
    paid: { event_types: ['invoice.paid', 'order.paid'] },
    pii: { pii_enabled: true, event_types: ['user.*'] },
  };
  for (const [name, endpoint] of Object.entries(others)) names[(await s.addEndpoint({ endpoint })).endpoint.id] = name;
  const reached = async (event) => (await s.publish(event)).deliveries.map((d) => names[d.endpoint_id]).toSorted();

  expect(await reached({ type: 'invoice.paid' })).toEqual(['all', 'invoices', 'paid']);
  expect(await reached({ type: 'invoice.line.added' })).toEqual(['all', 'invoices']);
  expect(await reached({ type: 'invoices.paid' })).toEqual(['all']);
  expect(await reached({ type: 'user.created', contains_pii: true })).toEqual(['pii']);
  expect(await reached({ type: 'invoice.paid', contains_pii: true })).toEqual([]);
});

test.concurrent('PATCH holds for the very next event, and leaves other fields alone', async () => {
  const s = await scenario({ endpoint: { description: 'Shop', event_types: ['user.*'] } });
  const moved = scenario.receivers.add();
  expect((await s.publish()).deliveries).toEqual([]);
  const patched = await s.api.patch(s.path, { url: moved.url, event_types: null });
  expect(patched).toMatchObject({ description: 'Shop', event_types: null, url: moved.url });
  await s.deliver();
  expect([s.receiver.requests.length, moved.requests.length]).toEqual([0, 1]);
});

test.concurrent('a paused endpoint still gets its delivery, which goes out on resuming', async () => {
  const s = await scenario();
  expect(await s.api.post(`${s.path}/pause`)).toMatchObject({ id: s.endpoint.id, status: 'paused' });
  const { deliveryId } = await s.publish();
  await s.deliveryWhen(deliveryId, { waiting_for: 'endpoint' });
  expect(s.receiver.requests).toEqual([]);
  expect(await s.api.patch(s.path, { status: 'active' })).toMatchObject({ status: 'active' });
  expect((await s.ended(deliveryId)).status).toBe('delivered');
});

test.concurrent('a deleted endpoint is gone from the API, and matches no event', async () => {
  const s = await scenario();
  expect(await s.api.outcome('DELETE', s.path)).toBe('204');
  for (const [method, rest] of [
    ['GET', ''],
    ['DELETE', ''],
    ['GET', '/secret'],
    ['POST', '/resume'],
    ['POST', '/test'],
  ]) {
    expect(await s.api.outcome(method, s.path + rest)).toBe('404 not_found');
  }
  expect(await s.api.ids(`/v1/webhook-endpoints?tenant_id=${s.tenantId}`)).toEqual([]);
  expect((await s.publish()).deliveries).toEqual([]);
});

test.concurrent('the list is newest first, and filters by status and by text', async () => {
  const s = await scenario({ endpoint: { description: '100% Billing' } });
  const paused = await s.addEndpoint({ endpoint: { description: 'Search index' } });
  await s.api.post(`${paused.path}/pause`);
  const found = (query) => s.api.ids(`/v1/webhook-endpoints?tenant_id=${s.tenantId}&${query}`, { limit: 1 });
  expect(await found('')).toEqual([paused.endpoint.id, s.endpoint.id]);
  expect(await found('status=paused')).toEqual([paused.endpoint.id]);
  expect(await found('q=billing')).toEqual([s.endpoint.id]);
  expect(await found('q=%25')).toEqual([s.endpoint.id]);
});

test.concurrent('only active endpoints fill the quota, and neither creating nor resuming passes it', async () => {
  const s = await scenario({ tenant: { endpoint_quota: 1 } });
  const create = () => s.api.outcome('POST', '/v1/webhook-endpoints', { tenant_id: s.tenantId, url: s.receiver.url });
  expect(await create()).toBe('409 endpoint_quota_exceeded');
  expect(await s.api.outcome('POST', `${s.path}/resume`)).toBe('200');
  await s.api.post(`${s.path}/pause`);
  const second = await s.addEndpoint();

  expect(await s.api.outcome('POST', `${s.path}/resume`)).toBe('409 endpoint_quota_exceeded');
  const changes = { status: 'active', description: 'Changed' };
  expect(await s.api.outcome('PATCH', s.path, changes)).toBe('409 endpoint_quota_exceeded');
  expect(await s.api.get(s.path)).toMatchObject({ status: 'paused', description: '' });

  await s.api.delete(second.path);
  expect((await s.api.post(`${s.path}/resume`)).status).toBe('active');
});

test.concurrent('of ten endpoints made at once, only those that fit the quota are made', async () => {
  const s = await scenario({ tenant: { endpoint_quota: 3 } });
  const create = () => s.api.outcome('POST', '/v1/webhook-endpoints', { tenant_id: s.tenantId, url: s.receiver.url });
  const outcomes = await Promise.all(Array.from({ length: 10 }, create));
  expect(outcomes.toSorted()).toEqual(['201', '201', ...Array(8).fill('409 endpoint_quota_exceeded')]);
});
