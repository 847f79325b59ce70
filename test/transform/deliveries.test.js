// Scripts on a running service, with a real receiver.
const { Webhook } = require('standardwebhooks');
const { useScenarios } = require('../support/scenario');
const { until } = require('../support/until');
const { handlerOf } = require('./run-script');

const scenario = useScenarios();

describe.each(['workflow', 'direct'])('first_attempt: %s', (first_attempt) => {
  const start = (statements, { policy, endpoint, ...others } = {}) =>
    scenario({
      policy: { extends: 'standard', first_attempt, retry: { delays: ['50ms', '1h'], jitter: 0 }, ...policy },
      endpoint: { transform: handlerOf(statements), ...endpoint },
      ...others,
    });

  test.concurrent('the request is what the script made, is signed, and is logged through an edit', async () => {
    const { api, path, endpoint, receiver, publish, deliveryWhen, ended } = await start(
      `w.payload = 'n=' + w.payload.n; w.method = 'PUT'; w.url += '/x?key=' + w.env.KEY;
       w.headers = { 'Content-Type': 'text/plain', 'X-Key': w.env.KEY }`,
      {
        answers: [503, 503, 204],
        endpoint: { transform_variables: { KEY: 'T0KEN-12345' }, headers: { 'X-Own': 'o' } },
      },
    );
    const { deliveryId } = await publish({ data: { n: 1 } });
    await deliveryWhen(deliveryId, { attempt_count: 2 });
    await api.patch(path, { transform: handlerOf('w.payload = { edited: true }') });
    await api.post(`/v1/deliveries/${deliveryId}/retry`);
    const delivery = await ended(deliveryId);

    const [first, second, third] = receiver.requests;
    const url = `${receiver.url}/x?key=T0KEN-12345`;
    const headers = { 'content-type': 'text/plain', 'x-key': 'T0KEN-12345' };
    expect(first).toMatchObject({ method: 'PUT', body: 'n=1', headers: { ...headers, 'x-own': 'o' } });
    expect([new URL(first.url, url).href, second.body]).toEqual([url, 'n=1']);
    expect(new Webhook(endpoint.secret).verify(third.body, third.headers)).toEqual({ edited: true });
    expect(delivery).toMatchObject({
      status: 'delivered',
      transformed: true,
      request_body: third.body,
      attempts: [
        { method: 'PUT', url, request_headers: { ...headers, 'x-own': '***' } },
        { request_body: 'n=1' },
        { method: 'POST', url: receiver.url },
      ],
    });
    expect(delivery.attempts[0]).not.toHaveProperty('request_body');
  });

  test.concurrent('a skip and a failure make no call, and a recovery sends only what failed', async () => {
    const { api, path, endpoint, receiver, deliver } = await start(
      'w.cancel = w.payload.skip;\nif (!w.cancel) w.payload.a.b',
      { policy: { disable: { consecutive_failures: 1 } } },
    );
    const since = new Date(Date.now() - 60_000).toISOString();
    const skipped = await deliver({ data: { skip: true } });
    const failed = await Promise.all([1, 2, 3].map((n) => deliver({ data: { n } })));
    const noCall = { attempt_count: 0, attempts: [], request_body: null, transformed: true };
    expect(skipped).toMatchObject({ ...noCall, status: 'cancelled', error_class: 'skipped' });
    expect(skipped.verdict).toMatchObject({ arrived: 'no', cause: { code: 'skipped' } });
    expect(failed[0]).toMatchObject({ ...noCall, status: 'failed', error_class: 'transform' });
    expect(failed[0].verdict.cause).toMatchObject({
      detail: expect.stringContaining('at line 3: TypeError'),
      advice: expect.stringContaining('Mend'),
    });
    expect((await api.get(`/v1/alerts?endpoint_id=${endpoint.id}`)).data).toMatchObject([
      { kind: 'transform_failed', count: 3, message: expect.stringContaining('line 3') },
    ]);
    expect(await api.get(path)).toMatchObject({ status: 'active', consecutive_failures: 0 });
    expect(receiver.requests).toEqual([]);

    await api.patch(path, { transform: handlerOf('') });
    const recovery = await api.post(`${path}/recoveries`, { since });
    await until(async () => (await api.get(`/v1/recoveries/${recovery.id}`)).status === 'completed');
    await receiver.received(3);
    expect(receiver.requests.map(({ body }) => body).toSorted()).toEqual(['{"n":1}', '{"n":2}', '{"n":3}']);
  });

  test.concurrent('every delivery of an endless script ends, in order, and the next event is sent', async () => {
    const { publish, ended, receiver } = await start('while (w.payload.loop);', { endpoint: { ordered: true } });
    const ids = [];
    for (const loop of [true, true, false]) ids.push((await publish({ data: { loop } })).deliveryId);
    expect((await Promise.all(ids.map(ended))).map(({ status }) => status)).toEqual(['failed', 'failed', 'delivered']);
    expect(receiver.requests).toHaveLength(1);
  });
});

