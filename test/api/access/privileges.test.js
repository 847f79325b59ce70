const { useCheckedScenarios } = require('../checked-scenarios');
const { ONE_ATTEMPT } = require('../short-policies');

const scenario = useCheckedScenarios();

test.concurrent.each([
  ['policy', 'omi'],
  ['pii_enabled', true],
  ['max_in_flight', 65],
])('only an admin sets %s to %s', async (field, value) => {
  const s = await scenario({ ownerKey: {} });
  const change = { [field]: value };
  for (const api of [s.owner, (await s.addPortal()).api]) {
    const created = await api.outcome('POST', '/v1/webhook-endpoints', { url: s.receiver.url, ...change });
    expect([created, await api.outcome('PATCH', s.path, change)]).toEqual(Array(2).fill(`403 forbidden ${field}`));
  }
  expect(await s.api.patch(s.path, change)).toMatchObject(change);
  expect(await s.owner.patch(s.path, { description: 'Renamed', ...change })).toMatchObject(change);
});

test.concurrent('a tenant may lower its limits and give up personal data', async () => {
  const s = await scenario({ endpoint: { pii_enabled: true } });
  const lower = { max_in_flight: 2, rate_limit: { count: 5, per: '1s' }, pii_enabled: false };
  expect(await (await s.addKey()).api.patch(s.path, lower)).toMatchObject(lower);
});

test.concurrent('a tenant that changes the URL loses pii_enabled, and an admin does not', async () => {
  const s = await scenario({ endpoint: { pii_enabled: true } });
  const { api } = await s.addKey();
  expect((await s.api.patch(s.path, { url: `${s.receiver.url}/a` })).pii_enabled).toBe(true);
  expect((await api.patch(s.path, { url: `${s.receiver.url}/a` })).pii_enabled).toBe(true);
  expect((await api.patch(s.path, { url: `${s.receiver.url}/b`, pii_enabled: true })).pii_enabled).toBe(false);
});

test.concurrent('only an admin lifts a disabling that an admin made, by whatever way', async () => {
  const s = await scenario({ ownerKey: {} });
  await s.owner.post(`${s.path}/disable`);
  expect((await s.owner.post(`${s.path}/resume`)).status).toBe('active');

  await s.owner.post(`${s.path}/disable`);
  await s.api.post(`${s.path}/disable`);
  await s.owner.request('POST', `${s.path}/disable`);
  await s.owner.request('POST', `${s.path}/pause`);
  expect(await s.owner.outcome('POST', `${s.path}/resume`)).toMatch(/^403 forbidden/);
  expect(await s.owner.outcome('PATCH', s.path, { status: 'active' })).toMatch(/^403 forbidden/);
  expect(await s.api.get(s.path)).toMatchObject({ status: 'disabled', disabled_reason: 'manual', locked: true });
  expect(await s.api.post(`${s.path}/resume`)).toMatchObject({ status: 'active', locked: false });
});

test.concurrent("an endpoint gets only its owner's scopes, and a revoked owner's delivery is kept", async () => {
  const s = await scenario({ ownerKey: { scopes: ['invoice.*'] } });
  expect(s.endpoint.owner_key_id).toBe(s.key.id);
  expect((await s.publish({ type: 'user.created' })).deliveries).toEqual([]);
  await s.api.delete(`/v1/api-keys/${s.key.id}`);
  const failed = await s.deliver();
  expect(failed).toMatchObject({ status: 'failed', error_class: 'api_key_inactive' });

  await s.api.patch(s.path, { owner_key_id: (await s.addKey()).id });
  const replay = await s.api.post(`${s.path}/deliveries/${failed.event_id}/replay`);
  expect((await s.ended(replay.id)).status).toBe('delivered');
});

test.concurrent("an endpoint moves only to a key of its tenant, and never past the caller's scopes", async () => {
  const [s, other] = await Promise.all([scenario({ ownerKey: { scopes: ['invoice.*'] } }), scenario()]);
  const move = (api, key) => api.outcome('PATCH', s.path, { owner_key_id: key?.id ?? null });
  expect(await move(s.api, await other.addKey())).toBe('422 invalid_request owner_key_id');
  expect(await move(s.api, await s.addKey({ role: 'publisher' }))).toBe('422 invalid_request owner_key_id');
  expect(await move(s.owner, await s.addKey())).toBe('403 forbidden owner_key_id');
  expect(await move(s.owner, null)).toBe('403 forbidden owner_key_id');
  expect(await move(s.owner, await s.addKey({ scopes: ['invoice.paid'] }))).toBe('200');
});

