const { Webhook } = require('standardwebhooks');
const { useCheckedScenarios } = require('../api/checked-scenarios');
const { RETRY_IN_AN_HOUR } = require('../api/short-policies');

const base64Of = (bytes) => Buffer.alloc(bytes, 7).toString('base64');

const scenario = useCheckedScenarios();

test.concurrent.each([
  ['whsec_', /at least 8 characters/],
  ['whsec_!!!!!!!!', /must be base64/],
  [`whsec_${base64Of(3)}`, /this one has 4/],
  ['a passphrase', /must be base64/],
  ['', /at least 8 characters/],
])('the secret "%s" is refused with the reason, at creation and at rotation', async (secret, reason) => {
  const s = await scenario();
  const created = await s.api.request('POST', '/v1/webhook-endpoints', { url: s.receiver.url, secret });
  const rotated = await s.api.request('POST', `${s.path}/secret/rotate`, { secret });
  const problem = { status: 422, field: 'secret', detail: expect.stringMatching(reason) };
  expect([created.body, rotated.body]).toMatchObject([problem, problem]);
});

test.concurrent.each([
  ['Webhook-Signature', 'v1,abc'],
  ['omi-signature', 'abc'],
  ['Host', 'shop.example'],
  ['Content-Length', '0'],
  ['Transfer-Encoding', 'chunked'],
  ['X-Note', 'a\r\nX-Other: b'],
  ['X-Note', '漢字'],
  ['X-Note', 'a\0b'],
  ['X Note', 'a'],
])('the header %s: %j is refused when it is submitted', async (name, value) => {
  const s = await scenario();
  const headers = { [name]: value };
  const created = await s.api.outcome('POST', '/v1/webhook-endpoints', { url: s.receiver.url, headers });
  const patched = await s.api.outcome('PATCH', s.path, { headers });
  expect([created, patched]).toEqual(Array(2).fill(`422 invalid_request headers.${name}`));
});

/** Fails one attempt, makes a change, and gives the delivery after its retry. */
async function changedBetweenAttempts(change) {
  const s = await scenario({ policy: RETRY_IN_AN_HOUR, answers: [500, 200] });
  const { id } = await s.failOnce();
  const changed = await change(s);
  await s.api.request('POST', `/v1/deliveries/${id}/retry`);
  return { ...s, changed, delivery: await s.ended(id) };
}

test.concurrent('a retry is signed with the secrets that are live when it is sent', async () => {
  const s = await changedBetweenAttempts(({ api, path }) => api.post(`${path}/secret/rotate`, { overlap: '0s' }));
  const { body, headers } = s.receiver.requests[1];
  expect(() => new Webhook(s.changed.secret).verify(body, headers)).not.toThrow();
  expect(() => new Webhook(s.endpoint.secret).verify(body, headers)).toThrow(/signature/);
});

test.concurrent('a retry goes to the URL, and with the headers, that the endpoint has then', async () => {
  const moved = scenario.receivers.add();
  await changedBetweenAttempts(({ api, path }) => api.patch(path, { url: moved.url, headers: { 'X-New': 'yes' } }));
  expect(moved.requests).toMatchObject([{ headers: { 'x-new': 'yes' } }]);
});

test.concurrent('an endpoint deleted between attempts gets no further request', async () => {
  const { delivery, receiver } = await changedBetweenAttempts(({ api, path }) => api.delete(path));
  expect(delivery).toMatchObject({ status: 'failed', error_class: 'endpoint_disabled' });
  expect(receiver.requests).toHaveLength(1);
});

test.concurrent('an endpoint that is disabled, resumed, and fails once stays active', async () => {
  const s = await scenario({ policy: { retry: null, disable: { consecutive_failures: 2 } }, answers: [500] });
  await s.publishMany(2);
  await s.endpointWhen({ status: 'disabled' });
  await s.api.post(`${s.path}/resume`);
  await s.deliver();
  expect(await s.api.get(s.path)).toMatchObject({ status: 'active', consecutive_failures: 1 });
  s.receiver.answerWith(200);
  expect((await s.deliver()).status).toBe('delivered');
  expect(await s.api.list(`/v1/alerts?endpoint_id=${s.endpoint.id}&kind=endpoint_disabled`)).toHaveLength(1);
});
