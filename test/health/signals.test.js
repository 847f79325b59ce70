// Changing an endpoint's status, by the API and through its workflow.
const { execFile } = require('node:child_process');
const { promisify } = require('node:util');
const { useVariants } = require('../conformance/variants');
const { until } = require('../support/until');
const { endpointWorkflowOf, reviewedHealth, untilClosed } = require('./workflows');

const TWO_FAILURES = { retry: null, disable: { consecutive_failures: 2 } };

const RESUMES = {
  PATCH: ({ api, path }) => api.request('PATCH', path, { status: 'active' }),
  POST: ({ api, path }) => api.request('POST', `${path}/resume`),
  'a signal': async (s) => (await endpointWorkflowOf(s)).signal('resume'),
  'the temporal program'({ service, endpoint }) {
    const command = `workflow signal --workflow-id endpoint-${endpoint.id} --name resume`;
    return promisify(execFile)(process.env.TEMPORAL_CLI_PATH, [
      ...command.split(' '),
      '--address',
      service.temporalAddress,
    ]);
  },
};

const [{ scenario }] = useVariants('standard');

test.concurrent.each(Object.keys(RESUMES))(
  'resuming by %s needs a place in the quota, and starts afresh',
  async (way) => {
    const s = await scenario({ policy: TWO_FAILURES, tenant: { endpoint_quota: 1 }, answers: [500] });
    await Promise.all([s.deliver(), s.deliver()]);
    await s.endpointWhen({ status: 'disabled' });
    const other = await s.addEndpoint();

    const answer = await RESUMES[way](s);
    const health = await reviewedHealth(s);
    expect(health.status).toBe('disabled');
    expect(answer?.body?.detail ?? health.last_refusal).toMatch(/quota/);

    await s.api.post(`${other.path}/pause`);
    await RESUMES[way](s);
    expect(await s.endpointWhen({ status: 'active' })).toMatchObject({
      disabled_reason: null,
      consecutive_failures: 0,
    });
    await s.deliver();
    expect(await reviewedHealth(s)).toMatchObject({ status: 'active', consecutive_failures: 1, last_refusal: null });
  },
);

test.concurrent('resuming an active endpoint keeps its count', async () => {
  const s = await scenario({ policy: TWO_FAILURES, answers: [500] });
  await s.deliver();
  await RESUMES.POST(s);
  await RESUMES['a signal'](s);
  expect(await reviewedHealth(s)).toMatchObject({ status: 'active', consecutive_failures: 1 });
});

test.concurrent('the signals pause and disable do what the API does, in the order sent', async () => {
  const s = await scenario();
  const workflow = await endpointWorkflowOf(s);
  await workflow.signal('pause');
  expect(await s.endpointWhen({ status: 'paused' })).toMatchObject({ disabled_reason: null });
  for (const signal of ['resume', 'pause', 'resume', 'disable']) await workflow.signal(signal);
  expect(await reviewedHealth(s)).toMatchObject({ status: 'disabled', disabled_reason: 'manual' });
  expect(await s.api.get(s.path)).toMatchObject({ status: 'disabled', disabled_reason: 'manual', locked: true });
});

test.concurrent('the query health follows a streak and a change by the API, unprompted', async () => {
  const s = await scenario({ policy: { retry: null }, answers: [500] });
  const workflow = await endpointWorkflowOf(s);
  await s.deliver();
  const { health, workflow_id } = await s.api.get(s.path);
  expect(workflow_id).toBe(workflow.workflowId);
  await until(async () => (await workflow.query('health')).failing_since === health.failing_since);
  await s.api.post(`${s.path}/pause`);
  await until(async () => (await workflow.query('health')).status === 'paused');
});

test.concurrent("an endpoint's workflow ends when it is deleted", async () => {
  const s = await scenario();
  const workflow = await endpointWorkflowOf(s);
  await s.api.delete(s.path);
  await untilClosed(workflow, 'COMPLETED');
  expect(await workflow.result()).toMatch(/deleted/);
});
