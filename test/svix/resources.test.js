const { savePolicyDefinition, beginCatalogChange } = require('../../dist/core/store/queries/events/catalog');
const { HOOK_URL: url, useSvixInProcess } = require('./svix-in-process');

const start = useSvixInProcess();
const SECRET = 'MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw';

describe.each(['sqlite', 'postgres'])('on %s', (dialect) => {
  test('an application is a tenant, found by its id or by a uid that can change', async () => {
    const { svix, api } = await start(dialect);
    expect(await svix.get('/app/')).toEqual({ data: [], iterator: null, done: true });
    const app = await svix.post('/app', {
      name: 'Acme',
      uid: 'acme',
      metadata: { plan: 'pro' },
      rateLimit: 5,
      unknown: 1,
    });
    expect(app).toMatchObject({ id: expect.stringMatching(/^app_/), throttleRate: 5, updatedAt: app.createdAt });
    expect(await api.get(`/v1/tenants/${app.id}`)).toMatchObject({
      name: 'Acme',
      uid: 'acme',
      metadata: { plan: 'pro' },
      default_policy: 'svix',
    });
    expect(await svix.outcome('POST', '/app', { name: 'Other', uid: 'acme' })).toBe('409 conflict');
    expect(await svix.request('POST', '/app?get_if_exists=true', { name: 'Other', uid: 'acme' })).toMatchObject({
      status: 200,
      body: app,
    });

    expect(await svix.patch('/app/acme', { uid: 'acme.eu' })).toMatchObject({
      name: 'Acme',
      metadata: { plan: 'pro' },
    });
    expect(await svix.outcome('GET', '/app/acme')).toBe('404 not_found');
    expect(Object.keys(await svix.put('/app/acme.eu', { name: 'Bare' }))).toEqual([
      'id',
      'name',
      'metadata',
      'createdAt',
      'updatedAt',
    ]);
    expect(await svix.outcome('PUT', '/app/new', { name: 'New', uid: 'new' })).toBe('201');
    expect(await svix.outcome('PATCH', `/app/${app.id}`, { uid: 'new' })).toBe('409 conflict');
    await svix.delete('/app/new');
    expect(await svix.outcome('PATCH', `/app/${app.id}`, { uid: 'new' })).toBe('200');
  });

  test('requests that race to make an application get the same one, which is never a built-in tenant', async () => {
    const { svix } = await start(dialect);
    const made = await Promise.all(
      [1, 2, 3, 4].map(() => svix.post('/app?get_if_exists=true', { name: 'A', uid: 'operator' })),
    );
    expect([...new Set(made.map(({ id }) => id))]).toEqual([expect.stringMatching(/^app_/)]);
  });

  test('iterators lead both ways in both orders, and past a deleted item', async () => {
    const { svix, api } = await start(dialect);
    const all = [];
    for (const name of 'abcd') all.push((await svix.post('/app', { name })).id);
    all.push((await api.post('/v1/tenants', { id: 'own' })).id);
    const first = await svix.get('/app?limit=2');
    expect(first).toMatchObject({ iterator: all[1], prevIterator: `-${all[0]}`, done: false });
    const second = await svix.get(`/app?limit=2&iterator=${first.iterator}`);
    expect(second.data.map(({ id }) => id)).toEqual(all.slice(2, 4));
    expect(await svix.get(`/app?limit=2&iterator=${second.prevIterator}`)).toEqual({ ...first, done: true });
    expect(await svix.ids(`/app?order=descending&limit=2&iterator=-${all[1]}`)).toEqual([all[3], all[2]]);
    const { iterator } = await svix.get('/app?order=descending&limit=1');
    await svix.delete('/app/own');
    expect(await svix.ids(`/app?order=descending&iterator=${iterator}`)).toEqual(all.slice(0, 4).toReversed());
  });

  test("an endpoint's fields are the same in both APIs", async () => {
    const { svix, api } = await start(dialect);
    await svix.post('/app', { name: 'A', uid: 'a' });
    const fields = { url, uid: 'main', channels: ['eu'], filterTypes: ['user.made'], throttleRate: 7, disabled: true };
    expect(await svix.outcome('POST', '/app/a/endpoint', fields)).toBe('422 body.filterTypes');
    await svix.post('/event-type', { name: 'user.made', description: '' });
    const made = await svix.post('/app/a/endpoint', { ...fields, secret: SECRET });
    expect(made).toMatchObject({ ...fields, eventTypes: ['user.made'], rateLimit: 7, description: '', metadata: {} });
    expect(await api.get(`/v1/webhook-endpoints/${made.id}`)).toMatchObject({
      uid: 'main',
      policy: 'svix',
      status: 'paused',
      tags: ['eu'],
      rate_limit: { count: 7, per: '1s' },
    });
    expect(await svix.get('/app/a/endpoint/main/secret')).toEqual({ key: `whsec_${SECRET}` });
    expect(await svix.outcome('POST', '/app/a/endpoint', { url, uid: 'main' })).toBe('409 conflict');

    expect(await svix.patch('/app/a/endpoint/main', { channels: null })).toMatchObject({ ...fields, channels: null });
    expect(await svix.put('/app/a/endpoint/main', { url, uid: 'main' })).toMatchObject({
      id: made.id,
      disabled: false,
      eventTypes: null,
      throttleRate: null,
    });
    const other = await svix.request('PUT', '/app/a/endpoint/other', { url, uid: 'other' });
    expect([other.status, await svix.ids('/app/a/endpoint')]).toEqual([201, [other.body.id, made.id]]);
    await svix.delete('/app/a/endpoint/main');
    expect(await svix.outcome('POST', '/app/a/endpoint', { url, uid: 'main' })).toBe('201');
  });

  test('an event type is archived, brought back and removed, and its schemas refuse no message', async () => {
    const { svix, api } = await start(dialect);
    const schemas = { 1: { type: 'object', required: ['id'], examples: [{ id: 1 }] } };
    const type = { name: 'user.made', description: 'Made', schemas };
    await svix.post('/event-type', type);
    await svix.post('/event-type', { name: 'beta', description: '', featureFlag: 'beta' });
    expect(await svix.outcome('POST', '/event-type', type)).toBe('409 event_type_exists');
    expect((await svix.get('/event-type')).data.map((it) => it.schemas)).toEqual([null, null]);
    expect(await api.get('/v1/event-types/user.made')).toMatchObject({ schemas, schema: null, example: { id: 1 } });
    expect(await svix.outcome('POST', '/app/default/msg', { eventType: 'user.made', payload: {} })).toBe('202');

    await svix.delete('/event-type/user.made');
    expect(await svix.get('/event-type/user.made')).toMatchObject({ ...type, archived: true });
    expect(await svix.ids('/event-type')).toEqual(['beta']);
    expect(await svix.ids('/event-type?include_archived=true&order=descending')).toEqual(['user.made', 'beta']);
    expect(await svix.post('/event-type', { name: 'user.made', description: 'Again' })).toMatchObject({
      archived: false,
      schemas: null,
    });
    await svix.delete('/event-type/user.made?expunge=true');
    expect(await svix.outcome('PATCH', '/event-type/user.made', {})).toBe('404 not_found');
  });
});

