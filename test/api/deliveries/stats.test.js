const { until } = require('../../support/until');
const { useCheckedScenarios } = require('../checked-scenarios');
const { ONE_ATTEMPT, RETRY_IN_AN_HOUR } = require('../short-policies');

const scenario = useCheckedScenarios();

test.concurrent('stats count what was delivered, retried and failed, in every range', async () => {
  const s = await scenario({ policy: RETRY_IN_AN_HOUR, answers: [500, 200] });
  await s.api.put(`/v1/policies/${s.tenantId}-once`, ONE_ATTEMPT);
  const failing = await s.addEndpoint({ answers: [500], endpoint: { policy: `${s.tenantId}-once` } });
  await s.failOnce();
  await s.publishMany(2);
  const { api } = await s.addKey();
  const totals = { delivered: 2, retried: 1, failed: 3 };
  await until(async () => {
    expect((await api.get('/v1/stats')).totals).toMatchObject(totals);
    return true;
  });

  for (const [range, hours] of Object.entries({ '1h': 1, '24h': 24, '7d': 168, '30d': 720 })) {
    const { series, bucket_seconds, ...rest } = await api.get(`/v1/stats?range=${range}`);
    expect(rest).toMatchObject({
      totals,
      backlog: { pending: 1, queued: 0, in_flight: 0 },
      endpoints: { active: 2 },
    });
    expect(series.length * bucket_seconds).toBe(hours * 3600);
    expect(series.reduce((sum, bucket) => sum + bucket.failed, 0)).toBe(3);
    expect(Date.parse(series[1].at) - Date.parse(series[0].at)).toBe(bucket_seconds * 1000);
  }
  expect(await api.get(`/v1/stats?endpoint_id=${failing.endpoint.id}`)).toMatchObject({
    totals: { delivered: 0, retried: 0, failed: 3 },
    backlog: { pending: 0 },
    open_alerts: 1,
  });
});

test.concurrent("stats show a paused endpoint's backlog, and nothing of other tenants", async () => {
  const s = await scenario();
  await s.api.post(`${s.path}/pause`);
  await s.publishMany(4);
  expect(await s.api.get(`/v1/stats?tenant_id=${s.tenantId}`)).toMatchObject({
    totals: { delivered: 0, retried: 0, failed: 0 },
    backlog: { pending: 4, in_flight: 0, oldest_queued_at: null },
    endpoints: { active: 0, paused: 1, disabled: 0, failing: 0 },
    open_alerts: 0,
  });
});

test.concurrent("stats tell since when an active endpoint's backlog has been due", async () => {
  const s = await scenario({ policy: ONE_ATTEMPT, endpoint: { rate_limit: { count: 1, per: '1d' } } });
  await s.deliver();
  const waiting = await s.deliveryWhen((await s.publish()).deliveryId, { waiting_for: 'rate_limit' });
  await s.publish();
  const { backlog } = await s.api.get(`/v1/stats?tenant_id=${s.tenantId}`);
  expect(backlog).toMatchObject({ queued: 2, oldest_queued_at: waiting.next_attempt_at });
});
