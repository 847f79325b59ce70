const { routes } = require('../../dist/api/svix/routes');
const { describedCalls } = require('./check-response');
const { HOOK_URL: url, useSvixInProcess } = require('./svix-in-process');

const ADMIN = ['admin'];
const TENANTS = ['admin', 'tenant'];
const APP = '/app/{app_id}';
const ENDPOINT = `${APP}/endpoint/{endpoint_id}`;
const MESSAGE = `${APP}/msg/{msg_id}`;
const TYPE = '/event-type/{event_type_name}';
const period = { since: new Date().toISOString() };

/** Who may make each call, a body with which it succeeds, and its audit entry. Calls that end something come last. */
const ACCESS = {
  'GET /app': [ADMIN],
  'POST /app': [ADMIN, { name: 'Another' }, 'tenant.created'],
  [`GET ${APP}`]: [TENANTS],
  [`PUT ${APP}`]: [ADMIN, { name: 'Put' }, 'tenant.updated'],
  [`PATCH ${APP}`]: [ADMIN, { name: 'Patched' }, 'tenant.updated'],
  'GET /event-type': [TENANTS],
  'POST /event-type': [ADMIN, { name: 'another', description: '' }, 'event_type.stored'],
  [`GET ${TYPE}`]: [TENANTS],
  [`PUT ${TYPE}`]: [ADMIN, { description: 'Put' }, 'event_type.stored'],
  [`PATCH ${TYPE}`]: [ADMIN, { description: 'Patched' }, 'event_type.stored'],
  [`DELETE ${TYPE}`]: [ADMIN, undefined, 'event_type.stored'],
  [`GET ${APP}/endpoint`]: [TENANTS],
  [`POST ${APP}/endpoint`]: [TENANTS, { url }, 'endpoint.created'],
  [`GET ${ENDPOINT}`]: [TENANTS],
  [`PUT ${ENDPOINT}`]: [TENANTS, { url, description: 'Put' }, 'endpoint.updated'],
  [`PATCH ${ENDPOINT}`]: [TENANTS, { description: 'Patched' }, 'endpoint.updated'],
  [`GET ${ENDPOINT}/secret`]: [TENANTS, undefined, 'endpoint.secret_read'],
  [`POST ${ENDPOINT}/secret/rotate`]: [TENANTS, {}, 'endpoint.secret_rotated'],
  [`PUT ${ENDPOINT}/headers`]: [TENANTS, { headers: { A: '1' } }, 'endpoint.updated'],
  [`PATCH ${ENDPOINT}/headers`]: [TENANTS, { headers: { B: '2' } }, 'endpoint.updated'],
  [`GET ${ENDPOINT}/headers`]: [TENANTS, undefined, 'endpoint.secret_read'],
  [`PATCH ${ENDPOINT}/transformation`]: [TENANTS, { code: 'function handler(w) { return w; }' }, 'endpoint.updated'],
  [`GET ${ENDPOINT}/transformation`]: [TENANTS],
  [`GET ${ENDPOINT}/stats`]: [TENANTS],
  [`GET ${ENDPOINT}/msg`]: [TENANTS],
  [`POST ${ENDPOINT}/send-example`]: [ADMIN, { eventType: 'svix.ping' }],
  [`POST ${ENDPOINT}/recover`]: [TENANTS, period, 'recovery.started'],
  [`POST ${ENDPOINT}/replay-missing`]: [TENANTS, period, 'recovery.started'],
  [`POST ${ENDPOINT}/bulk-replay`]: [TENANTS, period, 'recovery.started'],
  'GET /background-task': [TENANTS],
  'GET /background-task/{task_id}': [TENANTS],
  [`POST ${APP}/msg`]: [['admin', 'publisher'], { eventType: 'a', payload: {} }],
  [`GET ${APP}/msg`]: [TENANTS],
  [`GET ${MESSAGE}`]: [TENANTS],
  [`GET ${MESSAGE}/endpoint`]: [TENANTS],
  [`GET ${MESSAGE}/attempt`]: [TENANTS],
  [`GET ${MESSAGE}/endpoint/{endpoint_id}/attempt`]: [TENANTS],
  [`GET ${APP}/attempt/msg/{msg_id}`]: [TENANTS],
  [`GET ${APP}/attempt/endpoint/{endpoint_id}`]: [TENANTS],
  [`GET ${MESSAGE}/attempt/{attempt_id}`]: [TENANTS],
  [`POST ${MESSAGE}/endpoint/{endpoint_id}/resend`]: [TENANTS, undefined, 'delivery.replayed'],
  [`DELETE ${MESSAGE}/attempt/{attempt_id}/content`]: [ADMIN, undefined, 'delivery.response_erased'],
  [`DELETE ${MESSAGE}/content`]: [ADMIN, undefined, 'event.erased'],
  [`DELETE ${ENDPOINT}`]: [TENANTS, undefined, 'endpoint.deleted'],
  'POST /auth/app-portal-access/{app_id}': [ADMIN, {}, 'portal_link.created'],
  'POST /auth/dashboard-access/{app_id}': [ADMIN, {}, 'portal_link.created'],
  'POST /auth/app/{app_id}/expire-all': [ADMIN, {}, 'portal_link.revoked_all'],
  'POST /auth/logout': [['link']],
  [`DELETE ${APP}`]: [ADMIN, undefined, 'tenant.deleted'],
};

const start = useSvixInProcess();

