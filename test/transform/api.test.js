const { Svix } = require('svix');
const { attemptsWithBodies, insertAttempts } = require('../../dist/core/store/queries/deliveries/attempts');
const { eraseDeliveryDetails } = require('../../dist/core/store/queries/deliveries/erasure');
const { sql } = require('../../dist/core/store/sql');
const { useApiInProcess } = require('../accounts/api-in-process');
const { anAttempt } = require('../store/rows');
const { handlerOf } = require('./run-script');

const start = useApiInProcess();
const url = 'http://127.0.0.1:9/hook';
const SCRIPT = handlerOf('');

test.each([
  ['function handler(w) {\n  return w.;\n}', 'failed at line 2: SyntaxError'],
  ['\n\nmissing();\nfunction handler(w) {}', 'failed at line 3: ReferenceError'],
  ['function transform(w) {}', 'must define function handler'],
  ['for (;;);', 'steps'],
  ['***', 'no value yet'],
])('%j is refused when it is saved', async (transform, detail) => {
  const { api } = await start();
  const { id } = await api.post('/v1/webhook-endpoints', { url });
  for (const [method, path] of [
    ['POST', ''],
    ['PATCH', `/${id}`],
  ]) {
    expect(await api.request(method, `/v1/webhook-endpoints${path}`, { url, transform })).toMatchObject({
      status: 422,
      body: { field: 'transform', detail: expect.stringContaining(detail) },
    });
  }
});

test('a script is kept as written, masks keep what is stored, and a first script is switched on', async () => {
  const { api } = await start();
  const transform = `\uFEFF${SCRIPT.replaceAll('\n', '\r\n')}`;
  const { id } = await api.post('/v1/webhook-endpoints', { url, transform, transform_variables: { A: '1', B: '2' } });
  const change = (changes) => api.patch(`/v1/webhook-endpoints/${id}`, changes);
  expect(await change({ transform: '***', transform_enabled: false, transform_variables: { A: '***' } })).toEqual(
    expect.objectContaining({ transform, transform_enabled: false, transform_variables: { A: '1' } }),
  );
  expect(await change({ description: 'x' })).toMatchObject({ transform_enabled: false });
  expect(await change({ transform: ' \n' })).toMatchObject({ transform: null });
  expect(await change({ transform: SCRIPT })).toMatchObject({ transform_enabled: true });
});

test('a preview gives the request, a skip or the error, and keeps long numbers', async () => {
  const { api } = await start();
  const preview = (statements) =>
    api.post(
      '/v1/transformations/preview',
      `{"transform":${JSON.stringify(handlerOf(statements))},"event":{"type":"a.b","data":{"id":1234567890123456789}}}`,
    );
  expect(await preview("w.headers['X-Type'] = w.eventType")).toEqual({
    method: 'POST',
    url: 'https://example.com/webhooks',
    headers: { 'content-type': 'application/json', 'x-type': 'a.b' },
    body: '{"id":1234567890123456789}',
    cancel: false,
    error: null,
  });
  expect(await preview('w.cancel = true')).toMatchObject({ cancel: true, body: null });
  expect(await preview('w.')).toMatchObject({ error: { line: 2 }, body: null });
});

test("a tenant's key previews neither another's event or endpoint, nor personal data that it may not get", async () => {
  const { api, apiAs } = await start();
  await api.post('/v1/tenants', { id: 'acme' });
  const tenant = apiAs((await api.post('/v1/api-keys', { role: 'tenant', tenant_id: 'acme' })).key);
  const publish = async (fields) => (await api.post('/v1/events', { type: 'a', data: {}, ...fields })).id;
  const statusOf = async (fields) =>
    (await tenant.request('POST', '/v1/transformations/preview', { transform: SCRIPT, event: {}, ...fields })).status;
  expect(await statusOf({ event: await publish({ tenant_id: 'acme' }) })).toBe(200);
  expect(await statusOf({ event: await publish({ tenant_id: 'acme', contains_pii: true }) })).toBe(403);
  expect(await statusOf({ event: await publish({}) })).toBe(404);
  expect(await statusOf({ endpoint_id: (await api.post('/v1/webhook-endpoints', { url })).id })).toBe(404);
});

test.each(['sqlite', 'postgres'])(
  'on %s, a body that retries repeat is stored once, until it is erased',
  async (dialect) => {
    const { db } = (await start(dialect)).store;
    const bodies = ['a\0', 'a\0', undefined, 'a\0', 'b', 'b'];
    for (const [at, scripted_body] of bodies.entries()) {
      const attempt = anAttempt(scripted_body && { script: { method: 'PUT', sealed: 'sealed' }, scripted_body });
      await db.transaction(async (tx) =>
        insertAttempts(tx, [{ deliveryId: 'd', endpointId: 'e', claim: at + 1, attempt }]),
      );
    }
    const stored = () =>
      db.all(
        sql`select claim from attempts where scripted_body is not null or detail like '%"sealed":"%' and claim = 2`,
      );
    expect((await attemptsWithBodies(db, 'd')).map((it) => it.scripted_body)).toEqual(bodies);
    expect(await stored()).toHaveLength(3);
    await db.transaction((tx) => eraseDeliveryDetails(tx, ['d']));
    expect(await stored()).toEqual([]);
  },
);

test("Svix's SDK reads and changes a transformation, which is off until it is switched on", async () => {
  const { api, url: serverUrl } = await start();
  const svix = new Svix((await api.post('/v1/api-keys', { role: 'admin' })).key, { serverUrl });
  const app = await svix.application.create({ name: 'Acme' });
  const { id } = await svix.endpoint.create(app.id, { url });
  const get = () => svix.endpoint.transformationGet(app.id, id);
  const patch = (changes) => svix.endpoint.patchTransformation(app.id, id, changes);
  expect(await get()).toMatchObject({ code: null, enabled: false });
  await patch({ code: SCRIPT, variables: { A: '1' } });
  expect(await get()).toMatchObject({
    code: SCRIPT,
    enabled: false,
    variables: { A: '1' },
    updatedAt: expect.any(Date),
  });
  await svix.endpoint.transformationPartialUpdate(app.id, id, { enabled: true });
  expect(await api.get(`/v1/webhook-endpoints/${id}`)).toMatchObject({ transform: SCRIPT, transform_enabled: true });
  await expect(patch({ code: '\n{' })).rejects.toMatchObject({
    code: 422,
    body: { detail: [{ loc: ['body', 'code'], msg: expect.stringContaining('line 2') }] },
  });
  await patch({ code: null });
  expect(await get()).toMatchObject({ code: null, enabled: true });
});
