const { freePort } = require('../support/free-port');
const { addTokenServer } = require('../support/token-server');
const { until } = require('../support/until');
const { failure, httpReceivers, newCall, rawServer, receiverAt, SHORT_MS } = require('./calling');

async function guardedReceiver(serverOptions, oauth2Changes) {
  const receivers = await httpReceivers();
  const server = addTokenServer(receivers, serverOptions);
  const hook = receivers.add(server.guard);
  const receiver = receiverAt(hook.url, { oauth2: { ...server.oauth2, ...oauth2Changes } });
  const call = newCall({ allowNetworks: ['127.0.0.1'] });
  return { server, hook, send: (changes) => call(receiver, changes) };
}

const sendAtOnce = async (count, send) =>
  (await Promise.all(Array.from({ length: count }, () => send()))).map(({ result }) => result.status);

test('one token serves calls at once and calls after, and is masked in the log', async () => {
  const { server, send } = await guardedReceiver({}, { scope: 'hooks:write orders' });

  expect(await sendAtOnce(10, send)).toEqual(Array(10).fill(204));
  const { requestHeaders } = await send();

  expect(server.requests.map(({ body }) => body)).toEqual(['grant_type=client_credentials&scope=hooks%3Awrite+orders']);
  expect(requestHeaders.authorization).toBe('Bearer ***');
});

test('further form fields are sent with the grant', async () => {
  const { server, send } = await guardedReceiver(
    {},
    { extra_params: { audience: 'https://shop.example', resource: 'a b' } },
  );

  await send();

  expect(Object.fromEntries(new URLSearchParams(server.requests[0].body))).toEqual({
    grant_type: 'client_credentials',
    audience: 'https://shop.example',
    resource: 'a b',
  });
});

test('a token that the receiver repeats is masked', async () => {
  const { hook, send } = await guardedReceiver();
  hook.answerWith(({ headers }) => ({ status: 403, body: `${headers.authorization} lacks a scope` }));

  expect((await send()).result.body).toBe('Bearer *** lacks a scope');
});

test('a server that wants the credentials in the form gets them there', async () => {
  const { send } = await guardedReceiver({ credentialsIn: 'form' });

  expect((await send()).result.status).toBe(204);
});

test.each([3600, '3600'])('a token that expires in %j seconds is renewed shortly before', async (expiresIn) => {
  const { server, send } = await guardedReceiver({ expiresIn });
  await send();
  const fetchedAt = Date.now();

  jest.spyOn(Date, 'now').mockReturnValue(fetchedAt + 3_000_000);
  await send();
  expect(server.tokens).toHaveLength(1);

  Date.now.mockReturnValue(fetchedAt + 3_590_000);
  await send();
  expect(server.tokens).toHaveLength(2);
});

test('a 401 to a cached token fetches one new token, and the requests go again with it', async () => {
  const { server, send } = await guardedReceiver();
  await send();

  server.revoke();

  expect(await sendAtOnce(10, send)).toEqual(Array(10).fill(204));
  expect(server.tokens).toHaveLength(2);
});

test('a 401 to a new token is the answer, and the next attempt has another token', async () => {
  const { server, hook, send } = await guardedReceiver();
  hook.answerWith(401);

  expect([(await send()).result.status, (await send()).result.status]).toEqual([401, 401]);
  expect(hook.requests.map(({ headers }) => headers.authorization)).toEqual(
    server.tokens.map((token) => `Bearer ${token}`),
  );
  expect(hook.requests).toHaveLength(2);
});

describe('a failure to get a token says so, and nothing is sent', () => {
  test('when the credentials are wrong, without the secret that the server repeats', async () => {
    const { hook, send } = await guardedReceiver({}, { client_secret: 'mistaken' });

    const exchange = await send();

    expect(exchange.result.errorClass).toBe('login_failed');
    expect(exchange.result.message).toMatch(/^Could not get an OAuth2 token from .* HTTP 401 \(invalid_client\)$/);
    expect(JSON.stringify(exchange)).not.toMatch('mistaken');
    expect([exchange.sentAt, hook.requests]).toEqual([null, []]);
  });

  test.each([
    [{ status: 200, body: '<html>' }, 'usable access_token'],
    [{ status: 200, body: 'null' }, 'usable access_token'],
    [{ status: 200, body: '{"access_token":"a\\r\\nX: b"}' }, 'usable access_token'],
    [{ status: 302, headers: { location: '/elsewhere' } }, 'HTTP 302'],
    [{ status: 503 }, 'HTTP 503'],
  ])('when the server answers %j, which is not remembered', async (answer, cause) => {
    const tokenServer = (await httpReceivers()).add(answer, { status: 200, body: '\uFEFF{"access_token":"good"}' });
    const { hook, send } = await guardedReceiver({}, { token_url: tokenServer.url });
    hook.answerWith(204);

    expect((await send()).result).toEqual(failure('login_failed', cause));
    await send();
    expect(hook.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer good']);
  });

  test('when the server is down', async () => {
    const { send } = await guardedReceiver({}, { token_url: `http://127.0.0.1:${await freePort()}` });

    expect((await send()).result).toEqual(failure('connect_failed', 'Could not get an OAuth2 token'));
  });

  test("when the server hangs, within each call's own time", async () => {
    const tokenServer = await rawServer(() => {});
    const { send } = await guardedReceiver({}, { token_url: tokenServer.url });
    const patient = send();
    await until(() => tokenServer.requests() === 1);

    expect((await send({ timeoutMs: SHORT_MS })).result).toEqual(failure('timeout', 'Could not get an OAuth2 token'));

    tokenServer.close();
    expect((await patient).result).toEqual(failure('transport', 'Could not get an OAuth2 token'));
  });

  test("when the guard refuses the server's address", async () => {
    const tokenServer = await rawServer(() => {}, { host: '127.0.0.2' });
    const { send } = await guardedReceiver({}, { token_url: tokenServer.url });

    expect((await send()).result).toEqual(failure('ssrf_rejected', 'Could not get an OAuth2 token'));
    expect(tokenServer.sockets).toEqual([]);
  });
});
