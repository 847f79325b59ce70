const { until } = require('../../support/until');
const { useCheckedScenarios } = require('../checked-scenarios');
const { ONE_ATTEMPT, RETRY_IN_AN_HOUR, THREE_QUICK_ATTEMPTS } = require('../short-policies');

const HOUR_MS = 3_600_000;

const scenario = useCheckedScenarios();

test.concurrent('a delivery shows its attempts, oldest first, with what was sent and answered', async () => {
  const failure = { status: 503, headers: { 'X-Served-By': 'web-1' }, body: 'x'.repeat(5000) };
  const s = await scenario({ policy: THREE_QUICK_ATTEMPTS, answers: [failure, { status: 200, body: 'thanks' }] });
  const { attempts, request_body, upcoming, transformed, ...row } = await s.deliver({ id: 'logged' });
  expect(row).toMatchObject({
    tenant_id: s.tenantId,
    event_id: 'logged',
    endpoint_id: s.endpoint.id,
    status: 'delivered',
    attempt_count: 2,
    response_status: 200,
    duration_ms: attempts[1].duration_ms,
    error_class: null,
    next_attempt_at: null,
    replay_of: null,
    workflow_id: `delivery-${row.id}`,
  });
  expect(await s.api.list(`${s.path}/deliveries`)).toEqual([row]);
  expect([request_body, upcoming, transformed]).toEqual([s.receiver.requests[0].body, [], false]);
  expect(attempts).toMatchObject([
    {
      number: 1,
      response_status: 503,
      error_class: 'http_5xx',
      error_message: expect.stringContaining('503'),
      url: s.receiver.url,
      remote_ip: '127.0.0.1',
      response_headers: { 'x-served-by': 'web-1' },
      response_body: 'x'.repeat(4096),
    },
    { number: 2, response_status: 200, error_class: null, error_message: null, response_body: 'thanks' },
  ]);
  expect(s.receiver.requests).toMatchObject(attempts.map(({ request_headers }) => ({ headers: request_headers })));
});

test.concurrent('a pending delivery says what it waits for, and which attempts are to come', async () => {
  const s = await scenario({ policy: RETRY_IN_AN_HOUR, answers: [500] });
  const { attempts, next_attempt_at, upcoming, waiting_for } = await s.failOnce();
  const failedAt = Date.parse(attempts[0].started_at) + attempts[0].duration_ms;
  const hoursLater = (hours) => new Date(failedAt + hours * HOUR_MS).toISOString();
  expect([waiting_for, next_attempt_at]).toEqual(['retry', hoursLater(1)]);
  expect(upcoming).toEqual([2, 3].map((number) => ({ number, at: hoursLater(number - 1) })));
});

test.concurrent('each filter, alone or with another, finds just its rows under each path', async () => {
  const s = await scenario({ answers: [({ body }) => JSON.parse(body).data] });
  const usePolicy = (policy) => s.api.put(`/v1/policies/${s.tenantId}`, policy);
  await usePolicy(ONE_ATTEMPT);
  await s.api.patch(s.path, { policy: s.tenantId });
  const [paid, voided] = ['paid', 'voided'].map((name) => `${s.tenantId}.${name}`);
  const delivered = await s.deliver({ type: paid, data: 200 });
  const dead = await s.deliver({ type: paid, data: 500 });
  const failed = await s.deliver({ type: voided, data: 410 });
  await usePolicy({ ...ONE_ATTEMPT, final_status: 'exhausted' });
  const exhausted = await s.deliver({ type: voided, data: 404 });
  await usePolicy(RETRY_IN_AN_HOUR);
  const pending = await s.failOnce({ type: paid, data: 500 });
  const cancelled = await s.failOnce({ type: voided, data: 404 });
  await s.api.post(`/v1/deliveries/${cancelled.id}/cancel`);

  const byStatus = Object.entries({ delivered, dead, failed, exhausted, pending, cancelled });
  const cases = [
    ...byStatus.map(([status, row]) => [`status=${status}`, [row]]),
    ['status=undelivered', [exhausted, failed, dead]],
    ['error_class=http_5xx', [pending, dead]],
    ['error_class=http_4xx&status=undelivered', [exhausted]],
    [`event_type=${paid}`, [pending, dead, delivered]],
    [`event_type=${voided}&status=undelivered`, [exhausted, failed]],
    [`event_id=${dead.event_id}`, [dead]],
    [`event_id=${dead.event_id}&status=delivered`, []],
    [`since=${pending.created_at}`, [cancelled, pending]],
    [`until=${dead.created_at}`, [dead, delivered]],
    [`since=${failed.created_at}&until=${pending.created_at}&status=undelivered`, [exhausted, failed]],
    ['since=9999-01-01', []],
    ['until=1960-01-01', []],
  ];
  const paths = [
    `${s.path}/deliveries?`,
    `/v1/deliveries?tenant_id=${s.tenantId}&`,
    `/v1/deliveries?endpoint_id=${s.endpoint.id}&`,
  ];
  for (const [query, rows] of cases) {
    const expected = { query, ids: rows.map(({ id }) => id) };
    for (const path of paths) expect({ query, ids: await s.api.ids(path + query, { limit: 2 }) }).toEqual(expected);
    const ofAllTenants = await s.api.list(`/v1/deliveries?${query}`);
    expect({ query, ids: ofAllTenants.filter((row) => row.tenant_id === s.tenantId).map(({ id }) => id) }).toEqual(
      expected,
    );
  }
});

test.concurrent("a deleted endpoint's deliveries stay in the log", async () => {
  const s = await scenario({ policy: ONE_ATTEMPT });
  const { id } = await s.deliver();
  await s.api.delete(s.path);
  expect(await s.api.ids(`/v1/deliveries?tenant_id=${s.tenantId}`)).toEqual([id]);
  expect((await s.api.get(`/v1/deliveries/${id}`)).attempts).toHaveLength(1);
});

test.concurrent('deliveries that run out fold into one open alert, until it is acknowledged', async () => {
  const s = await scenario({ policy: ONE_ATTEMPT, answers: [500] });
  const alerts = (query = '') => s.api.list(`/v1/alerts?tenant_id=${s.tenantId}${query}`, { limit: 1 });
  await s.publishMany(3);
  const [alert] = await until(async () => (await alerts())[0]?.count === 3 && alerts());
  expect(alert).toMatchObject({ kind: 'delivery_exhausted', endpoint_id: s.endpoint.id, acknowledged_at: null });

  const acknowledged = await s.api.post(`/v1/alerts/${alert.id}/acknowledge`);
  expect(await s.api.post(`/v1/alerts/${alert.id}/acknowledge`)).toEqual(acknowledged);
  await s.deliver();
  await until(async () => (await alerts()).length === 2);
  await s.api.post(`${s.path}/disable`);
  expect(await alerts('&status=acknowledged')).toEqual([acknowledged]);
  expect(await alerts('&status=open')).toMatchObject([{ kind: 'endpoint_disabled' }, { kind: alert.kind, count: 1 }]);
  expect(await alerts('&kind=endpoint_disabled')).toHaveLength(1);
});
