const fs = require('node:fs');
const https = require('node:https');
const path = require('node:path');
const { verify } = require('../../dist/client/verify');
const { createAuthority } = require('../support/certificates');
const { startProxy } = require('../support/proxy');
const { startReceivers } = require('../support/receiver');
const { useScenarios } = require('../support/scenario');
const { addTokenServer } = require('../support/token-server');
const { until } = require('../support/until');

const PROXY_PASSWORD = 'proxy-password-7f3a';
const QUICK_RETRY = { retry: { delays: ['100ms'] } };
const ONE_ATTEMPT = { retry: null };
const authority = createAuthority();
const tls = { ca: authority.ca, ...authority.client('Shop') };
let proxy, secure;

const scenario = useScenarios(async () => {
  const wantingClients = { ...authority.server(), ca: authority.ca, requestCert: true };
  const createServer = (handle) => https.createServer(wantingClients, handle);
  secure = await startReceivers({ createServer, origin: 'https://127.0.0.1' });
  proxy = await startProxy({ user: 'hookline', password: PROXY_PASSWORD });
  return { env: { HOOKLINE_PROXY_URL: proxy.url, HOOKLINE_ALLOW_NETWORKS: '127.0.0.1', HOOKLINE_LOG_LEVEL: 'debug' } };
});

afterAll(() => [proxy, secure].forEach((server) => server.close()));

async function withOAuth2(policy, changes) {
  const server = addTokenServer(scenario.receivers);
  const endpoint = { oauth2: { ...server.oauth2, ...changes } };
  return { server, ...(await scenario({ policy, endpoint, answers: [server.guard] })) };
}

test.concurrent('a token is cached over deliveries, and replaced within the attempt that meets a 401', async () => {
  const { server, deliver } = await withOAuth2(ONE_ATTEMPT);
  await deliver();
  await deliver();
  expect(server.tokens).toHaveLength(1);

  server.revoke();

  expect(await deliver()).toMatchObject({ status: 'delivered', attempt_count: 1 });
  expect(server.tokens).toHaveLength(2);
});

test.concurrent('no token is a failed attempt that says so, and an edit mends the next', async () => {
  const {
    api,
    path: endpointPath,
    server,
    ...flow
  } = await withOAuth2({ retry: { delays: ['1h'] } }, { client_secret: 'wrong' });
  const { deliveryId } = await flow.publish();
  const failed = await flow.deliveryWhen(deliveryId, { attempt_count: 1 });
  expect(failed.attempts).toMatchObject([{ error_message: expect.stringMatching(/OAuth2 token.*invalid_client/) }]);

  await api.patch(endpointPath, { oauth2: server.oauth2 });
  await api.post(`/v1/deliveries/${deliveryId}/retry`);

  expect(await flow.ended(deliveryId)).toMatchObject({ status: 'delivered', attempt_count: 2 });
});

test.concurrent('the client secret is kept when it is left out, but never for another token server', async () => {
  const { api, path: endpointPath, endpoint, deliver } = await withOAuth2(ONE_ATTEMPT);
  const elsewhere = secure.add();

  await api.patch(endpointPath, { oauth2: { ...endpoint.oauth2, scope: 'hooks' } });
  const moved = await api.request('PATCH', endpointPath, { oauth2: { ...endpoint.oauth2, token_url: elsewhere.url } });

  expect(moved).toMatchObject({ status: 422, body: { field: 'oauth2.client_secret' } });
  expect((await deliver()).status).toBe('delivered');
});

test.concurrent('a private CA and a client certificate apply from the attempt after an edit', async () => {
  const { url } = secure.add((_, { socket }) => ({ status: 200, body: socket.getPeerCertificate().subject.CN }));
  const { api, path: endpointPath, deliver } = await scenario({ policy: ONE_ATTEMPT, endpoint: { url } });
  expect((await deliver()).error_class).toBe('tls');

  expect((await api.patch(endpointPath, { tls })).tls).toEqual({ ca: tls.ca, cert: tls.cert, has_key: true });
  expect((await deliver()).attempts).toMatchObject([{ response_body: 'Shop' }]);

  await api.patch(endpointPath, { tls: null });
  expect((await deliver()).error_class).toBe('tls');
  expect(proxy.tunnels).toContain(`127.0.0.1:${secure.port}`);
});