test.concurrent(
  "a viewer sees nothing that may be a token, and erasure leaves nothing of the script's request",
  async () => {
    const { api, path, endpoint, tenantId, deliver } = await scenario({
      answers: [({ url, headers }) => ({ status: 200, body: `${url} ${headers['x-key']}` })],
      endpoint: {
        transform: handlerOf("w.url += '/T0KEN-in-path?who=' + w.payload.who; w.headers['X-Key'] = w.env.KEY"),
        transform_variables: { KEY: 'T0KEN-in-variable' },
      },
    });
    const { id, event_id } = await deliver({ data: { who: 'Marker-Ada' } });
    const viewer = scenario.service.apiAs((await api.post('/v1/api-keys', { role: 'viewer' })).key);
    const seen = await Promise.all(
      [path, `/v1/deliveries/${id}`, `/v1/audit?target_id=${endpoint.id}`].map((it) => viewer.get(it)),
    );
    expect(JSON.stringify(seen)).not.toContain('T0KEN');
    expect(seen).toMatchObject([
      { transform: '***' },
      { request_body: '{"who":"Marker-Ada"}' },
      { data: [{ new: { transform: '***' } }] },
    ]);
    const preview = { endpoint_id: endpoint.id, event: event_id };
    expect((await viewer.request('POST', '/v1/transformations/preview', preview)).status).toBe(403);
    expect((await api.post('/v1/transformations/preview', preview)).url).toBe(
      `${endpoint.url}/T0KEN-in-path?who=Marker-Ada`,
    );

    await api.delete(`/v1/events/${event_id}/content?tenant_id=${tenantId}`);
    expect(JSON.stringify(await api.get(`/v1/deliveries/${id}`))).not.toContain('Marker-Ada');
    expect((await api.request('POST', '/v1/transformations/preview', preview)).status).toBe(410);
  },
);

test.concurrent('the error for an event with personal data names only the line', async () => {
  const { deliver } = await scenario({
    endpoint: { pii_enabled: true, transform: handlerOf('throw new Error(w.payload)') },
  });
  const { error_message } = await deliver({ data: 'Ada', contains_pii: true });
  expect(error_message).toMatch(/^The script failed at line 2: its error is left out/);
});

test.concurrent('a test send runs the script, unless that is switched off', async () => {
  const { api, path, receiver } = await scenario({
    endpoint: { transform: handlerOf('w.cancel = w.payload.skip; w.payload = [w.payload.list.length]') },
  });
  const send = (data) => api.post(`${path}/test`, { data });
  expect(await send({ list: [1] })).toMatchObject({ error_class: null, request_body: '[1]' });
  expect(await send({ list: [], skip: true })).toMatchObject({ error_class: 'skipped', response_status: null });
  expect(await send({})).toMatchObject({ error_class: 'transform', error_message: expect.stringContaining('line 2') });
  await api.patch(path, { transform_enabled: false });
  await send({});
  expect(receiver.requests.map(({ body }) => JSON.parse(body))).toEqual([[1], expect.objectContaining({ data: {} })]);
});
