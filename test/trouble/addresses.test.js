const { once } = require('node:events');
const http = require('node:http');
const { useCheckedScenarios } = require('../api/checked-scenarios');
const { RETRY_IN_AN_HOUR } = require('../api/short-policies');

const scenario = useCheckedScenarios();

/** Moves a new endpoint to the URL that `spell` makes of its own, and delivers an event there. */
async function deliverTo(spell) {
  const s = await scenario();
  const endpoint = await s.api.patch(s.path, { url: spell(s.receiver.url) });
  const delivery = await s.deliver();
  expect(delivery.status).toBe('delivered');
  return { ...s, endpoint, delivery, request: s.receiver.requests[0] };
}

test.concurrent.each([
  ['a%40b:p%23w', 'a@b:p#w'],
  ['user:p@ss:w%C3%B6rd', 'user:p@ss:wörd'],
  ['user:100%sure', 'user:100%sure'],
  [':only-password', ':only-password'],
])('the credentials %s in a URL become a Basic header, and the password is not shown', async (written, meant) => {
  const s = await deliverTo((url) => url.replace('//', `//${written}@`));
  const encoded = Buffer.from(meant).toString('base64');
  expect(s.request.headers.authorization).toBe(`Basic ${encoded}`);

  const refused = await s.api.request('PATCH', s.path, {
    url: `http://${written}@[::1]:${scenario.receivers.port}/`,
  });
  const malformed = await s.api.request('PATCH', s.path, { url: `http://${written}@127.0.0.1:port/` });
  const shown = JSON.stringify([s.endpoint, s.delivery, refused.body, malformed.body, scenario.service.output]);
  const passwords = [written, meant].map((pair) => pair.slice(pair.indexOf(':') + 1));
  expect([...passwords, encoded].filter((text) => shown.includes(text))).toEqual([]);
});

test.concurrent.each(['/h?s=%2Fa%2Bb%3D&k=1&k=2&e', "/a%2Fb//c/?q='x'+y&list[]=%e9&bad=%zz", '/;v=1?'])(
  'the receiver sees exactly %s',
  async (rest) => {
    const { request, receiver } = await deliverTo((url) => url + rest);
    expect(request.url).toBe(new URL(receiver.url).pathname + rest);
  },
);

test.concurrent.each([
  ['outer spaces', (url) => `  ${url}\u00a0`],
  ['a final line break', (url) => `${url}\r\n`],
  ['invisible characters around it', (url) => `\u200e${url}\u200b`],
  ['a capital scheme', (url) => url.replace('http', 'HTTP')],
  ['a fragment', (url) => `${url}#top`],
])('a URL with %s works', async (_, spell) => {
  const { endpoint, receiver } = await deliverTo(spell);
  expect(endpoint.url).toBe(receiver.url);
});

test.concurrent('a URL with no path is called at /', async () => {
  const s = await scenario();
  const server = http.createServer((request, response) => response.end(request.url));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await s.api.patch(s.path, { url: `http://127.0.0.1:${server.address().port}` });
  const { attempts } = await s.deliver().finally(() => server.close().closeAllConnections());
  expect(attempts).toMatchObject([{ response_body: '/' }]);
});

test.concurrent.each([
  ['hooks.example', 'hooks.example'],
  ['my_shop.example', 'my_shop.example'],
  ['Bücher.example', 'xn--bcher-kva.example'],
  ['dotted.example.', 'dotted.example.'],
  ['fd-shop.example', 'fd-shop.example'],
  ['10.shop.example', '10.shop.example'],
])('the host %s is called at the address that was checked', async (written, ascii) => {
  scenario.names.set(ascii, '127.0.0.1');
  const { request, delivery } = await deliverTo((url) => url.replace('127.0.0.1', written));
  expect(request.headers.host).toBe(`${ascii}:${scenario.receivers.port}`);
  expect(delivery.attempts[0].remote_ip).toBe('127.0.0.1');
});

async function named(options) {
  const s = await scenario(options);
  const host = `${s.tenantId}.example`;
  scenario.names.set(host, '127.0.0.1');
  await s.api.patch(s.path, { url: s.receiver.url.replace('127.0.0.1', host) });
  return { ...s, host, resolveTo: (...addresses) => scenario.names.set(host, ...addresses) };
}

test.concurrent(
  'a name with one allowed and one forbidden address is refused, when given and when called',
  async () => {
    const s = await named();
    await s.deliver();
    s.resolveTo('127.0.0.1', '::1');
    expect(await s.deliver()).toMatchObject({ status: 'failed', error_class: 'ssrf_rejected' });
    const url = s.receiver.url.replace('127.0.0.1', s.host);
    expect(await s.api.outcome('POST', '/v1/webhook-endpoints', { url })).toBe('422 url_not_allowed url');
    expect(s.receiver.requests).toHaveLength(1);
  },
);

test.concurrent('a name that fails once and then resolves is retried and delivered', async () => {
  const s = await named({ policy: RETRY_IN_AN_HOUR });
  s.resolveTo();
  const { id } = await s.failOnce();
  s.resolveTo('127.0.0.1');
  await s.api.post(`/v1/deliveries/${id}/retry`);
  expect(await s.ended(id)).toMatchObject({ status: 'delivered', attempts: [{ error_class: 'dns' }, { number: 2 }] });
});
