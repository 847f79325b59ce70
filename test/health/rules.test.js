// The four disabling rules, each up to its edge and then over it.
const { attemptOnce } = require('../conformance/timeline');
const { useVariants } = require('../conformance/variants');
const { until } = require('../support/until');
const { endpointWorkflowOf, reviewedHealth } = require('./workflows');

const ACTIVE = { status: 'active', disabled_reason: null };
const ONE_LONG_WAIT = { delays: ['1h'] };

/** A policy with one attempt a delivery, and no disabling rule but these. */
const only = (rules, changes) => ({ retry: null, disable: { no_success_for: null, gone: null, ...rules }, ...changes });

/** Has each status be the answer to one new event, in turn. */
async function answer(s, ...statuses) {
  for (const status of statuses) {
    s.receiver.answerWith({ status, headers: { 'retry-after': '1' } });
    const { id } = await attemptOnce(s);
    // Otherwise it would be sent again, and take the next event's status.
    if (status === 429) await s.api.post(`/v1/deliveries/${id}/cancel`);
  }
}

async function disabling(s) {
  const { disabled_reason, status_changed_at } = await s.endpointWhen({ status: 'disabled' });
  return { reason: disabled_reason, at: Date.parse(status_changed_at) };
}

const [{ scenario }] = useVariants('standard');

test.concurrent('a delivered delivery keeps an endpoint active until it leaves the window', async () => {
  const s = await scenario({ policy: only({ all_dead_within: '14s' }), answers: [204, 500] });
  const deliveredAt = Date.parse((await s.deliver()).created_at);
  await until(() => Date.now() > deliveredAt + 9000);
  await s.deliver();
  const { reason, at } = await disabling(s);
  expect(reason).toBe('auto_7_day_all_dead');
  expect(at - deliveredAt).toBeGreaterThanOrEqual(14_000);
});

test.concurrent('time without success counts from the first failure after a success, and spares the idle', async () => {
  const s = await scenario({ policy: only({ no_success_for: '8s' }, { first_attempt: 'direct' }) });
  const idle = await s.addEndpoint({ endpoint: { event_types: ['nothing.ever'] } });
  await answer(s, 500, 204, 500);
  const { health } = await s.api.get(s.path);
  expect(Date.parse(health.failing_since)).toBeGreaterThanOrEqual(s.receiver.requests[2].at);
  const { reason, at } = await disabling(s);
  expect(reason).toBe('auto_no_success');
  expect(at - Date.parse(health.failing_since)).toBeGreaterThanOrEqual(8000);
  expect(await reviewedHealth({ ...s, ...idle })).toMatchObject(ACTIVE);
});

test.concurrent('a policy that is made stricter applies to a streak under way', async () => {
  const s = await scenario({ policy: only({ no_success_for: '5d' }) });
  await answer(s, 500);
  await reviewedHealth(s);
  await s.api.put(`/v1/policies/${s.policyName}`, only({ no_success_for: '1s' }));
  expect(await disabling(s)).toMatchObject({ reason: 'auto_no_success' });
});

test.concurrent('failures in a row are counted exactly: a 2xx resets, a 410 counts, a 429 does neither', async () => {
  const s = await scenario({ policy: only({ consecutive_failures: 4 }) });
  await answer(s, 500, 500, 500, 204, 404, 429, 410, 302, 429);
  expect(await reviewedHealth(s)).toMatchObject({ ...ACTIVE, consecutive_failures: 3 });
  await answer(s, 500);
  expect(await disabling(s)).toMatchObject({ reason: 'auto_consecutive_failures' });
});

test.concurrent('no failure is lost from the count when many come at once', async () => {
  const s = await scenario({
    policy: only({ consecutive_failures: 201 }, { first_attempt: 'direct' }),
    answers: [500],
  });
  await s.api.post('/v1/events/batch', { events: Array(200).fill({ tenant_id: s.tenantId, type: 'a.b', data: 1 }) });
  await s.endpointWhen({ consecutive_failures: 200 });
  expect(await reviewedHealth(s)).toMatchObject(ACTIVE);
  await s.deliver();
  expect(await disabling(s)).toMatchObject({ reason: 'auto_consecutive_failures' });
  expect(s.receiver.requests).toHaveLength(201);
});

test.concurrent('deliveries that made no call, and test sends, count toward nothing', async () => {
  const s = await scenario({ policy: only({ consecutive_failures: 1, gone: { count: 1 } }), answers: [410] });
  expect(await s.api.post(`${s.path}/test`, {})).toMatchObject({ response_status: 410 });
  const resolveTo = await s.nameHost();
  resolveTo('::1');
  expect(await s.deliver()).toMatchObject({ error_class: 'ssrf_rejected' });
  expect(await reviewedHealth(s)).toMatchObject({ ...ACTIVE, consecutive_failures: 0, recent_gone: 0 });
});

