const { until } = require('../../support/until');
const { useCheckedScenarios } = require('../checked-scenarios');
const { ONE_ATTEMPT, THREE_QUICK_ATTEMPTS } = require('../short-policies');

const scenario = useCheckedScenarios();

test.concurrent('an error is a problem document', async () => {
  const { headers, body } = await scenario.service.api.request('POST', '/v1/events', { data: 1 });
  expect(headers.get('content-type')).toMatch(/^application\/problem\+json/);
  expect(body).toEqual({
    type: expect.any(String),
    title: expect.any(String),
    status: 422,
    code: 'invalid_request',
    detail: 'type: is required',
    field: 'type',
  });
});

test.concurrent('an unknown path is 404, and an unknown method 405 with those allowed', async () => {
  const { api } = scenario.service;
  expect(await api.outcome('GET', '/v1/nothing')).toBe('404 not_found');
  const { status, headers } = await api.request('PUT', '/v1/events', {});
  expect([status, ...headers.get('allow').split(', ')]).toEqual(expect.arrayContaining([405, 'GET', 'POST']));
});

test.concurrent('every answer has a request id of its own', async () => {
  const { api, apiAs } = scenario.service;
  const answers = await Promise.all([
    ...['/healthz', '/readyz', '/v1/me', '/v1/nothing', '/v1/events/%ff'].map((path) => api.request('GET', path)),
    api.request('POST', '/v1/events', '{'),
    api.request('POST', '/v1/events', { type: 'nobody.wants', data: 1 }),
    apiAs(undefined).request('GET', '/v1/me'),
  ]);
  expect(new Set(answers.map(({ headers }) => headers.get('x-request-id')).filter(Boolean)).size).toBe(answers.length);
});

test.concurrent('each attempt is one log line, with no payload, answer or secret', async () => {
  const answers = [{ status: 503, body: 'private answer' }, 200];
  const s = await scenario({ policy: THREE_QUICK_ATTEMPTS, answers });
  await s.api.patch(s.path, { url: `${s.receiver.url}?token=private` });
  const { id, event_id } = await s.deliver({ data: 'private payload' });
  const logged = () => scenario.service.output.filter((line) => line.includes(id));
  await until(() => logged().length >= 2);
  const line = { msg: 'attempt', delivery_id: id, event_id, endpoint_id: s.endpoint.id, tenant_id: s.tenantId };
  expect(logged().map((text) => JSON.parse(text))).toMatchObject([
    { ...line, attempt: 1, response_status: 503, error_class: 'http_5xx' },
    { ...line, attempt: 2, response_status: 200, error_class: null },
  ]);
  expect(logged().join()).not.toMatch(/private|whsec_/);
});

test.concurrent("a publisher's traceparent reaches the receiver on each attempt, unless it is malformed", async () => {
  const s = await scenario({ policy: THREE_QUICK_ATTEMPTS, answers: [500, 200] });
  const traceparent = '00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01';
  const event = { tenant_id: s.tenantId, type: 'invoice.paid', data: {} };
  await s.api.post('/v1/events', event, { traceparent });
  await s.receiver.received(2);
  await s.api.post('/v1/events/batch', { events: [event] }, { traceparent });
  await s.receiver.received(3);
  await s.api.post('/v1/events', event, { traceparent: 'nonsense' });
  const traces = (await s.receiver.received(4)).map(({ headers }) => headers.traceparent);
  expect(traces).toEqual([traceparent, traceparent, traceparent, undefined]);
});

test.concurrent('/metrics needs an admin key, and has no label that grows with tenants', async () => {
  const s = await scenario({ policy: ONE_ATTEMPT, answers: [302], ownerKey: {} });
  await s.deliver();
  const others = [scenario.service.apiAs(undefined), s.owner, (await s.addKey({ role: 'publisher' })).api];
  const outcomes = await Promise.all(others.map((api) => api.outcome('GET', '/metrics')));
  expect(outcomes).toEqual(['401 unauthorized', '403 forbidden', '403 forbidden']);

  const { text, headers } = await until(async () => {
    const answer = await s.api.request('GET', '/metrics');
    expect(answer.text).toMatch(/^hookline_attempts_total\{outcome="redirect_blocked"\} [1-9]\d*$/m);
    return answer;
  });
  expect(headers.get('content-type')).toMatch(/^text\/plain/);
  expect(text).toMatch(/^hookline_endpoints\{status="active"\} [1-9]/m);
  expect(text).not.toMatch(new RegExp(`${s.tenantId}|${s.endpoint.id}|invoice`));
});

test.concurrent('the description and the health checks need no key', async () => {
  const anybody = scenario.service.apiAs(undefined);
  for (const path of ['/openapi.json', '/healthz', '/readyz']) expect(await anybody.outcome('GET', path)).toBe('200');
});
