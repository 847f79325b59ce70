// A receiver's outage, as its owner and the operator see it on a running service.
const { runCli } = require('../cli/run-cli');
const { endpointWorkflowOf, historyTextOf } = require('../health/workflows');
const { useScenarios } = require('../support/scenario');
const { until } = require('../support/until');

const scenario = useScenarios({ isolated: true });
const EVENTS = 6;
let operator;

beforeAll(async () => {
  operator = scenario.receivers.add();
  await scenario.service.api.post('/v1/webhook-endpoints', { tenant_id: 'operator', url: operator.url });
});

const toldAbout = ({ endpoint }) =>
  operator.requests.map(({ body }) => JSON.parse(body)).filter(({ data }) => data.endpoint_id === endpoint.id);

async function cli(...args) {
  const { url, adminKey } = scenario.service;
  return (await runCli(args, { env: { HOOKLINE_URL: url, HOOKLINE_API_KEY: adminKey } })).stdout;
}

describe.each(['workflow', 'direct'])('with first_attempt: %s', (first_attempt) => {
  /** Retries are due in an hour, so only a circuit that closes can bring them out. */
  async function outage(wait) {
    const circuit_breaker = { after: 3, min_wait: wait, max_wait: wait };
    const it = await scenario({
      policy: { first_attempt, retry: { delays: ['1h'] }, circuit_breaker },
      answers: [502],
    });
    const ids = [];
    while (ids.length < EVENTS) {
      ids.push((await it.publish()).deliveryId);
      await it.deliveryWhen(ids.at(-1), { attempt_count: 1 });
    }
    for (const id of ids) await it.deliveryWhen(id, { waiting_for: 'circuit' });
    return { ...it, ids };
  }

  test.concurrent('probes use no attempt, and the first that succeeds brings out all that was held', async () => {
    const it = await outage('500ms');
    const { circuit } = await it.endpointWhen((endpoint) => endpoint.circuit.next_probe_at);
    expect(circuit).toMatchObject({ state: 'open', cause: expect.stringContaining('502') });
    const probed = await it.deliveryWhen(it.ids[0], ({ attempts }) => attempts.length > 1);
    expect(probed.attempt_count).toBe(1);
    expect(probed.attempts.filter(({ probe }) => !probe)).toHaveLength(1);

    it.receiver.answerWith(204);
    const ended = await Promise.all(it.ids.map(it.ended));
    expect(ended.map(({ status }) => status)).toEqual(it.ids.map(() => 'delivered'));
    expect(ended.map(({ attempt_count }) => attempt_count).toSorted()).toEqual([1, 2, 2, 2, 2, 2]);
    expect((await it.api.get(it.path)).circuit).toMatchObject({ state: 'closed', cause: null });

    await until(() => toldAbout(it).length >= 2);
    expect(
      toldAbout(it)
        .map(({ type }) => type)
        .toSorted(),
    ).toEqual(['hookline.endpoint.down', 'hookline.endpoint.up']);
    const workflow = await endpointWorkflowOf({ ...it, service: scenario.service });
    await until(async () => (await historyTextOf(workflow)).includes('The receiver is back'));
    expect(await historyTextOf(workflow)).toMatch(/circuit has been open[^]*Probed with dlv_[^]*The receiver is back/);
  });

  test.concurrent('a test send that succeeds closes the circuit', async () => {
    const it = await outage('1h');
    expect(await cli('endpoints', 'show', it.endpoint.id)).toMatch(/Circuit +open since .*502.*\nNext probe +\d/);
    await it.api.post(`${it.path}/test`, {});
    expect((await it.api.get(it.path)).circuit.state).toBe('open');
    it.receiver.answerWith(204);
    await it.api.post(`${it.path}/test`, {});
    for (const id of it.ids) expect(await it.ended(id)).toMatchObject({ status: 'delivered', attempt_count: 2 });
  });

  test.concurrent('a 429 holds the whole endpoint for as long as it asks, and uses no attempt', async () => {
    const tooMany = { status: 429, headers: { 'retry-after': '3600' } };
    const it = await scenario({ policy: { first_attempt }, answers: [tooMany, 204] });
    const refused = (await it.publish()).deliveryId;
    await it.endpointWhen((endpoint) => endpoint.throttled_until);
    const later = (await it.publish()).deliveryId;
    await it.deliveryWhen(later, { waiting_for: 'retry_after' });
    expect(await cli('endpoints', 'show', it.endpoint.id)).toMatch(/Held until +\d.*429/);
    expect(it.receiver.requests).toHaveLength(1);

    await it.api.post(`/v1/deliveries/${refused}/retry`);
    for (const id of [refused, later])
      expect(await it.ended(id)).toMatchObject({ status: 'delivered', attempt_count: 1 });
  });
});
