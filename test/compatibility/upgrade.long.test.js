// Runs release 0.1.0, stops it with work under way, and starts this version on the same data.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { createDatabase } = require('../support/postgres');
const { startReceivers } = require('../support/receiver');
const { createScenario } = require('../support/scenario');
const { startService } = require('../support/service');
const { startTemporalServer } = require('../support/temporal-server');
const { until } = require('../support/until');
const { buildRelease } = require('./release');

const RELEASE_COMMIT = '92ef089';
const MODES = ['workflow', 'direct'];
const HOURLY = ['untouched', 'signalled', 'retried', 'cancelledInTemporal', 'cancelledByApi'];
/** More than a recovery queues at once. */
const MISSED_COUNT = 1000;

const isFromRelease = ({ headers }) => headers['user-agent'].includes('/0.1.0');
const failingUntilUpgrade = (request) => (isFromRelease(request) ? 503 : 204);
const sentSinceUpgrade = ({ receiver }) => receiver.requests.filter((request) => !isFromRelease(request));

/** Each gives the commands that make up a deployment, the settings that point them at its data, and its clean-up. */
const DEPLOYMENTS = {
  async 'the embedded server and SQLite'() {
    const dataDir = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-'));
    const remove = () => fs.rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 });
    return { commands: ['start'], env: { HOOKLINE_DATA_DIR: dataDir }, remove };
  },
  async 'a Temporal cluster and PostgreSQL'() {
    const temporal = await startTemporalServer();
    const env = { DATABASE_URL: await createDatabase(), TEMPORAL_ADDRESS: temporal.address };
    return { commands: ['api', 'worker'], env, remove: temporal.stop };
  },
};

let release;
beforeAll(async () => void (release = await buildRelease(RELEASE_COMMIT)));
afterAll(() => release?.remove());

