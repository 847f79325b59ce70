const { routes } = require('../../../dist/api/v1/routes');
const { useCheckedScenarios } = require('../checked-scenarios');
const { RETRY_IN_AN_HOUR } = require('../short-policies');

const ADMIN = ['admin'];
const NO_KEY = [];
const PUBLISHERS = ['admin', 'publisher'];
const TENANTS = ['admin', 'tenant'];
const ENDPOINT = '/v1/webhook-endpoints/{id}';
const event = { type: 'invoice.paid', data: {} };

/**
 * Who may make each call, written down apart from the route table, and a body with which it succeeds.
 * The calls are made in this order, so those that end something come last.
 */
const ACCESS = {
  'GET /v1/me': [TENANTS],
  'GET /v1/stats': [TENANTS],
  'GET /metrics': [['admin', 'monitor']],
  'GET /v1/audit': [TENANTS],
  'PUT /v1/branding': [ADMIN, (s) => ({ name: s.tenantId })],
  'GET /v1/branding': [TENANTS],
  'DELETE /v1/session': [NO_KEY],
  'GET /v1/policies': [TENANTS],
  'PUT /v1/policies/{name}': [ADMIN, { ...RETRY_IN_AN_HOUR, timeout: '14s' }],
  'GET /v1/policies/{name}': [TENANTS],
  'DELETE /v1/policies/{name}': [ADMIN],
  'PUT /v1/event-types/{name}': [ADMIN],
  'GET /v1/event-types': [TENANTS],
  'GET /v1/event-types/{name}': [TENANTS],
  'DELETE /v1/event-types/{name}': [ADMIN],
  'POST /v1/configuration/preview': [ADMIN, { resources: [] }],
  'POST /v1/transformations/preview': [TENANTS, { transform: 'const handler = (w) => w', event: {} }],
  'GET /v1/transformations/ready-made': [TENANTS],
  'POST /v1/events': [PUBLISHERS, event],
  'POST /v1/events/batch': [PUBLISHERS, { events: [event] }],
  'GET /v1/events': [TENANTS],
  'GET /v1/events/{id}': [TENANTS],
  'GET /v1/events/{id}/content': [TENANTS],
  'GET /v1/deliveries': [TENANTS],
  'GET /v1/deliveries/{id}': [TENANTS],
  'POST /v1/deliveries/{id}/retry': [TENANTS],
  'POST /v1/deliveries/{id}/cancel': [TENANTS],
  'GET /v1/alerts': [TENANTS],
  'POST /v1/alerts/{id}/acknowledge': [TENANTS],
  'POST /v1/webhook-endpoints': [TENANTS, (s) => ({ url: s.receiver.url, event_types: ['none'] })],
  'GET /v1/webhook-endpoints': [TENANTS],
  [`GET ${ENDPOINT}`]: [TENANTS],
  [`PATCH ${ENDPOINT}`]: [TENANTS, { description: 'Changed' }],
  [`GET ${ENDPOINT}/secret`]: [TENANTS],
  [`GET ${ENDPOINT}/credentials`]: [ADMIN],
  [`POST ${ENDPOINT}/secret/rotate`]: [TENANTS],
  [`POST ${ENDPOINT}/test`]: [TENANTS],
  [`POST ${ENDPOINT}/poll`]: [TENANTS],
  [`POST ${ENDPOINT}/poll-token/rotate`]: [TENANTS],
  [`GET ${ENDPOINT}/deliveries`]: [TENANTS],
  [`POST ${ENDPOINT}/deliveries/{eventId}/replay`]: [TENANTS],
  [`POST ${ENDPOINT}/recoveries`]: [TENANTS, { since: '2020-01-01' }],
  [`GET ${ENDPOINT}/recoveries`]: [TENANTS],
  'POST /v1/recoveries': [TENANTS, { since: '2999-01-01' }],
  'GET /v1/recoveries': [TENANTS],
  'GET /v1/recoveries/{id}': [TENANTS],
  'DELETE /v1/recoveries/{id}': [TENANTS],
  [`POST ${ENDPOINT}/pause`]: [TENANTS],
  [`POST ${ENDPOINT}/disable`]: [TENANTS],
  [`POST ${ENDPOINT}/resume`]: [TENANTS],
  'DELETE /v1/events/{id}/content': [TENANTS],
  [`DELETE ${ENDPOINT}`]: [TENANTS],
  'POST /v1/api-keys': [ADMIN, { role: 'publisher' }],
  'GET /v1/api-keys': [ADMIN],
  'PATCH /v1/api-keys/{id}': [ADMIN, { name: 'Changed' }],
  'POST /v1/api-keys/{id}/rotate': [ADMIN],
  'DELETE /v1/api-keys/{id}': [ADMIN],
  'POST /v1/tenants': [ADMIN],
  'GET /v1/tenants': [ADMIN],
  'GET /v1/tenants/{id}': [ADMIN],
  'PATCH /v1/tenants/{id}': [ADMIN, { name: 'Changed' }],
  'POST /v1/tenants/{id}/portal-links': [ADMIN],
  'DELETE /v1/tenants/{id}/portal-links': [ADMIN],
  'DELETE /v1/tenants/{id}': [ADMIN],
};

