// Each race has a tenant of its own, throws if the outcome is wrong, and leaves nothing pending. `apis` are clients for
// one or more API processes, over which it spreads the calls that compete.
const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { until } = require('../support/until');

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, at) => make(at)));

/** An endpoint whose receiver keeps every call open until it is answered through `open`. */
async function setUp({ apis: [api], receivers, firstAttempt }, rules) {
  const { id: tenant_id } = await api.post('/v1/tenants', {});
  await api.put(`/v1/policies/${tenant_id}`, { first_attempt: firstAttempt, timeout: '2m', ...rules });
  const open = [];
  const receiver = receivers.add(() => new Promise((answer) => open.push(answer)));
  const { id } = await api.post('/v1/webhook-endpoints', { tenant_id, url: receiver.url, policy: tenant_id });
  const endpointPath = `/v1/webhook-endpoints/${id}`;
  async function publish() {
    const event = await api.post('/v1/events', { tenant_id, type: 'race', data: {} });
    return `/v1/deliveries/${event.deliveries[0].id}`;
  }
  const logged = (path, count) =>
    until(() => api.get(path).then((delivery) => delivery.attempts.length >= count && delivery));
  return { api, receiver, open, endpointPath, publish, logged };
}

async function manySendersForOneRow(stage) {
  const { apis } = stage;
  const { receiver, open, publish, logged } = await setUp(stage, { retry: { delays: ['1h'] } });
  const path = await publish();
  await until(() => open[0]).then((answer) => answer(500));
  await logged(path, 1);

  const retryNow = () => times(6, (at) => apis[at % apis.length].post(`${path}/retry`));
  await retryNow();
  await until(() => open[1]);
  await retryNow();
  for (const answer of open) answer(204);

  const { status, attempt_count } = await logged(path, 2);
  assert.deepEqual([status, attempt_count, receiver.requests.length], ['delivered', 2, 2]);
}

async function cancelAgainstSend(stage) {
  const { api, receiver, open, endpointPath, publish, logged } = await setUp(stage, { retry: { delays: ['0s'] } });
  const held = await publish();
  await until(() => open[0]);
  await stage.apis.at(-1).post(`${held}/cancel`);
  open[0](500);
  const { status, next_attempt_at } = await logged(held, 1);
  assert.deepEqual([status, next_attempt_at], ['cancelled', null]);

  receiver.answerWith(204);
  const paths = await times(12, async (at) => {
    const path = await publish();
    await sleep(at * at);
    const cancel = await stage.apis.at(-1).request('POST', `${path}/cancel`);
    assert.equal((await api.get(path)).status, { 200: 'cancelled', 409: 'delivered' }[cancel.status]);
    return path;
  });
  await until(async () => {
    const deliveries = await Promise.all([held, ...paths].map((path) => api.get(path)));
    for (const { event_id, attempts } of deliveries) {
      const requests = receiver.requests.filter(({ headers }) => headers['webhook-id'] === event_id);
      assert.ok(requests.length <= 1, `${event_id} arrived ${requests.length} times`);
      assert.equal(attempts.length, requests.length, 'every call is logged');
    }
    assert.deepEqual((await api.get(endpointPath)).backlog, { pending: 0, queued: 0, in_flight: 0 });
    return true;
  });
}

async function resumeAgainstLateFailures(stage) {
  const rules = { retry: null, disable: { consecutive_failures: 2 } };
  const { api, open, endpointPath, publish, logged } = await setUp(stage, rules);
  const paths = await times(5, publish);
  await until(() => open.length === paths.length);
  for (const answer of open.splice(0, 2)) answer(500);
  await until(async () => (await api.get(endpointPath)).status === 'disabled');

  await stage.apis.at(-1).post(`${endpointPath}/resume`);
  for (const answer of open) answer(500);
  await Promise.all(paths.map((path) => logged(path, 1)));

  const { status, consecutive_failures } = await api.get(endpointPath);
  assert.deepEqual([status, consecutive_failures], ['active', 0]);
}

async function resumesForTheLastPlace({ apis, receivers }) {
  const [api] = apis;
  const { id: tenant_id } = await api.post('/v1/tenants', { endpoint_quota: 1 });
  const paths = [];
  while (paths.length < 4) {
    const { id } = await api.post('/v1/webhook-endpoints', { tenant_id, url: receivers.add().url });
    paths.push(`/v1/webhook-endpoints/${id}`);
    await api.post(`${paths.at(-1)}/pause`);
  }
  for (let round = 0; round < 5; round++) {
    const answers = await times(paths.length, (at) => apis[at % apis.length].request('POST', `${paths[at]}/resume`));
    const statuses = answers.map(({ status }) => status);
    assert.deepEqual(statuses.toSorted(), [200, 409, 409, 409]);
    await api.post(`${paths[statuses.indexOf(200)]}/pause`);
  }
}

const races = [manySendersForOneRow, cancelAgainstSend, resumeAgainstLateFailures, resumesForTheLastPlace];

module.exports = { races };