describe.each(Object.keys(DEPLOYMENTS))('on %s', (name) => {
  const world = {};
  const sleepers = {};
  let deployment, steered, recovering, oldRuns;
  let processes = [];

  const workflow = (...ids) => world.service.temporal().workflow.getHandle(...ids);
  const isRunning = async (...ids) => (await workflow(...ids).describe()).status.name === 'RUNNING';

  /** A delivery that has failed once, and sleeps in its workflow. `before` is how the release showed it. */
  async function startSleeper(first_attempt, delays) {
    const policy = { first_attempt, retry: { delays, jitter: 0 } };
    const s = await createScenario(world, { policy, answers: [failingUntilUpgrade] });
    const { deliveryId: id } = await s.publish();
    const before = await s.deliveryWhen(id, (it) => it.attempt_count > 0 && it.workflow_id && it.next_attempt_at);
    await until(async () =>
      (await workflow(before.workflow_id).fetchHistory()).events.some((it) => it.timerStartedEventAttributes),
    );
    return { ...s, id, before };
  }

  /** Events published during a pause fail at once under `officehero`. The release replays them slowly. */
  async function startRecovery() {
    const s = await createScenario(world, {
      policy: { extends: 'officehero', first_attempt: 'direct' },
      endpoint: { max_in_flight: 1 },
      answers: [(request) => (isFromRelease(request) ? sleep(500, 204) : 204)],
    });
    await s.api.post(`${s.path}/pause`);
    const events = Array.from({ length: MISSED_COUNT }, () => ({
      tenant_id: s.tenantId,
      type: 'invoice.paid',
      data: {},
    }));
    await s.api.post('/v1/events/batch', { events });
    await s.endpointWhen(({ backlog }) => backlog.pending === 0);
    await s.api.post(`${s.path}/resume`);
    const { id } = await s.api.post(`${s.path}/recoveries`, { since: '2000-01-01T00:00:00Z' });
    await s.receiver.received(1);
    return { ...s, id };
  }

  async function startSleepers(role, delays) {
    const started = await Promise.all(MODES.map((mode) => startSleeper(mode, delays)));
    sleepers[role] = Object.fromEntries(MODES.map((mode, at) => [mode, started[at]]));
  }

  async function runRelease() {
    const { commands, env } = deployment;
    for (const command of commands) processes.push(await startService({ program: release.program, command, env }));
    world.service = processes[0];
    steered = await createScenario(world);
    await steered.deliver();
    await Promise.all(HOURLY.map((role) => startSleepers(role, ['1h', '1h'])));
    await until(() => isRunning(steered.endpoint.workflow_id));
    recovering = await startRecovery();
    await Promise.all([
      startSleepers('dueSoon', Array(10).fill('20s')),
      startSleepers('overdue', Array(40).fill('2s')),
    ]);

    oldRuns = [];
    for await (const run of world.service.temporal().workflow.list({ query: "ExecutionStatus = 'Running'" }))
      oldRuns.push(run);
    if (!(await isRunning(`recovery-${recovering.id}`))) throw new Error('The recovery ended before the upgrade.');
  }

  /** On the same ports and with the same keys, so that the scenarios' clients keep working. */
  async function upgrade() {
    for (const service of processes) await service.kill('SIGTERM');
    await sleep(2000);
    const startAgain = ({ settings }, at) => startService({ command: deployment.commands[at], env: settings });
    processes = [...(await Promise.all(processes.map(startAgain))), ...processes];
    world.service = processes[0];
  }

  beforeAll(async () => {
    [world.receivers, deployment] = await Promise.all([startReceivers(), DEPLOYMENTS[name]()]);
    await runRelease();
    await upgrade();
  });
  afterAll(async () => {
    for (const service of processes) await service.stop();
    await deployment?.remove();
    world.receivers?.close();
  });

  /** The sleeper, once this version answers for its workflow. */
  async function adopted(role, mode) {
    const s = sleepers[role][mode];
    // A query that reaches the release's run is never answered.
    const query = () =>
      world.service.temporal().withDeadline(Date.now() + 3000, () => workflow(s.before.workflow_id).query('state'));
    await until(async () => (await isRunning(s.before.workflow_id)) && query());
    return s;
  }

  async function expectToArriveOnce(s) {
    const after = await s.ended(s.id);
    expect(after).toMatchObject({ status: 'delivered', workflow_id: s.before.workflow_id });
    expect(after.attempts.map(({ number }) => number)).toEqual(s.receiver.requests.map((_, at) => at + 1));
    expect(after.attempts[0]).toMatchObject({ started_at: s.before.attempts[0].started_at, response_status: 503 });
    await until(async () => !(await isRunning(after.workflow_id)));
    expect(sentSinceUpgrade(s)).toHaveLength(1);
    return after;
  }

  async function expectToBeCancelled(s) {
    expect(await s.ended(s.id)).toMatchObject({ status: 'cancelled', attempt_count: 1 });
    await until(async () => !(await isRunning(s.before.workflow_id)));
    expect(sentSinceUpgrade(s)).toEqual([]);
  }

  describe.each(MODES)('a delivery asleep under first_attempt: %s', (mode) => {
    test('keeps its attempts, its schedule and its workflow id', async () => {
      const s = await adopted('untouched', mode);
      const { attempt_count, next_attempt_at, workflow_id } = s.before;
      const after = await s.api.get(`/v1/deliveries/${s.id}`);
      expect(after).toMatchObject({
        status: 'pending',
        waiting_for: 'retry',
        attempt_count,
        next_attempt_at,
        workflow_id,
      });
      expect(sentSinceUpgrade(s)).toEqual([]);
    });

    test('arrives once if it came due during the upgrade', () => expectToArriveOnce(sleepers.overdue[mode]));

    test('is retried by the signal retryNow, and by the API', async () => {
      const [signalled, retried] = [await adopted('signalled', mode), sleepers.retried[mode]];
      await workflow(signalled.before.workflow_id).signal('retryNow');
      await retried.api.post(`/v1/deliveries/${retried.id}/retry`);
      await Promise.all([signalled, retried].map((s) => expectToArriveOnce(s)));
    });

    test('is cancelled with its workflow, and by the API', async () => {
      const [inTemporal, byApi] = [await adopted('cancelledInTemporal', mode), sleepers.cancelledByApi[mode]];
      await workflow(inTemporal.before.workflow_id).cancel();
      await byApi.api.post(`/v1/deliveries/${byApi.id}/cancel`);
      await Promise.all([inTemporal, byApi].map((s) => expectToBeCancelled(s)));
    });

    test('arrives once, and not before its time', async () => {
      const s = sleepers.dueSoon[mode];
      const { attempts } = await expectToArriveOnce(s);
      expect(Date.parse(attempts.at(-1).started_at)).toBeGreaterThanOrEqual(Date.parse(s.before.next_attempt_at));
    });
  });

  test("an endpoint's workflow obeys its signals, and answers the query health", async () => {
    const handle = workflow(steered.endpoint.workflow_id);
    for (const [signal, status] of Object.entries({ pause: 'paused', resume: 'active', disable: 'disabled' })) {
      await handle.signal(signal);
      expect(await steered.endpointWhen({ status })).toMatchObject({ status });
      await until(async () => (await handle.query('health')).status === status);
    }
  });

  test('a recovery that was running finishes, and sends each event once', async () => {
    const { api, id, path: endpointPath, receiver, endpointWhen } = recovering;
    await api.patch(endpointPath, { max_in_flight: 20 });
    await until(async () => (await api.get(`/v1/recoveries/${id}`)).status === 'completed');
    await endpointWhen(({ backlog }) => backlog.pending === 0);
    const bodies = receiver.requests.map(({ body }) => body);
    expect([bodies.length, new Set(bodies).size]).toEqual([MISSED_COUNT, MISSED_COUNT]);
  });

  test('no workflow of the release outlives its delivery, endpoint or recovery', async () => {
    expect(new Set(oldRuns.map(({ type }) => type))).toEqual(new Set(['delivery', 'endpoint', 'recovery']));
    const { api } = world.service;
    for (const { id } of Object.values(sleepers.untouched)) await api.post(`/v1/deliveries/${id}/cancel`);
    for (const { id } of (await api.get('/v1/webhook-endpoints?limit=250')).data)
      await api.delete(`/v1/webhook-endpoints/${id}`);
    for (const { workflowId } of oldRuns) {
      await until(async () => {
        expect([workflowId, await isRunning(workflowId)]).toEqual([workflowId, false]);
        return true;
      });
    }
  });
});