/** An application that has one of everything, and every call, aimed at those things. */
async function furnished(options) {
  const service = await start('sqlite', options);
  const { svix } = service;
  const app = await svix.post('/app', { name: 'A' });
  const endpoint = await svix.post(`/app/${app.id}/endpoint`, { url });
  const message = await svix.post(`/app/${app.id}/msg`, { eventType: 'a', payload: {} });
  await service.logAttempt(message.id, 1);
  const ids = {
    app_id: app.id,
    endpoint_id: endpoint.id,
    msg_id: message.id,
    attempt_id: (await svix.ids(`/app/${app.id}/attempt/msg/${message.id}`))[0],
    task_id: (await svix.post(`/app/${app.id}/endpoint/${endpoint.id}/recover`, period)).id,
    event_type_name: (await svix.post('/event-type', { name: 'a', description: '' })).name,
  };
  const calls = Object.entries(ACCESS).map(([name, [roles, body, action]]) => {
    const [method, path] = name.replace(/\{(\w+)\}/g, (_, id) => ids[id]).split(' ');
    return { name, roles, method, path, body, action };
  });
  const keyWith = async (fields) => service.svixAs((await service.api.post('/v1/api-keys', fields)).key);
  const linkWith = async (fields) =>
    service.svixAs((await svix.post(`/auth/app-portal-access/${app.id}`, fields)).token);
  return { ...service, app, calls, keyWith, linkWith };
}

async function expectEach(calls, svix, expected) {
  expect(calls).not.toHaveLength(0);
  for (const { name, method, path, body } of calls)
    expect([name, await svix.outcome(method, path, body)]).toEqual([name, expect.stringMatching(expected)]);
}

test("every route is covered here, and every call of Svix's description has a route", () => {
  const names = routes.map(({ method, path }) => `${method} ${path}`);
  expect(names.map((name) => name.replace('/api/v1', '')).toSorted()).toEqual(Object.keys(ACCESS).toSorted());
  expect(
    describedCalls.map(({ name }) => name).filter((name) => !names.includes(name) && !name.includes('/health')),
  ).toEqual([]);
});

test('every route needs a key', async () => {
  const { calls, svixAs } = await furnished();
  await expectEach(calls, svixAs('unknown'), /^401 authentication_failed$/);
});

const as =
  (...roles) =>
  (call) =>
    roles.some((role) => call.roles.includes(role));
const reading = (role) => (call) => as(role)(call) && call.method === 'GET' && !call.path.endsWith('/secret');

test.each([
  ['a publisher key', as('publisher'), (s) => s.keyWith({ role: 'publisher' })],
  ['a tenant key', as('tenant'), (s) => s.keyWith({ role: 'tenant', tenant_id: s.app.id })],
  ['a portal link', as('tenant', 'link'), (s) => s.linkWith({})],
  ['a read-only link', reading('tenant'), (s) => s.linkWith({ readOnly: true })],
  ['a viewer', reading('admin'), (s) => s.keyWith({ role: 'viewer' })],
])('%s may make its own calls, and no other', async (_, isOpen, issue) => {
  const s = await furnished();
  const svix = await issue(s);
  await expectEach(
    s.calls.filter((call) => !isOpen(call)),
    svix,
    /^403 insufficient access$/,
  );
  await expectEach(s.calls.filter(isOpen), svix, /^20\d$/);
});

test('an admin may make every call, and each that changes something or reveals a secret leaves one audit entry', async () => {
  const { calls, svix, api } = await furnished();
  const entries = async () => (await api.get('/v1/audit?limit=250')).data;
  for (const call of calls.filter(as('admin'))) {
    const seen = new Set((await entries()).map(({ id }) => id));
    await expectEach([call], svix, /^20\d$/);
    const added = (await entries()).filter(({ id }) => !seen.has(id)).map(({ action }) => action);
    expect([call.name, added]).toEqual([call.name, call.action ? [call.action] : []]);
  }
});

test("another application's things are not found, whether the path names that application or one's own", async () => {
  const { calls, keyWith, app } = await furnished();
  const stranger = await keyWith({ role: 'tenant', tenant_id: 'default' });
  const byId = calls.filter(as('tenant')).filter(({ name }) => /\{(app|task)_id/.test(name));
  await expectEach(byId, stranger, /^404 not_found$/);
  // A PUT of an endpoint that is not found creates one.
  const inOwn = byId.filter(({ name }) => /\{(endpoint|msg)_id/.test(name) && name !== `PUT ${ENDPOINT}`);
  await expectEach(
    inOwn.map((call) => ({ ...call, path: call.path.replace(app.id, 'default') })),
    stranger,
    /^404 not_found$/,
  );
  await expectEach(
    calls.filter(as('publisher')),
    await keyWith({ role: 'publisher', tenant_id: 'default' }),
    /^404 not_found$/,
  );
  expect(await stranger.ids('/background-task')).toEqual([]);
});

test("a key's scopes hide other messages and attempts, and a link that has logged out no longer works", async () => {
  const { calls, keyWith, linkWith, app } = await furnished();
  const scoped = await keyWith({ role: 'tenant', tenant_id: app.id, scopes: ['other.*'] });
  for (const { path } of calls.filter(({ name }) => /^GET .*(\/msg|attempt\/endpoint\/.*)$/.test(name)))
    expect(await scoped.ids(path)).toEqual([]);
  await expectEach(
    calls.filter(as('tenant')).filter(({ name }) => name.includes('{msg_id}')),
    scoped,
    /^404 not_found$/,
  );
  const link = await linkWith({});
  await link.post('/auth/logout');
  expect(await link.outcome('GET', `/app/${app.id}`)).toBe('401 authentication_failed');
});

test("a tenant's limit on requests holds", async () => {
  const { linkWith, app } = await furnished({ limits: { atOnce: 100, perSecond: 1, limitPublishers: false } });
  const link = await linkWith({});
  expect(await Promise.all(Array.from({ length: 40 }, () => link.outcome('GET', `/app/${app.id}`)))).toContain(
    '429 too_many_requests',
  );
});