test.concurrent('ed25519 verifies with the public key, and with the old one too during a rotation', async () => {
  const { api, path: endpointPath, endpoint, receiver, deliver } = await scenario({ endpoint: { signing: 'ed25519' } });

  await api.post(`${endpointPath}/secret/rotate`, {});
  const { event_id } = await deliver();

  const keys = new Set([endpoint.public_key, (await api.get(endpointPath)).public_key]);
  const [{ raw, headers }] = receiver.requests;
  expect([...keys].map((secret) => verify(raw, headers, { secret }).id)).toEqual([event_id, event_id]);
});

test.concurrent.each([
  [{ oauth2: { token_url: 'https://127.0.0.2/token', client_id: 'a', client_secret: 'b' } }, 'oauth2.token_url'],
  [{ oauth2: { token_url: 'shop.example/token', client_id: 'a', client_secret: 'b' } }, 'oauth2.token_url'],
  [{ tls: { ca: 'ca.pem' } }, 'tls.ca'],
  [{ tls: { cert: tls.cert, key: authority.client().key } }, 'tls.key'],
  [{ signing: 'ed25519', policy: 'omi' }, 'signing'],
  [{ headers: { Host: 'a' } }, 'headers.Host'],
  [{ max_in_flight: 0 }, 'max_in_flight'],
  [{ rate_limit: { count: 0, per: '1s' } }, 'rate_limit.count'],
  [{ rate_limit: { count: 1, per: 'often' } }, 'rate_limit.per'],
])('a setting that cannot work is refused when it is submitted (%#)', async (fields, field) => {
  const endpoint = { url: scenario.receivers.add().url, ...fields };

  const answer = await scenario.service.api.request('POST', '/v1/webhook-endpoints', endpoint);

  expect(answer).toMatchObject({ status: 422, body: { field } });
});

test('no credential is in an answer, the log, a history or any file of the store', async () => {
  const server = addTokenServer(secure);
  const url = secure.add(503, server.guard).url.replace('//', '//shop:url-password-91c4@');
  const inOneFile = { ...tls, cert: tls.key + tls.cert, key: tls.key + tls.cert };
  const fields = {
    url,
    tls: inOneFile,
    oauth2: server.oauth2,
    headers: { 'X-Key': 'header-value-5be2' },
    signing: 'ed25519',
  };
  const { api, path: endpointPath, endpoint, deliver } = await scenario({ policy: QUICK_RETRY, endpoint: fields });
  const { service } = scenario;

  const delivery = await deliver();
  expect(delivery).toMatchObject({ status: 'delivered', attempt_count: 2 });
  const workflow = service.temporal().workflow.getHandle(delivery.workflow_id);
  await workflow.result();
  await until(() => service.output.filter((line) => line.includes(delivery.id)).length >= 2);
  const answers = [
    await api.post(`${endpointPath}/test`, {}),
    await api.post(`${endpointPath}/disable`),
    ...(await Promise.all(
      [endpointPath, '/v1/webhook-endpoints', '/v1/deliveries', '/v1/alerts', '/v1/events'].map((it) => api.get(it)),
    )),
  ];

  const files = fs.readdirSync(service.dataDir, { withFileTypes: true }).filter((entry) => entry.isFile());
  const places = {
    ...Object.fromEntries(files.map(({ name }) => [name, fs.readFileSync(path.join(service.dataDir, name))])),
    answers: JSON.stringify([delivery, answers]),
    log: service.output.join('\n'),
  };
  const holding = (text) => Object.keys(places).filter((name) => places[name].includes(text));
  const credentials = [
    'url-password-91c4',
    'header-value-5be2',
    PROXY_PASSWORD,
    endpoint.secret.slice('whsk_'.length),
    server.oauth2.client_secret.slice(0, 24),
    tls.key.split('\n')[2],
    ...server.tokens,
  ];
  expect(credentials.filter((text) => holding(text).length > 0)).toEqual([]);
  // The search does reach the store's rows and Temporal's histories.
  expect(holding(delivery.id).join()).toMatch(/temporal\.db.*answers,log/);
  expect(holding(delivery.id).join().includes('hookline.db')).toBe(process.env.TEST_STORE !== 'postgres');
});