test('headers are replaced and patched, and only those that may be read are given back', async () => {
  const { svix, api, svixAs } = await start();
  const { id } = await svix.post('/app/default/endpoint', { url, headers: { 'X-Old': '0' } });
  const path = `/app/default/endpoint/${id}/headers`;
  await svix.put(path, { headers: { 'X-A': '1', 'X-B': '2', 'X-C': '3', Authorization: 'Bearer s' } });
  await svix.patch(path, { headers: { 'x-a': null, 'X-D': '4' }, deleteHeaders: ['X-C'] });
  expect(await svix.get(path)).toEqual({ headers: { 'X-B': '2', 'X-D': '4' }, sensitive: ['Authorization'] });
  expect(await svix.outcome('PATCH', path, { headers: { 'Svix-Id': 'x' } })).toBe('422 body.headers.Svix-Id');

  const viewer = svixAs((await api.post('/v1/api-keys', { role: 'viewer' })).key);
  expect(await viewer.get(path)).toEqual({ headers: {}, sensitive: ['X-B', 'Authorization', 'X-D'] });
  const native = await api.post('/v1/webhook-endpoints', { url, headers: { 'X-Key': 'secret' } });
  expect(await svix.get(`/app/default/endpoint/${native.id}/headers`)).toEqual({ headers: {}, sensitive: ['X-Key'] });
});

