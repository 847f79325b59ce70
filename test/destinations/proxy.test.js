const { checkProxy } = require('../../dist/cli/doctor/proxy-check');
const { createAuthority } = require('../support/certificates');
const { freePort } = require('../support/free-port');
const { startProxy } = require('../support/proxy');
const { addTokenServer } = require('../support/token-server');
const { until } = require('../support/until');
const calling = require('./calling');

const { closedAfterTest, failure, httpReceivers, httpsReceivers, newCall, receiverAt, SHORT_MS, stubResolver } =
  calling;
let proxy;

beforeEach(async () => {
  proxy = closedAfterTest(await startProxy({ user: 'hook@line', password: 'p#ss/word' }));
});

test("calls share a tunnel, and the receiver does not see the proxy's credentials", async () => {
  const receivers = await httpReceivers();
  const { url, requests } = receivers.add();
  const call = newCall({ proxyUrl: proxy.url });

  await call(url);
  await call(url);

  expect(proxy.tunnels).toEqual([`127.0.0.1:${receivers.port}`]);
  expect(requests.map(({ headers }) => headers['proxy-authorization'])).toEqual([undefined, undefined]);
});

test('the proxy is asked for the checked address, and TLS runs through it to the name', async () => {
  const authority = createAuthority();
  const receivers = await httpsReceivers({ ...authority.server('shop.example'), ca: authority.ca, requestCert: true });
  const url = receivers.add().url.replace('127.0.0.1', 'shop.example');
  stubResolver({ 'shop.example': ['127.0.0.1'] });

  const receiver = receiverAt(url, { tls: { ca: authority.ca, ...authority.client() } });
  const { result } = await newCall({ proxyUrl: proxy.url })(receiver);

  expect(result.status).toBe(204);
  expect(proxy.tunnels).toEqual([`127.0.0.1:${receivers.port}`]);
});

test('tokens are fetched through it', async () => {
  const [provider, receivers] = [await httpReceivers(), await httpReceivers()];
  const { oauth2, guard } = addTokenServer(provider);

  await newCall({ proxyUrl: proxy.url })(receiverAt(receivers.add(guard).url, { oauth2 }));

  expect(proxy.tunnels).toEqual([`127.0.0.1:${provider.port}`, `127.0.0.1:${receivers.port}`]);
});

test('the guard holds for the receiver, and the proxy itself needs no allowing', async () => {
  const receiver = await calling.rawServer((socket) => socket.end('HTTP/1.1 204 OK\r\n\r\n'), { host: '127.0.0.2' });
  const call = newCall({ proxyUrl: proxy.url, allowNetworks: ['127.0.0.2'] });

  expect((await call((await httpReceivers()).add().url)).result).toEqual(failure('ssrf_rejected', 'loopback'));
  expect((await call(receiver.url)).result.status).toBe(204);
  expect(proxy.tunnels).toEqual([`127.0.0.2:${receiver.port}`]);
});

test.each([
  [200, 'HTTP 502'],
  [403, 'HTTP 403'],
  ['hang', 'in time'],
])('a tunnel that is not made is connect_failed (the proxy: %s)', async (behaviour, cause) => {
  proxy.answerWith(behaviour);
  const limits = behaviour === 'hang' && { connectTimeoutMs: SHORT_MS };

  const { result } = await newCall({ proxyUrl: proxy.url })(`http://127.0.0.1:${await freePort()}`, limits);

  expect(result).toEqual(failure('connect_failed', cause));
});

test('a proxy that is down, or refuses our credentials, is our own trouble', async () => {
  const { url, requests } = (await httpReceivers()).add();
  const callThrough = (proxyUrl) => newCall({ proxyUrl })(url);

  await expect(callThrough(`http://127.0.0.1:${await freePort()}`)).rejects.toThrow('Could not reach the egress proxy');
  await expect(callThrough(proxy.url.replace('word', 'wrong'))).rejects.toThrow('credentials in HOOKLINE_PROXY_URL');
  const closing = await calling.rawServer(() => {});
  const throughClosing = callThrough(closing.url);
  (await until(() => closing.sockets[0])).destroy();
  await expect(throughClosing).rejects.toMatchObject({ name: 'OwnTrouble', cause_kind: 'proxy' });
  expect(requests).toEqual([]);
});

test('doctor tells a working proxy from one that is down or refuses the login, and shows no password', async () => {
  const urls = [proxy.url, proxy.url.replace('word', 'wrong'), `http://a:word@127.0.0.1:${await freePort()}`, null];

  const findings = await Promise.all(urls.map((proxyUrl) => checkProxy({ proxyUrl })));

  expect(findings.map(({ status }) => status)).toEqual(['ok', 'problem', 'problem', 'skipped']);
  expect(JSON.stringify(findings)).not.toMatch(/word|wrong/);
});