const REVEALS_SECRETS = /\/(secret|credentials)$/;
const SHARED_BY_ALL_TENANTS = /^\/v1\/(me|branding|policies|event-types|transformations\/ready-made)/;

const scenario = useCheckedScenarios();

/** A tenant that has one of everything, and every call, aimed at those things. */
async function furnishedTenant() {
  const s = await scenario({ policy: RETRY_IN_AN_HOUR, answers: [500], ownerKey: {} });
  await s.owner.post(`${s.path}/disable`);
  await s.owner.post(`${s.path}/resume`);
  const delivery = await s.failOnce();
  const ids = {
    tenants: s.tenantId,
    policies: s.tenantId,
    'event-types': s.tenantId,
    'api-keys': s.key.id,
    'webhook-endpoints': s.endpoint.id,
    events: delivery.event_id,
    deliveries: delivery.id,
    recoveries: (await s.owner.post(`${s.path}/recoveries`, { since: '2020-01-01' })).id,
    alerts: (await s.owner.ids('/v1/alerts'))[0],
  };
  const { name: unusedPolicy } = await s.api.put(`/v1/policies/${s.tenantId}-unused`, {});
  const polling = await s.owner.post('/v1/webhook-endpoints', { destination: { type: 'poll' }, event_types: ['none'] });
  const calls = Object.entries(ACCESS).map(([name, [roles, body]]) => {
    const [method, template] = name.split(' ');
    const id = name === 'DELETE /v1/policies/{name}' ? unusedPolicy : ids[template.split('/')[2]];
    const path = template.replace('{eventId}', ids.events).replace(/\{\w+\}/, name.includes('/poll') ? polling.id : id);
    return { name, roles, method, path, body: typeof body === 'function' ? body(s) : body };
  });
  return { ...s, ids, calls };
}

async function expectEach(calls, api, expected) {
  expect(calls).not.toHaveLength(0);
  for (const { name, method, path, body } of calls) {
    expect([name, await api.outcome(method, path, body)]).toEqual([name, expect.stringMatching(expected)]);
  }
}

const openTo = (role) => (call) => call.roles.includes(role);

test('every route of the table is covered here', () => {
  expect(routes.map(({ method, path }) => `${method} ${path}`).toSorted()).toEqual(Object.keys(ACCESS).toSorted());
});

test.concurrent('every route needs a key', async () => {
  await expectEach((await furnishedTenant()).calls, scenario.service.apiAs(undefined), /^401 unauthorized$/);
});

test.concurrent('an admin may make every call, with endpoint paths spelt webhook_endpoints too', async () => {
  const { calls, api } = await furnishedTenant();
  const respelt = calls.filter(openTo('admin')).map((call) => ({
    ...call,
    path: call.path.replace('webhook-endpoints', 'webhook_endpoints'),
  }));
  await expectEach(respelt, api, /^20\d$/);
});

test.concurrent.each([
  ['a publisher key', 'publisher', (s) => s.addKey({ role: 'publisher' }), null],
  ['a tenant key', 'tenant', (s) => s.addKey(), null],
  ['a monitor key', 'monitor', (s) => s.addKey({ role: 'monitor', tenant_id: null }), null],
  ['a portal link', 'tenant', (s) => s.addPortal(), 'DELETE /v1/events/{id}/content'],
])('%s may make the calls of its role, and no other', async (_, role, issue, closed) => {
  const s = await furnishedTenant();
  await s.api.put(`/v1/event-types/${s.tenantId}`, {});
  const { api } = await issue(s);
  const isOpen = (call) => openTo(role)(call) && call.name !== closed;
  await expectEach(
    s.calls.filter((call) => !isOpen(call)),
    api,
    /^403 forbidden$/,
  );
  await expectEach(s.calls.filter(isOpen), api, /^20\d$/);
});

