const { randomBytes } = require('node:crypto');
const { Webhook } = require('standardwebhooks');
const { until } = require('../../support/until');
const { useCheckedScenarios } = require('../checked-scenarios');
const { RETRY_IN_AN_HOUR } = require('../short-policies');
const { storedText } = require('../stored-text');

const randomText = () => randomBytes(12).toString('hex');
const newSecret = () => `whsec_${randomBytes(24).toString('base64')}`;

function verifies(secret, { body, headers }) {
  try {
    return Boolean(new Webhook(secret).verify(body, headers));
  } catch {
    return false;
  }
}

const scenario = useCheckedScenarios();

test.concurrent('no credential is in an answer, a log line, a history or the store', async () => {
  const [password, apiKey, clientSecret, token] = Array.from({ length: 4 }, randomText);
  const tokens = scenario.receivers.add({ status: 200, body: JSON.stringify({ access_token: token }) });
  const s = await scenario({ policy: RETRY_IN_AN_HOUR, answers: [500], ownerKey: {} });
  const description = randomText();
  const answers = [
    await s.api.patch(s.path, {
      description,
      url: s.receiver.url.replace('//', `//user:${password}@`),
      headers: { 'X-Api-Key': apiKey },
      oauth2: { token_url: tokens.url, client_id: 'shop', client_secret: clientSecret },
    }),
  ];
  const { secret } = await s.api.post(`${s.path}/secret/rotate`);
  const portal = await s.addPortal();
  const delivery = await s.failOnce();
  expect(s.receiver.requests[0].headers).toMatchObject({ 'x-api-key': apiKey, authorization: `Bearer ${token}` });

  answers.push(delivery, await s.api.post(`${s.path}/test`), await s.api.post(`${s.path}/disable`));
  for (const path of ['webhook-endpoints', 'deliveries', 'alerts', 'api-keys', 'me']) {
    answers.push(await s.api.get(`/v1/${path}${path === 'me' ? '' : `?tenant_id=${s.tenantId}`}`));
  }
  const operatorEvents = '/v1/events?tenant_id=operator&type=hookline.endpoint.disabled';
  answers.push(
    await until(async () => (await s.api.list(operatorEvents)).find((e) => e.data.endpoint_id === s.endpoint.id)),
  );

  const { service } = scenario;
  const places = { api: JSON.stringify(answers), log: service.output.join(), store: await storedText(service) };
  expect(places.store.includes(description)).toBe(true);
  const signingKeys = [s.endpoint.secret, secret].map((text) => text.slice('whsec_'.length));
  const apiKeys = [s.key.key, service.adminKey, portal.url.split('#')[1]];
  const credentials = [password, apiKey, clientSecret, token, ...signingKeys, ...apiKeys];
  for (const [place, text] of Object.entries(places)) {
    expect({ place, found: credentials.filter((credential) => text.includes(credential)) }).toEqual({
      place,
      found: [],
    });
  }
});

test.concurrent('a masked URL and masked headers can be sent back, and keep their values', async () => {
  const s = await scenario({ endpoint: { headers: { 'X-Kept': 'one', 'X-Dropped': 'two' } } });
  const { url, headers } = await s.api.patch(s.path, { url: s.receiver.url.replace('//', '//user:pass@') });
  expect(url).toBe(s.receiver.url.replace('//', '//user:***@'));
  expect(headers).toEqual({ 'X-Kept': '***', 'X-Dropped': '***' });

  await s.api.patch(s.path, { url, headers: { 'X-Kept': '***', 'X-New': 'three' } });
  await s.api.post(`${s.path}/test`);
  const sent = s.receiver.requests[0].headers;
  expect(sent).toMatchObject({ authorization: `Basic ${btoa('user:pass')}`, 'x-kept': 'one', 'x-new': 'three' });
  expect(sent).not.toHaveProperty('x-dropped');
});

test.concurrent('a mask that stands for nothing is refused, not sent as a credential', async () => {
  const s = await scenario();
  const masked = s.receiver.url.replace('//', '//user:***@');
  expect(await s.api.outcome('PATCH', s.path, { url: masked })).toBe('422 invalid_request url');
  expect(await s.api.outcome('PATCH', s.path, { headers: { 'X-Key': '***' } })).toBe(
    '422 invalid_request headers.X-Key',
  );
});

test.concurrent('older secrets sign through the overlap, and 0s ends them', async () => {
  const [first, third] = [newSecret(), newSecret()];
  const s = await scenario({ endpoint: { secret: first } });
  const { secret: second } = await s.api.post(`${s.path}/secret/rotate`);
  const signers = async () => {
    await s.api.post(`${s.path}/test`);
    return [first, second, third].filter((secret) => verifies(secret, s.receiver.requests.at(-1)));
  };
  expect(await signers()).toEqual([first, second]);
  expect(await s.api.post(`${s.path}/secret/rotate`, { secret: third, overlap: '0s' })).toEqual({ secret: third });
  expect(await signers()).toEqual([third]);
  expect(await s.api.get(`${s.path}/secret`)).toEqual({ secret: third });
});

test.concurrent('an answer that holds a secret may not be cached', async () => {
  const s = await scenario();
  expect((await s.api.request('GET', `${s.path}/secret`)).headers.get('cache-control')).toBe('no-store');
});

test.concurrent.each(['@', ':@'])(
  'a user with no password, as in key%s, is the credential and is masked',
  async (end) => {
    const s = await scenario();
    const { url } = await s.api.patch(s.path, { url: s.receiver.url.replace('//', `//sk_live_1${end}`) });
    expect(url).toBe(s.receiver.url.replace('//', '//***@'));
    await s.api.patch(s.path, { url });
    expect((await s.api.post(`${s.path}/test`)).url).toBe(url);
    expect(s.receiver.requests[0].headers.authorization).toBe(`Basic ${btoa('sk_live_1:')}`);
  },
);

test.concurrent('a tenant cannot learn a stored credential by moving the endpoint to another server', async () => {
  const oauth2 = { token_url: scenario.receivers.add().url, client_id: 'shop' };
  const endpoint = { headers: { 'X-Key': 'hidden' }, oauth2: { ...oauth2, client_secret: 'hidden' } };
  const s = await scenario({ endpoint });
  const { api } = await s.addPortal();
  const url = s.receiver.url.replace('127.0.0.1', '127.0.0.2');
  const move = (fields) => api.outcome('PATCH', s.path, { url, ...fields });
  for (const headers of [undefined, { 'X-Key': '***' }]) {
    expect(await move({ headers, oauth2: null })).toBe('422 invalid_request headers.X-Key');
  }
  for (const fields of [{}, { oauth2 }]) {
    expect(await move({ ...fields, headers: null })).toBe('422 invalid_request oauth2.client_secret');
  }
  expect(await move({ url: `${s.receiver.url}/same-server` })).toBe('200');
  expect(await move(endpoint)).toBe('200');
});
