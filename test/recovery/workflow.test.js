// Recoveries on a running service, with their workflows and real receivers.
const { useScenarios } = require('../support/scenario');
const { until } = require('../support/until');

const scenario = useScenarios();
const since = '2020-01-01';
const ONE_ATTEMPT = { extends: 'standard', retry: { delays: [] }, while_inactive: 'fail' };

const workflowOf = ({ workflow_id }) => scenario.service.temporal().workflow.getHandle(workflow_id);

async function afterOutage(count, first_attempt, endpoint) {
  const s = await scenario({ policy: { ...ONE_ATTEMPT, first_attempt }, answers: [204], endpoint });
  await s.api.post(`${s.path}/pause`);
  const events = Array.from({ length: count }, () => ({ tenant_id: s.tenantId, type: 'invoice.paid', data: {} }));
  await s.api.post('/v1/events/batch', { events });
  await s.endpointWhen(({ backlog }) => backlog.pending === 0);
  await s.api.post(`${s.path}/resume`);
  const when = ({ id }, fields) =>
    until(async () => {
      const recovery = await s.api.get(`/v1/recoveries/${id}`);
      expect(recovery).toMatchObject(fields);
      return recovery;
    });
  return { ...s, when };
}

test.concurrent.each(['workflow', 'direct'])('the workflow ends by saying what arrived (%s)', async (mode) => {
  const s = await afterOutage(10, mode, { max_in_flight: 1 });
  s.receiver.answerWith(500, 500, 204);
  const recovery = await s.api.post('/v1/recoveries', { since, tenant_id: s.tenantId });
  await s.when(recovery, { status: 'completed', arrived: 8, failed: 2, pending: 0 });
  expect(await workflowOf(recovery).result()).toBe('10 of 10 events replayed: 8 arrived, 2 failed.');
  expect((await s.api.get(`${s.path}/deliveries?status=missed`)).data).toHaveLength(2);
  expect(s.receiver.requests).toHaveLength(10);
});

test.concurrent('a waiting recovery has no short timer, and outlives the termination of its workflow', async () => {
  const s = await afterOutage(6, 'direct', { rate_limit: { count: 1, per: '1d' } });
  const recovery = await s.api.post(`${s.path}/recoveries`, { since });
  await s.when(recovery, { waiting_for: 'turn' });
  await s.api.post(`${s.path}/pause`);
  const { replayed } = await s.when(recovery, { waiting_for: 'endpoint' });
  const timers = await until(async () => {
    const { events } = await workflowOf(recovery).fetchHistory();
    return events.at(-1).timerStartedEventAttributes && events.flatMap((it) => it.timerStartedEventAttributes ?? []);
  });
  expect(new Set(timers.map((timer) => Number(timer.startToFireTimeout.seconds)))).toEqual(new Set([86_400]));
  expect(await workflowOf(recovery).query('progress')).toMatchObject({ status: 'running', total: 6, replayed });

  await workflowOf(recovery).terminate();
  await s.api.patch(s.path, { rate_limit: null, status: 'active' });
  await s.when(recovery, { status: 'completed', replayed: 6, pending: 0 });
});

test.concurrent('a replay that arrives cancels the retry that the first delivery still waits for', async () => {
  const s = await scenario({ policy: { extends: 'standard', retry: { delays: ['1h'] } }, answers: [503, 204] });
  const { id, deliveryId } = await s.publish();
  await s.deliveryWhen(deliveryId, { attempt_count: 1 });
  const replay = await s.api.post(`${s.path}/deliveries/${id}/replay`);
  const first = await s.ended(deliveryId);
  expect(first).toMatchObject({ status: 'cancelled', recovered_by: replay.id });
  await until(async () => (await workflowOf(first).describe()).status.name !== 'RUNNING');
});