test.concurrent.each([
  ['a read-only link', 'tenant', (s) => s.addPortal({ read_only: true })],
  ['a viewer', 'admin', (s) => s.addKey({ role: 'viewer', tenant_id: null })],
])('%s may read all that a %s may but the secret, and change nothing', async (_, role, issue) => {
  const s = await furnishedTenant();
  await s.api.put(`/v1/event-types/${s.tenantId}`, {});
  const { api } = await issue(s);
  const isRead = (call) => openTo(role)(call) && call.method === 'GET' && !REVEALS_SECRETS.test(call.path);
  await expectEach(
    s.calls.filter((call) => !isRead(call)),
    api,
    /^403 forbidden$/,
  );
  await expectEach(s.calls.filter(isRead), api, /^200$/);
});

test.concurrent('every call that changes something or reveals a secret leaves one audit entry', async () => {
  const s = await furnishedTenant();
  const admin = await s.addKey({ role: 'admin', tenant_id: null });
  // Events are the record of publishing and attempts that of polling, and a test send and a preview store nothing.
  const unaudited = [
    'POST /v1/events',
    'POST /v1/events/batch',
    `POST ${ENDPOINT}/test`,
    `POST ${ENDPOINT}/poll`,
    'POST /v1/configuration/preview',
  ];
  const seen = new Set();
  for (const { name, method, path, body } of s.calls.filter(openTo('admin'))) {
    const { action } = routes.find((route) => `${route.method} ${route.path}` === name);
    const isAudited = (method !== 'GET' || REVEALS_SECRETS.test(path)) && !unaudited.includes(name);
    const result = await admin.api[method.toLowerCase()](path, body);
    // A recovery may have ended by itself, which leaves nothing to cancel. test/accounts cancels a running one.
    const cameTooLate = action === 'recovery.cancelled' && result.status === 'completed';
    const { data } = await s.api.get('/v1/audit?limit=250');
    const added = data.filter(({ id, actor }) => actor.id === admin.id && !seen.has(id));
    for (const { id } of added) seen.add(id);
    expect([name, added.map((entry) => entry.action)]).toEqual([name, isAudited && !cameTooLate ? [action] : []]);
  }
});

test.concurrent("another tenant's things are 404 on every route, and in no list", async () => {
  const [s, stranger] = await Promise.all([furnishedTenant(), scenario({ ownerKey: {} })]);
  const calls = s.calls.filter(openTo('tenant')).filter(({ path }) => !SHARED_BY_ALL_TENANTS.test(path));
  const byId = calls.filter(({ name }) => name.includes('{'));
  const naming = (id, some) => some.map((call) => ({ ...call, path: `${call.path}?tenant_id=${id}` }));
  const state = () =>
    Promise.all([s.path, `${s.path}/secret`, `${s.path}/deliveries`, '/v1/events'].map((path) => s.owner.get(path)));
  const before = await state();

  await expectEach(byId, stranger.owner, /^404 not_found$/);
  await expectEach(naming(s.tenantId, calls), stranger.owner, /^404 not_found/);
  await expectEach(naming(stranger.tenantId, byId), s.api, /^404 not_found$/);
  const foreignBody = { url: s.receiver.url, tenant_id: s.tenantId };
  expect(await stranger.owner.outcome('POST', '/v1/webhook-endpoints', foreignBody)).toMatch(/^404 not_found/);
  const ownEndpoint = `${stranger.path}/deliveries/${s.ids.events}/replay`;
  expect(await stranger.owner.outcome('POST', ownEndpoint)).toBe('404 not_found');
  expect(await stranger.owner.outcome('GET', `/v1/stats?endpoint_id=${s.endpoint.id}`)).toBe('404 not_found');

  const lists = [
    ...calls.filter((call) => call.method === 'GET' && !byId.includes(call)).map(({ path }) => path),
    `/v1/deliveries?endpoint_id=${s.endpoint.id}`,
    `/v1/deliveries?event_id=${s.ids.events}`,
    `/v1/alerts?endpoint_id=${s.endpoint.id}`,
    `/v1/webhook-endpoints?q=${s.endpoint.id}`,
  ];
  for (const path of lists) expect(JSON.stringify(await stranger.owner.get(path))).not.toContain(s.tenantId);
  expect(await state()).toEqual(before);
});

test.concurrent('every route refuses an unknown field and an unknown parameter', async () => {
  const { calls, api } = await furnishedTenant();
  const withField = calls
    .filter(({ method }) => method !== 'GET')
    .map((call) => ({ ...call, body: { ...call.body, typo: 1 } }));
  const withParameter = calls.map((call) => ({ ...call, path: `${call.path}?typo=1` }));
  await expectEach([...withField, ...withParameter], api, /^422 invalid_request typo$/);
});
