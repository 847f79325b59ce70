const { Hookline, HooklineError, rawJson } = require('../../dist/client');
const { shareService } = require('../cli/shared-service');

const newTenant = shareService();

async function clientFor(options) {
  const t = await newTenant();
  return { ...t, hookline: new Hookline({ url: t.service.url, apiKey: t.service.adminKey, ...options }) };
}

test.concurrent('exact JSON text is published, delivered and read back unchanged', async () => {
  const { hookline, tenant, addEndpoint } = await clientFor();
  const { receiver } = await addEndpoint('once');
  const text = '{"b":1, "2":1.0,"n":9007199254740993}';
  const traceparent = `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`;
  const event = { tenant_id: tenant, type: 'a.b', data: rawJson(text) };
  const { id } = await hookline.events.publish(event, { headers: { traceparent } });
  const [{ body, headers }] = await receiver.received(1);
  expect(body).toContain(`"data":${text}}`);
  expect(headers.traceparent).toContain('a'.repeat(32));
  expect(await hookline.events.content(id, { tenant_id: tenant })).toBe(text);
});

test.concurrent('a publish and a batch whose answers are lost make each event once', async () => {
  let calls = 0;
  async function losingEveryOther(request) {
    const response = await fetch(request);
    if (request.method === 'GET' || calls++ % 2 === 1) return response;
    await response.text();
    throw new TypeError('fetch failed', { cause: new Error('other side closed') });
  }
  const { hookline, tenant } = await clientFor({ fetch: losingEveryOther });
  const event = { tenant_id: tenant, type: 'a.b', data: 1 };
  const published = [await hookline.events.publish(event), ...(await hookline.events.publishBatch([event, event]))];
  const stored = await hookline.events.list({ tenant_id: tenant, since: '2020-01-01', limit: 2 }).toArray();
  expect(calls).toBe(4);
  expect(stored.map(({ id }) => id)).toEqual(published.map(({ id }) => id));
});

test.concurrent('a refusal has its code, its field and the id of the request', async () => {
  const { hookline } = await clientFor();
  const error = await hookline.events.publishBatch([{ type: 'a.b', data: 1 }, { data: 1 }]).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(HooklineError);
  expect(error).toMatchObject({
    code: 'invalid_request',
    status: 422,
    field: 'events[1].type',
    requestId: expect.any(String),
    isTemporary: false,
  });
});

test.concurrent('calls with no body, no answer or a name in the path work', async () => {
  const { hookline, service, tenant } = await clientFor();
  const { id, key } = await hookline.apiKeys.create({ role: 'tenant', tenant_id: tenant });
  const own = new Hookline({ url: `${service.url}/v1/`, apiKey: `${key}\n` });
  expect(await own.me()).toMatchObject({ tenant_id: tenant });
  expect(await hookline.policies.get('omi')).toMatchObject({ wire: 'omi' });
  expect(await hookline.apiKeys.rotate(id)).toMatchObject({ id });
  expect(await hookline.apiKeys.revoke(id)).toBeUndefined();
  await expect(own.me()).rejects.toMatchObject({ code: 'unauthorized' });
});

test('the client has a function for each route of the API, and for no other', async () => {
  const { routes } = require('../../dist/api/v1/routes');
  const called = new Set();
  async function record({ method, url }) {
    called.add(`${method} ${new URL(url).pathname}`);
    return Response.json({ data: [], next_cursor: null });
  }
  const hookline = new Hookline({ url: 'https://hooks.example', apiKey: 'key', fetch: record });
  for (const call of Object.values(hookline).flatMap((it) => (typeof it === 'function' ? it : Object.values(it)))) {
    const result = call('X', 'X');
    await (result.page?.() ?? result);
  }
  const described = routes.filter(({ path }) => path.startsWith('/v1/'));
  const expected = described.map(({ method, path }) => `${method.toUpperCase()} ${path.replace(/\{\w+\}/g, 'X')}`);
  expect([...called].toSorted()).toEqual(expected.toSorted());
});
