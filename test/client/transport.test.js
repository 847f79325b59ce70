// What the client does when the way to Hookline fails, against a server that is told how to answer.
const { once } = require('node:events');
const http = require('node:http');
const fc = require('fast-check');
const { Hookline, HooklineError, rawJson } = require('../../dist/client');
const { stringifyJson } = require('../../dist/client/raw-json');
const { freePort } = require('../support/free-port');
const { startReceivers } = require('../support/receiver');

const EVENT = { type: 'a', data: {} };
const json = (body) => ({ status: 200, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });
const dropped = (_, response) => void response.destroy();
let servers;

beforeAll(async () => (servers = await startReceivers()));
afterAll(() => servers.close());

function clientOf(answers, options) {
  const server = servers.add(...answers);
  return { server, hookline: new Hookline({ url: server.url, apiKey: 'key', ...options }) };
}

test.concurrent(
  'a publish is retried with one idempotency key and one body, and the next has another key',
  async () => {
    const { server, hookline } = clientOf([dropped, 503, json({ id: 'evt' })]);
    expect(await hookline.events.publish(EVENT)).toEqual({ id: 'evt' });
    await hookline.events.publish(EVENT);
    const [first, second, third, next] = server.requests.map(({ headers, body }) => [headers['idempotency-key'], body]);
    expect([second, third]).toEqual([first, first]);
    expect(next[0]).not.toBe(first[0]);
  },
);

test.concurrent('a publish that never gets through gives the key to try again with', async () => {
  const { server, hookline } = clientOf([dropped], { maxRetries: 1 });
  const error = await hookline.events.publish(EVENT).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(HooklineError);
  expect(error).toMatchObject({ code: 'connection_failed', isTemporary: true });
  expect(server.requests.map(({ headers }) => headers['idempotency-key'])).toEqual(Array(2).fill(error.idempotencyKey));
});

test.concurrent.each([[dropped], [503]])('a replay that may have been done is not repeated (%p)', async (answer) => {
  const { server, hookline } = clientOf([answer]);
  await expect(hookline.endpoints.replay('ep', 'evt')).rejects.toMatchObject({ isTemporary: true });
  expect(server.requests).toHaveLength(1);
});

test.concurrent('any call is retried while nothing listens', async () => {
  const port = await freePort();
  const server = http.createServer((_, response) =>
    response.setHeader('content-type', 'application/json').end('{"id":"ep"}'),
  );
  const listenAfterRefusal = (request) =>
    fetch(request).catch(async (error) => {
      await once(server.listen(port, '127.0.0.1'), 'listening');
      throw error;
    });
  const hookline = new Hookline({ url: `http://127.0.0.1:${port}`, apiKey: 'key', fetch: listenAfterRefusal });
  expect(await hookline.endpoints.create({ url: 'https://example.com' })).toEqual({ id: 'ep' });
  server.close().closeAllConnections();
});

test.concurrent('Retry-After is waited out', async () => {
  const { server, hookline } = clientOf([{ status: 429, headers: { 'retry-after': '1' } }, json({})]);
  await hookline.me();
  expect(server.requests[1].at - server.requests[0].at).toBeGreaterThan(900);
});

test.concurrent.each([
  ['a redirect', { status: 301, headers: { location: '/elsewhere' } }],
  ["another server's page", { status: 200, headers: { 'content-type': 'text/html' }, body: '<p>Hello' }],
  ['an empty success', 204],
])('%s does not pass for a publish', async (_, answer) => {
  const { server, hookline } = clientOf([answer]);
  await expect(hookline.events.publish(EVENT)).rejects.toMatchObject({ code: 'unexpected_answer', isTemporary: false });
  expect(server.requests).toHaveLength(1);
});

test.concurrent('an answer that never ends is a timeout', async () => {
  const { hookline } = clientOf([(_, response) => void response.writeHead(200).write('{')], {
    timeoutMs: 200,
    maxRetries: 0,
  });
  await expect(hookline.me()).rejects.toMatchObject({ code: 'timeout' });
});

test.concurrent("the caller's signal ends a call and its retries", async () => {
  const { server, hookline } = clientOf(['hang']);
  const controller = new AbortController();
  const publishing = hookline.events.publish(EVENT, { signal: controller.signal });
  await server.received(1);
  controller.abort(new Error('Enough'));
  await expect(publishing).rejects.toThrow('Enough');
  expect(server.requests).toHaveLength(1);
});

test.concurrent('a page is fetched only when it is reached, with the same filters', async () => {
  const { server, hookline } = clientOf([
    json({ data: [1, 2], next_cursor: 'a+b' }),
    json({ data: [3], next_cursor: 'c' }),
  ]);
  expect(await hookline.deliveries.list({ status: 'dead' }).toArray(3)).toEqual([1, 2, 3]);
  expect(server.requests.map(({ url }) => url.split('?')[1])).toEqual(['status=dead', 'status=dead&cursor=a%2Bb']);
});

test.concurrent('an id cannot lead to another route', async () => {
  const { server, hookline } = clientOf([json({})]);
  for (const id of ['', '..', undefined]) await expect(hookline.tenants.delete(id)).rejects.toThrow('cannot be the id');
  await hookline.tenants.get('a/b?c');
  expect(server.requests.map(({ url }) => url.split('/v1')[1])).toEqual(['/tenants/a%2Fb%3Fc']);
});

test('a missing key or a URL with no scheme is refused at once', () => {
  expect(() => new Hookline({ url: 'https://hooks.example', apiKey: undefined })).toThrow('apiKey is missing');
  expect(() => new Hookline({ url: 'localhost:1', apiKey: 'key' })).toThrow('url must be an http or https URL');
});

test('raw JSON is written as it is, and must be one whole value', () => {
  const text = fc.oneof(fc.json(), fc.constantFrom('"$& $1"', '9007199254740993', '{ "b": 1.0,\r\n"2": 1e400 }'));
  const property = fc.property(text, text, (a, b) => {
    const body = stringifyJson({ events: [{ data: rawJson(a) }, { data: rawJson(b) }] });
    expect(body).toBe(`{"events":[{"data":${a}},{"data":${b}}]}`);
  });
  fc.assert(property, { seed: 8070 });
  expect(() => rawJson('1,"tenant_id":"other"')).toThrow('JSON');
});