test.concurrent(
  'a narrow key cannot draw wider events to itself through an endpoint that it does not own',
  async () => {
    const s = await scenario({ endpoint: { event_types: ['invoice.*'] } });
    const wide = await s.addEndpoint();
    const { api } = await s.addKey({ scopes: ['invoice.*'] });
    expect(await api.outcome('PATCH', wide.path, { url: s.receiver.url })).toMatch(/^403 forbidden/);
    expect(await api.outcome('PATCH', wide.path, { filter: { salary: { $gt: 1 } } })).toBe('403 forbidden filter');
    expect(await api.outcome('PATCH', s.path, { event_types: null })).toMatch(/^403 forbidden/);
    expect((await s.publish({ type: 'user.created' })).deliveries).toMatchObject([{ endpoint_id: wide.endpoint.id }]);
  },
);

test.concurrent('nor by narrowing an endpoint, moving it, and replaying what it once received', async () => {
  const s = await scenario({ policy: ONE_ATTEMPT, answers: [500] });
  const { event_id } = await s.deliver({ type: 'user.created' });
  await s.api.patch(s.path, { event_types: ['invoice.*'] });
  const { api } = await s.addKey({ scopes: ['invoice.*'] });
  expect(await api.outcome('POST', `${s.path}/deliveries/${event_id}/replay`)).toBe('404 not_found');
  expect((await api.post(`${s.path}/recoveries`, { since: '2020-01-01' })).total).toBe(0);
});

test.concurrent('a tenant key reads no event or delivery outside its scopes', async () => {
  const s = await scenario({ policy: ONE_ATTEMPT });
  const [inside, outside] = [await s.deliver(), await s.deliver({ type: 'user.created' })];
  const { api } = await s.addKey({ scopes: ['invoice.*'] });
  expect(await api.ids('/v1/events')).toEqual([inside.event_id]);
  expect(await api.ids('/v1/events?type=user.created&since=2020-01-01')).toEqual([]);
  expect(await api.ids('/v1/deliveries')).toEqual([inside.id]);
  expect(await api.ids(`${s.path}/deliveries?event_id=${outside.event_id}`)).toEqual([]);
  for (const [method, path] of [
    ['GET', `/v1/events/${outside.event_id}`],
    ['GET', `/v1/events/${outside.event_id}/content`],
    ['GET', `/v1/deliveries/${outside.id}`],
    ['POST', `/v1/deliveries/${outside.id}/cancel`],
    ['POST', `/v1/deliveries/${outside.id}/retry`],
  ]) {
    expect(`${path} ${await api.outcome(method, path)}`).toBe(`${path} 404 not_found`);
  }
});

test.concurrent('a tenant reads personal data only while one of its endpoints may receive it', async () => {
  const echo = ({ body }) => ({ status: 200, headers: { 'x-echo': body }, body });
  const s = await scenario({ policy: ONE_ATTEMPT, answers: [echo], endpoint: { pii_enabled: true } });
  const { id, event_id } = await s.deliver({
    contains_pii: true,
    ordering_key: 'X1234567',
    data: { passport: 'X1234567' },
  });
  const { api } = await s.addKey();
  const paths = ['/v1/events', `/v1/events/${event_id}`, `/v1/events/${event_id}/content`, `/v1/deliveries/${id}`];
  const shown = (client) =>
    Promise.all(paths.map(async (path) => (await client.request('GET', path)).text.includes('X1234567')));
  expect(await shown(api)).toEqual([true, true, true, true]);

  await s.api.patch(s.path, { pii_enabled: false });
  await s.addEndpoint({ endpoint: { pii_enabled: true, event_types: ['user.*'] } });
  expect(await shown(api)).toEqual([false, false, false, false]);
  expect((await api.get(`/v1/events/${event_id}`)).content).toBe('withheld');
  expect((await s.api.get(`/v1/events/${event_id}`)).data).toEqual({ passport: 'X1234567' });
});

test.concurrent('a key is told when it subscribes to types that it could never receive', async () => {
  const s = await scenario({ ownerKey: { scopes: ['invoice.*'] } });
  for (const event_types of [['user.created'], ['user.*']]) {
    const created = await s.owner.outcome('POST', '/v1/webhook-endpoints', { url: s.receiver.url, event_types });
    const patched = await s.owner.outcome('PATCH', s.path, { event_types });
    expect([created, patched]).toEqual(Array(2).fill('403 forbidden event_types'));
  }
});