test('customers see no event type that has a feature flag, in either API', async () => {
  const { svix, svixAs, apiAs } = await start();
  await svix.post('/event-type', { name: 'beta', description: '', featureFlag: 'beta' });
  const { token } = await svix.post('/auth/app-portal-access/default', {});
  expect([await svixAs(token).ids('/event-type'), (await apiAs(token).get('/v1/event-types')).data]).toEqual([[], []]);
  expect(await svixAs(token).outcome('GET', '/event-type/beta')).toBe('404 not_found');
});

test("a stored policy named svix keeps its meaning, and Svix's API still gives Svix's wire, body and schedule", async () => {
  const { svix, api, store, svixAs } = await start();
  const { wire, envelope, retry } = await api.get('/v1/policies/svix');
  await store.db.transaction(async (tx) => [
    beginCatalogChange(tx),
    savePolicyDefinition(tx, 'svix', { timeout: '3s' }),
  ]);
  const { token } = await svix.post('/auth/app-portal-access/default', {});
  const { id } = await svixAs(token).post('/app/default/endpoint', { url });
  const { policy } = await api.get(`/v1/webhook-endpoints/${id}`);
  expect(await api.get(`/v1/policies/${policy}`)).toMatchObject({ name: 'svix-built-in', wire, envelope, retry });
  expect(await api.get('/v1/policies/svix')).toMatchObject({ wire: 'standard', timeout: '3s' });
});

test("bad input gets Svix's status and form of error", async () => {
  const { svix } = await start();
  const send = (fields) => ['POST', '/app/default/msg', { eventType: 'a', payload: {}, ...fields }];
  const cases = [
    ['422 body', 'POST', '/app', '{"name":'],
    ['422 body.name', 'POST', '/app', { name: '' }],
    ['422 body.uid', 'POST', '/app', { name: 'A', uid: 'app_1' }],
    ['422 body.uid', 'POST', '/app', { name: 'A', uid: 'a b' }],
    ['422 body.metadata.n', 'POST', '/app', { name: 'A', metadata: { n: 1 } }],
    ['422 query.limit', 'GET', '/app?limit=251'],
    ['400 generic_error', 'GET', '/app?limit=many'],
    ['422 query.iterator', 'GET', '/app?iterator=nonsense'],
    ['422 body.url', 'POST', '/app/default/endpoint', { url: 'ftp://127.0.0.1/' }],
    ['422 body.channels', 'POST', '/app/default/endpoint', { url, channels: [] }],
    ['422 body.secret', 'POST', '/app/default/endpoint', { url, secret: 'whsec_short' }],
    ['422 body.schemas.1', 'POST', '/event-type', { name: 'a', description: '', schemas: { 1: { type: 7 } } }],
    ['422 body.payload', ...send({ payload: [1] })],
    ['422 body.payload', ...send({ payload: undefined })],
    ['422 body.eventId', ...send({ eventId: 'msg_1' })],
    ['422 body.channels', ...send({ channels: [...'abcdef'] })],
    ['422 body.deliverAt', ...send({ deliverAt: '2030-01-01T00:00:00Z' })],
    ['404 not_found', 'POST', '/app/nobody/msg', { eventType: 'a', payload: {} }],
    ['422 body.application.uid', 'POST', '/app/x/msg', { eventType: 'a', payload: {}, application: { name: 'X' } }],
    ['404 not_found', 'GET', '/nothing'],
    ['200', 'GET', '/app/default?unknown=1'],
  ];
  for (const [expected, ...call] of cases) expect([call, await svix.outcome(...call)]).toEqual([call, expected]);
});

test('a call that Hookline does not offer names the feature, and the health checks need no key', async () => {
  const { api, svixAs } = await start();
  const { status, body } = await api.request('POST', '/api/v1/app/a/integration', {});
  expect([status, body]).toEqual([
    501,
    { code: 'not_implemented', detail: expect.stringContaining('does not offer integrations') },
  ]);
  expect((await api.request('POST', '/api/v1/app/a/msg/expunge-all-contents')).status).toBe(501);
  for (const path of ['/health', '/health/ping']) {
    for (const method of ['GET', 'HEAD']) expect(await svixAs(undefined).outcome(method, path)).toBe('204');
  }
});
