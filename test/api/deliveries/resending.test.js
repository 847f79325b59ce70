const { until } = require('../../support/until');
const { useCheckedScenarios } = require('../checked-scenarios');
const { ONE_ATTEMPT, RETRY_IN_AN_HOUR, THREE_QUICK_ATTEMPTS } = require('../short-policies');

const scenario = useCheckedScenarios();

const workflowEnded = async ({ workflow_id }) => {
  const workflow = scenario.service.temporal().workflow.getHandle(workflow_id);
  await until(async () => (await workflow.describe()).status.name !== 'RUNNING');
};

test.concurrent('a replay is a new delivery with a full schedule, and the old one is left as it was', async () => {
  const s = await scenario({ policy: THREE_QUICK_ATTEMPTS, answers: [500] });
  const old = await s.deliver();
  const { status, body } = await s.api.request('POST', `${s.path}/deliveries/${old.event_id}/replay`);
  expect(status).toBe(202);
  expect(body).toMatchObject({ event_id: old.event_id, replay_of: old.id, status: 'pending', attempt_count: 0 });
  expect(await s.ended(body.id)).toMatchObject({ attempt_count: 3, workflow_id: `delivery-${body.id}` });
  expect(await s.api.get(`/v1/deliveries/${old.id}`)).toEqual(old);
});

test.concurrent('a replay goes ahead of the backlog', async () => {
  const s = await scenario({ policy: { ...ONE_ATTEMPT, timeout: '2m' }, endpoint: { max_in_flight: 1 } });
  const old = await s.deliver();
  let release;
  s.receiver.answerWith(() => new Promise((resolve) => (release = resolve)), 204);
  await s.publishMany(6);
  await s.receiver.received(2);
  await s.api.post(`${s.path}/deliveries/${old.event_id}/replay`);
  release(204);
  expect((await s.receiver.received(3))[2].headers['webhook-id']).toBe(old.event_id);
});

test.concurrent('a replay needs an active endpoint, and an event that was meant for it', async () => {
  const s = await scenario({ policy: ONE_ATTEMPT });
  const { event_id } = await s.deliver();
  const later = await s.addEndpoint();
  const replay = ({ path }, id) => s.api.outcome('POST', `${path}/deliveries/${id}/replay`);
  expect([await replay(s, 'unknown'), await replay(later, event_id)]).toEqual(Array(2).fill('404 not_found'));
  for (const change of ['pause', 'disable']) {
    await s.api.post(`${s.path}/${change}`);
    expect(await replay(s, event_id)).toBe('409 endpoint_not_active');
  }
  expect(await s.api.ids(`/v1/deliveries?tenant_id=${s.tenantId}`)).toHaveLength(1);
});

test.concurrent('retry makes the next attempt now, and the schedule goes on from it', async () => {
  const s = await scenario({ policy: RETRY_IN_AN_HOUR, answers: [500, 500, 200] });
  const { id } = await s.failOnce();
  expect(await s.api.post(`/v1/deliveries/${id}/retry`)).toMatchObject({ id });
  expect(await s.deliveryWhen(id, { attempt_count: 2 })).toMatchObject({ status: 'pending', waiting_for: 'retry' });
  await s.api.post(`/v1/deliveries/${id}/retry`);
  const delivered = await s.ended(id);
  expect(delivered).toMatchObject({ status: 'delivered', attempt_count: 3 });
  await workflowEnded(delivered);
  expect(s.receiver.requests).toHaveLength(3);
});

test.concurrent('cancelling stops a pending delivery and its workflow, for good', async () => {
  const s = await scenario({ policy: RETRY_IN_AN_HOUR, answers: [500] });
  const pending = await s.failOnce();
  const path = `/v1/deliveries/${pending.id}`;
  expect(await s.api.post(`${path}/cancel`)).toMatchObject({ status: 'cancelled', next_attempt_at: null });
  await workflowEnded(pending);
  for (const action of ['cancel', 'retry']) {
    expect(await s.api.outcome('POST', `${path}/${action}`)).toBe('409 delivery_not_pending');
  }
  expect(s.receiver.requests).toHaveLength(1);
});

test.concurrent('a call in flight when its delivery is cancelled is logged, and changes nothing', async () => {
  let release;
  const s = await scenario({ answers: [() => new Promise((resolve) => (release = resolve))] });
  const { deliveryId } = await s.publish();
  await s.receiver.received(1);
  await s.api.post(`/v1/deliveries/${deliveryId}/cancel`);
  release(500);
  const logged = await s.deliveryWhen(deliveryId, ({ attempts }) => attempts.length === 1);
  expect(logged).toMatchObject({ status: 'cancelled', next_attempt_at: null });
});

test.concurrent('a test send goes out once in any status, and answers with the attempt', async () => {
  const s = await scenario({ answers: [{ status: 200, body: 'hello' }] });
  for (const change of ['resume', 'pause', 'disable']) {
    await s.api.post(`${s.path}/${change}`);
    const { status, body } = await s.api.request('POST', `${s.path}/test`);
    expect([status, body]).toMatchObject([200, { number: 1, response_status: 200, response_body: 'hello' }]);
  }
  await s.api.post(`${s.path}/test`, '{"type":"my.sample","data":{"n": 1.0}}');
  expect(s.receiver.requests).toHaveLength(4);
  expect(s.receiver.requests[3].body).toMatch(/"type":"my.sample".*"data":\{"n": 1.0\}\}$/);
});

test.concurrent('a test send counts toward no rule, and leaves no delivery or event', async () => {
  const s = await scenario({ policy: { ...RETRY_IN_AN_HOUR, disable: { consecutive_failures: 2 } }, answers: [500] });
  const { id, event_id } = await s.failOnce();
  s.receiver.answerWith(410, 500, 200);
  for (const error_class of ['gone', 'http_5xx', null]) {
    expect(await s.api.post(`${s.path}/test`)).toMatchObject({ error_class });
    expect(await s.api.get(s.path)).toMatchObject({ status: 'active', consecutive_failures: 1 });
  }
  expect(await s.api.ids(`${s.path}/deliveries`)).toEqual([id]);
  expect(await s.api.ids(`/v1/events?tenant_id=${s.tenantId}`)).toEqual([event_id]);
});

test.concurrent('a tenant may have 16 test sends open at once', async () => {
  const [s, other] = await Promise.all([scenario({ policy: { timeout: '2m' } }), scenario()]);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  s.receiver.answerWith(() => released);
  const send = ({ api, path }) => api.outcome('POST', `${path}/test`);
  const open = Array.from({ length: 16 }, () => send(s));
  await s.receiver.received(16);
  expect([await send(s), await send(other)]).toEqual(['503 unavailable', '200']);
  release(204);
  await Promise.all(open);
  expect(await send(s)).toBe('200');
});
