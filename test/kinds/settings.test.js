// An endpoint with a destination, through the API: what is refused, what is masked, and what a change keeps.
const { useApiInProcess } = require('../accounts/api-in-process');

const startApi = useApiInProcess();
const ENDPOINTS = '/v1/webhook-endpoints';
const queue_url = 'http://127.0.0.1:9/123456789012/orders';
const destination = { type: 'sqs', queue_url, access_key_id: 'AKIAEXAMPLE', secret_access_key: 'the-secret-key' };
const masked = { ...destination, secret_access_key: '***' };
let api, apiAs;
beforeAll(async () => ({ api, apiAs } = await startApi()));

const storedOf = async (id) => (await api.get(`${ENDPOINTS}/${id}/credentials`)).destination;
const refusalOf = async (...request) => (await api.request(...request)).body;

test('its secret is masked for every role and in the audit log, and its address can be searched for', async () => {
  const created = await api.post(ENDPOINTS, { destination: { ...destination, queue_url: ` ${queue_url}/\n` } });
  const shown = { url: null, address: queue_url, destination: masked };
  expect(created).toMatchObject(shown);
  const viewer = apiAs((await api.post('/v1/api-keys', { role: 'viewer' })).key);
  expect(await viewer.get(`${ENDPOINTS}/${created.id}`)).toMatchObject(shown);
  expect((await api.get(`${ENDPOINTS}?q=orders`)).data.map(({ id }) => id)).toContain(created.id);

  await api.patch(`${ENDPOINTS}/${created.id}`, { destination: { ...destination, secret_access_key: 'a-new-secret' } });
  const { data } = await api.get(`/v1/audit?target_id=${created.id}`);
  expect(data.map((entry) => entry.new.destination)).toEqual([masked, masked]);
  expect((await storedOf(created.id)).secret_access_key).toBe('a-new-secret');
});

test.each([
  [{}, 'url', 'unless a destination is given'],
  [{ destination, url: queue_url }, 'destination', 'together with url'],
  [{ destination: { type: 'sns' } }, 'destination.type', 'must be one of sqs'],
  [{ destination: 'sqs' }, 'destination', 'must be a JSON object'],
  [{ destination: { ...destination, access_key_id: undefined } }, 'destination.access_key_id', 'is required'],
  [{ destination: { ...destination, queueUrl: queue_url } }, 'destination.queueUrl', 'not a known field'],
  [{ destination: { ...destination, queue_url: 'arn:aws:sqs:eu-west-1:1:q' } }, 'destination.queue_url', 'is an ARN'],
  [{ destination: { ...destination, queue_url: 'http://a:b@127.0.0.1:9/q' } }, 'destination.queue_url', 'no user'],
  [{ destination: { ...destination, queue_url: 'https://10.0.0.1/1/q' } }, 'destination', 'a private address'],
  [{ destination: masked }, 'destination.secret_access_key', 'no value yet'],
  [{ destination, oauth2: { token_url: queue_url, client_id: 'a', client_secret: 'b' } }, 'oauth2', 'with a url'],
])('%j is refused', async (body, field, words) => {
  const expected = { status: 422, field, detail: expect.stringContaining(words) };
  expect(await refusalOf('POST', ENDPOINTS, body)).toMatchObject(expected);
});

test('what GET gives can be sent back, and a mask keeps the secret only for the same server', async () => {
  const { id, url, destination: shown } = await api.post(ENDPOINTS, { destination });
  const path = `${ENDPOINTS}/${id}`;
  await api.patch(path, { url, destination: shown });
  expect((await api.get(`/v1/audit?target_id=${id}`)).data).toHaveLength(1);
  await api.patch(path, { destination: { ...shown, queue_url: `${queue_url}-2` } });
  expect(await storedOf(id)).toEqual({ ...destination, queue_url: `${queue_url}-2` });

  const moved = await refusalOf('PATCH', path, { destination: { ...shown, queue_url: 'http://127.0.0.2:9/1/q' } });
  expect(moved).toMatchObject({ field: 'destination.secret_access_key', detail: expect.stringMatching(/not carried/) });
});

test('a URL and a destination replace each other, and one of them always stays', async () => {
  const url = 'http://127.0.0.1:9/hook';
  const { id } = await api.post(ENDPOINTS, { url, destination: null });
  const path = `${ENDPOINTS}/${id}`;
  expect(await refusalOf('PATCH', path, { url: null })).toMatchObject({ field: 'url' });
  expect(await api.patch(path, { destination })).toMatchObject({ url: null, destination: masked });
  expect(await refusalOf('PATCH', path, { destination: null })).toMatchObject({ field: 'url' });
  expect(await api.patch(path, { url })).toMatchObject({ url, address: url, destination: null });
  expect(await storedOf(id)).toBeUndefined();
});

test('a tenant that changes the destination loses the permission for personal data', async () => {
  const { id } = await api.post(ENDPOINTS, { destination, pii_enabled: true });
  const tenant = apiAs((await api.post('/v1/api-keys', { role: 'tenant', tenant_id: 'default' })).key);
  const change = async (to) => (await tenant.patch(`${ENDPOINTS}/${id}`, { destination: to })).pii_enabled;
  expect(await change(masked)).toBe(true);
  expect(await change({ ...masked, queue_url: `${queue_url}-2` })).toBe(false);
});

test.each([
  ['another queue of the same server', destination, { ...masked, queue_url: `${queue_url}-2` }],
  [
    'a further broker',
    { type: 'kafka', brokers: ['127.0.0.1:9'], topic: 'a' },
    { type: 'kafka', brokers: ['127.0.0.1:9', '127.0.0.2:9'], topic: 'a' },
  ],
  ['a consumer that polls', destination, { type: 'poll' }],
])("a tenant cannot read an endpoint's masked headers by sending them to %s", async (_, from, to) => {
  const { id } = await api.post(ENDPOINTS, { destination: from, headers: { 'X-Token': 'hidden' } });
  const tenant = apiAs((await api.post('/v1/api-keys', { role: 'tenant', tenant_id: 'default' })).key);
  const change = async (body) => (await tenant.request('PATCH', `${ENDPOINTS}/${id}`, body)).body;
  expect(await change({ destination: to })).toMatchObject({ status: 422, field: 'headers.X-Token' });
  expect(await change({ destination: to, headers: null })).toMatchObject({ destination: to });
});
