// One `hookline start` on SQLite goes through one fault after another.
const { fillSqlite } = require('../chaos/full-store');
const { races } = require('../chaos/races');
const { useScenarios } = require('../support/scenario');
const { temporalFaults } = require('../support/temporal-server');
const { until } = require('../support/until');
const { holdCalls, stopWithCallsOpen } = require('./held-call');

const scenario = useScenarios({ isolated: true });
const workflow = (id) => scenario.service.temporal().workflow.getHandle(id);
const isRunning = async (id) => (await workflow(id).describe()).status.name === 'RUNNING';

/** A delivery that has failed once, and sleeps in its workflow for an hour. */
async function startSleeper() {
  const made = await scenario({ policy: { retry: { delays: ['1h'] } }, answers: [503, 204] });
  const { deliveryId } = await made.publish();
  const { workflow_id } = await made.deliveryWhen(deliveryId, { attempt_count: 1 });
  await until(() => isRunning(workflow_id));

  async function retryNow() {
    await made.api.post(`/v1/deliveries/${deliveryId}/retry`);
    const { status, attempt_count } = await made.ended(deliveryId);
    return { status, attempt_count, requests: made.receiver.requests.length };
  }

  return { ...made, deliveryId, workflow: workflow(workflow_id), retryNow };
}

describe.each(['workflow', 'direct'])('with first_attempt: %s, a race has one right outcome', (firstAttempt) => {
  test.concurrent.each(races.map((race) => [race.name, race]))('%s', async (_name, race) => {
    await expect(
      race({ apis: [scenario.service.api], receivers: scenario.receivers, firstAttempt }),
    ).resolves.toBeUndefined();
  });
});

describe('the process', () => {
  test('on SIGTERM finishes and records its open calls, so none is made again', async () => {
    const held = await holdCalls(scenario);
    expect(await stopWithCallsOpen([scenario.service], held)).toEqual([0]);
    await scenario.service.start();
    for (const call of held) await call.expectDeliveredAfter(1);
  });

  test('after SIGKILL repeats its open calls as the same attempt, and keeps what it had just accepted', async () => {
    const [held, fresh] = await Promise.all([holdCalls(scenario), scenario()]);
    const accepted = await Promise.all(Array.from({ length: 10 }, () => fresh.publish()));
    await scenario.service.kill('SIGKILL');
    await scenario.service.start();

    for (const call of held) await call.expectDeliveredAfter(2);
    for (const { deliveryId } of accepted) {
      expect(await fresh.ended(deliveryId)).toMatchObject({ status: 'delivered', attempt_count: 1 });
    }
  });
});

describe("a delivery's workflow", () => {
  test('that is terminated leaves the delivery pending, and a new one carries on from its row', async () => {
    const sleeper = await startSleeper();
    await sleeper.workflow.terminate();
    expect(await sleeper.retryNow()).toEqual({ status: 'delivered', attempt_count: 2, requests: 2 });
  });

  test('that is cancelled cancels the delivery', async () => {
    const sleeper = await startSleeper();
    await sleeper.workflow.cancel();
    expect(await sleeper.ended(sleeper.deliveryId)).toMatchObject({ status: 'cancelled', attempt_count: 1 });
  });
});

describe('the embedded Temporal server', () => {
  test('is restarted when it is killed, and the calls that were open are not made again', async () => {
    const held = await holdCalls(scenario);
    await temporalFaults(scenario.service.dataDir).crash();
    for (const call of held) call.answer(204);
    for (const call of held) await call.expectDeliveredAfter(1);
    expect(await held[0].deliver()).toMatchObject({ status: 'delivered', attempt_count: 1 });
  });

  test("is rebuilt from the store when it is wiped, endpoints' workflows included", async () => {
    const [sleeper, paused] = await Promise.all([startSleeper(), scenario()]);
    await paused.api.post(`${paused.path}/pause`);
    await until(() => isRunning(paused.endpoint.workflow_id));
    await temporalFaults(scenario.service.dataDir).wipe();

    await until(() => isRunning(paused.endpoint.workflow_id));
    await workflow(paused.endpoint.workflow_id).signal('resume');
    await paused.endpointWhen({ status: 'active' });
    expect(await sleeper.retryNow()).toEqual({ status: 'delivered', attempt_count: 2, requests: 2 });
  });

  test('gets back the workflows that are newer than a copy from which it is restored', async () => {
    const server = temporalFaults(scenario.service.dataDir);
    const older = await scenario();
    await until(() => isRunning(older.endpoint.workflow_id));
    await server.copy();
    const newer = await scenario();
    await until(() => isRunning(newer.endpoint.workflow_id));
    // The workflow that Hookline dealt with last is thus one that the copy has.
    await older.api.post(`${older.path}/pause`);
    await until(async () => (await workflow(older.endpoint.workflow_id).query('health')).status === 'paused');
    await server.restore();

    await until(() =>
      workflow(newer.endpoint.workflow_id)
        .signal('pause')
        .then(() => true),
    );
    expect(await newer.endpointWhen({ status: 'paused' })).toMatchObject({ disabled_reason: null });
  });
});

(process.platform === 'linux' ? describe : describe.skip)('a full disk', () => {
  test('gets a publisher a 503 and stores nothing; answers that came meanwhile are recorded later', async () => {
    const held = await holdCalls(scenario);
    const { api, tenantId: tenant_id } = held[0];
    const makeRoom = fillSqlite(scenario.service);
    for (const call of held) call.answer(204);

    const refusal = await api.request('POST', '/v1/events', { tenant_id, id: 'refused', type: 'a', data: {} });
    const lookUp = await api.request('GET', `/v1/events/refused?tenant_id=${tenant_id}`);
    makeRoom();

    expect([refusal.status, refusal.body.code, lookUp.status]).toEqual([503, 'unavailable', 404]);
    for (const call of held) await call.expectDeliveredAfter(1);
    expect(await held[0].deliver({ id: 'refused' })).toMatchObject({ status: 'delivered' });
  });
});
