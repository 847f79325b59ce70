// A delivery as Temporal shows and steers it.
const { attemptOnce, quickRetries, replay } = require('../conformance/timeline');
const { useVariants } = require('../conformance/variants');
const { until } = require('../support/until');
const { endpointWorkflowOf, historyTextOf, reviewedHealth, untilClosed, workflowOf } = require('./workflows');

const MARK = 'confidential';

const [{ scenario }] = useVariants('standard');

async function sleepingDelivery(first_attempt) {
  const s = await scenario({
    policy: { first_attempt, timeout: '2m', retry: { delays: ['2h', '3h'], jitter: 0 } },
    answers: [503, 502, 204],
  });
  const { id } = await attemptOnce(s);
  const workflow = await workflowOf(s, `delivery-${id}`);
  const stateAfter = (attempts) =>
    until(async () => {
      const state = await workflow.query('state');
      return state.attempts === attempts && state;
    });
  return { ...s, id, workflow, stateAfter };
}

test.concurrent.each(['workflow', 'direct'])(
  'state says what comes next, and retryNow brings it on (%s)',
  async (first) => {
    const s = await sleepingDelivery(first);
    expect(await s.stateAfter(1)).toMatchObject({ status: 'pending', story: 'Attempt 1: HTTP 503. Wait 2 hours' });
    await s.workflow.signal('retryNow');
    expect(await s.stateAfter(2)).toMatchObject({ status: 'pending', story: 'Attempt 2: HTTP 502. Wait 3 hours' });
    expect(s.receiver.requests).toHaveLength(2);
    await s.workflow.signal('retryNow');
    expect(await s.ended(s.id)).toMatchObject({ status: 'delivered', attempt_count: 3 });
    expect(await s.workflow.result()).toBe('Attempt 3: HTTP 204. Delivered');
    expect(await historyTextOf(s.workflow)).toMatch(/HTTP 503\. Wait 2 hours[^]*HTTP 502\. Wait 3 hours/);
  },
);

test.concurrent.each(['workflow', 'direct'])('cancelling the workflow cancels the delivery (%s)', async (first) => {
  const s = await sleepingDelivery(first);
  await s.workflow.cancel();
  expect(await s.ended(s.id)).toMatchObject({ status: 'cancelled', attempt_count: 1, next_attempt_at: null });
  await untilClosed(s.workflow, 'CANCELLED');
});

test.concurrent('cancelling it during a retry still logs that call', async () => {
  const s = await sleepingDelivery('workflow');
  s.receiver.answerWith(async () => {
    await s.workflow.cancel();
    await s.deliveryWhen(s.id, { status: 'cancelled' });
    return 500;
  });
  await s.stateAfter(1);
  await s.workflow.signal('retryNow');
  expect(await s.deliveryWhen(s.id, ({ attempts }) => attempts.length === 2)).toMatchObject({ status: 'cancelled' });
});

test.concurrent('cancelling the delivery ends its workflow', async () => {
  const s = await sleepingDelivery('workflow');
  await s.stateAfter(1);
  await s.api.post(`/v1/deliveries/${s.id}/cancel`);
  await untilClosed(s.workflow, 'COMPLETED');
  expect(await s.workflow.result()).toMatch(/Cancelled$/);
});

test.concurrent("a retry through the API shows in the workflow's state", async () => {
  const s = await sleepingDelivery('workflow');
  await s.stateAfter(1);
  await s.api.post(`/v1/deliveries/${s.id}/retry`);
  expect(await s.stateAfter(2)).toMatchObject({ story: 'Attempt 2: HTTP 502. Wait 3 hours' });
  expect(s.receiver.requests).toHaveLength(2);
});

test.concurrent('deliveries can be searched by tenant, endpoint, event and type', async () => {
  const s = await scenario();
  const type = `${s.tenantId}.made`;
  const { workflow_id, event_id } = await s.deliver({ type });
  const attributes = { TenantId: s.tenantId, EndpointId: s.endpoint.id, EventId: event_id, EventType: type };
  for (const [name, value] of Object.entries(attributes)) {
    const query = `WorkflowType = 'delivery' AND ${name} = '${value}'`;
    const { value: found } = await until(async () => {
      const first = await s.service.temporal().workflow.list({ query })[Symbol.asyncIterator]().next();
      return first.value && first;
    });
    expect(found.workflowId).toBe(workflow_id);
  }
});

test.concurrent("no history holds a payload, a secret, a URL, a contact or a receiver's words", async () => {
  const s = await scenario({
    policy: { retry: quickRetries(2), disable: { consecutive_failures: 3 } },
    endpoint: { headers: { 'X-Token': `token-${MARK}` }, description: MARK, metadata: { note: MARK } },
  });
  const host = `${MARK}.test`;
  s.names.set(host, '127.0.0.1');
  await s.api.patch(s.path, {
    url: `${s.receiver.url.replace('127.0.0.1', `me:password-${MARK}@${host}`)}?key=key-${MARK}`,
  });
  const failWithWords = (_, response) => void response.writeHead(500, MARK, { 'x-why': MARK }).end(MARK);
  s.receiver.answerWith(failWithWords, (request, response) => {
    s.names.set(host);
    failWithWords(request, response);
  });
  const dead = await s.deliver({ data: { card: MARK }, ordering_key: MARK });
  expect(dead.attempts).toMatchObject([{ response_body: MARK }, {}, { error_message: expect.stringContaining(host) }]);
  await s.mail.received(s.contacts.technical[0]);

  await s.api.post(`${s.path}/resume`);
  s.names.set(host, '::1');
  const refused = await replay(s, dead);
  const recovery = await s.api.post(`${s.path}/recoveries`, { since: dead.created_at });
  const ended = await Promise.all(
    [dead.workflow_id, refused.workflow_id, `recovery-${recovery.id}`].map((id) => workflowOf(s, id)),
  );
  await Promise.all(ended.map((workflow) => workflow.result()));
  await reviewedHealth(s);

  const text = (await Promise.all([...ended, await endpointWorkflowOf(s)].map(historyTextOf))).join('\n');
  expect(text).toContain('Attempt 1: HTTP 500');
  expect(text).toContain("disabled: 3 attempts in a row have failed. Mail the tenant's contacts");
  const forbidden = [MARK, s.endpoint.secret.slice(6), s.contacts.technical[0], 'http://'];
  expect(forbidden.filter((it) => text.includes(it))).toEqual([]);
});