test.concurrent('410s are counted exactly, whatever comes between', async () => {
  const s = await scenario({ policy: only({ gone: { count: 3 } }) });
  await answer(s, 410, 204, 404, 410, 500);
  expect(await reviewedHealth(s)).toMatchObject({ ...ACTIVE, recent_gone: 2 });
  await answer(s, 410);
  expect(await disabling(s)).toMatchObject({ reason: 'auto_410_repeat' });
});

test.concurrent('a 410 older than the window no longer counts', async () => {
  const s = await scenario({ policy: only({ gone: { count: 2, within: '1s' } }) });
  await answer(s, 410);
  await s.endpointWhen(({ health }) => health.recent_gone === 0);
  await answer(s, 410);
  expect(await reviewedHealth(s)).toMatchObject({ ...ACTIVE, consecutive_failures: 2 });
});

test.concurrent('a pending delivery keeps an endpoint from being all dead, and a cancelled one does not', async () => {
  const s = await scenario({
    policy: only({ all_dead_within: '168s' }, { retry: ONE_LONG_WAIT }),
    answers: [500, 410],
  });
  const waiting = await attemptOnce(s);
  const { ended_at } = await s.deliver();
  await until(() => Date.now() > Date.parse(ended_at) + 1000);
  expect(await reviewedHealth(s)).toMatchObject(ACTIVE);
  const cancelled = await s.api.post(`/v1/deliveries/${waiting.id}/cancel`);
  const { reason, at } = await disabling(s);
  expect(reason).toBe('auto_7_day_all_dead');
  expect(at).toBeGreaterThan(Date.parse(cancelled.ended_at));
});

test.concurrent('cancelled deliveries alone disable nothing', async () => {
  const s = await scenario({ policy: only({ all_dead_within: '84s' }, { retry: ONE_LONG_WAIT }), answers: [500] });
  const { ended_at } = await s.api.post(`/v1/deliveries/${(await attemptOnce(s)).id}/cancel`);
  await until(() => Date.now() > Date.parse(ended_at) + 600);
  expect(await reviewedHealth(s)).toMatchObject(ACTIVE);
});

test.concurrent('no rule runs while an endpoint is paused, and a resume starts every count afresh', async () => {
  const s = await scenario({ policy: only({ consecutive_failures: 2, gone: { count: 2 } }) });
  await answer(s, 410);
  s.receiver.answerWith(() => s.api.post(`${s.path}/pause`).then(() => 410));
  await s.deliver();
  expect(await reviewedHealth(s)).toMatchObject({ status: 'paused' });
  await s.api.post(`${s.path}/resume`);
  await answer(s, 410);
  expect(await reviewedHealth(s)).toMatchObject({ ...ACTIVE, consecutive_failures: 1, recent_gone: 1 });
});

test.concurrent('what died before a resume does not count after it', async () => {
  const s = await scenario({
    policy: only({ all_dead_within: '84s' }, { retry: ONE_LONG_WAIT }),
    answers: [410, 500],
  });
  await s.deliver();
  await disabling(s);
  await s.api.post(`${s.path}/resume`);
  const { ended_at } = await s.api.post(`/v1/deliveries/${(await attemptOnce(s)).id}/cancel`);
  await until(() => Date.now() > Date.parse(ended_at) + 600);
  expect(await reviewedHealth(s)).toMatchObject(ACTIVE);
});

test.concurrent('a call from before a resume cannot undo it', async () => {
  const s = await scenario({ policy: only({ consecutive_failures: 1 }) });
  s.receiver.answerWith(async () => {
    await s.api.post(`${s.path}/disable`);
    await s.api.post(`${s.path}/resume`);
    return 500;
  });
  expect(await s.deliver()).toMatchObject({ status: 'dead' });
  expect(await reviewedHealth(s)).toMatchObject({ ...ACTIVE, consecutive_failures: 0 });
});

test.concurrent('counts and signals carry on when the workflow continues as new', async () => {
  const s = await scenario({ policy: only({ consecutive_failures: 3 }) });
  await answer(s, 500, 500);
  const workflow = await endpointWorkflowOf(s);
  const { runId } = await workflow.describe();
  for (let sent = 0; sent < 500; sent += 50)
    await Promise.all(Array.from({ length: 50 }, () => workflow.signal('news')));
  await until(async () => (await workflow.describe()).runId !== runId);
  expect(await reviewedHealth(s)).toMatchObject({ ...ACTIVE, consecutive_failures: 2 });
  await answer(s, 500);
  expect(await disabling(s)).toMatchObject({ reason: 'auto_consecutive_failures' });
  await workflow.signal('resume');
  expect(await s.endpointWhen(ACTIVE)).toMatchObject({ consecutive_failures: 0 });
});
