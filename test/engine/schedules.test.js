// The three real schedules, run to their ends on the injected clock.
const { DAY, HOUR, MINUTE, SECOND } = require('../../dist/core/domain/duration');
const { DIALECTS, useStores } = require('../store/stores');
const { startSimulation } = require('./simulation');

const stores = useStores();
const waitsOf = ({ calls }) => calls.slice(1).map(({ at }, index) => at - calls[index].at);

describe.each(DIALECTS.flatMap((dialect) => ['workflow', 'direct'].map((mode) => [dialect, mode])))(
  'on %s, with the first attempt %s',
  (dialect, first_attempt) => {
    async function failToTheEnd(base) {
      const sim = await startSimulation(stores, dialect);
      const endpoint = await sim.addEndpoint({ policy: { extends: base, first_attempt }, respond: () => 503 });
      const ids = await endpoint.publish();
      await sim.run();
      const [row] = await sim.rows(ids);
      return { sim, endpoint, row, ...(await endpoint.view()), waits: waitsOf(endpoint), calls: endpoint.calls };
    }

    test('omi makes 77 attempts in one workflow, and disables the endpoint at 72 hours', async () => {
      const { sim, row, waits, calls, endpoint } = await failToTheEnd('omi');
      expect(waits.map((ms) => ms / MINUTE)).toEqual([1, 2, 4, 8, 16, 32, ...Array(70).fill(60)]);
      expect(row).toMatchObject({ status: 'exhausted', attempt_count: 77 });
      expect(await sim.attemptsOf(row.id)).toHaveLength(77);
      expect(sim.workflowRuns).toBe(1);
      expect(endpoint).toMatchObject({
        disabled_reason: 'auto_no_success',
        status_changed_at: calls[0].at + 72 * HOUR,
      });
    });

    test.each([
      ['officehero', [1, 5, 15, 60, 180, 360, 720].map((it) => it * MINUTE), 'auto_7_day_all_dead', DAY],
      [
        'standard',
        [5 * SECOND, 5 * MINUTE, 30 * MINUTE, ...[2, 5, 10, 14, 20, 24].map((it) => it * HOUR)],
        'auto_no_success',
        5 * DAY,
      ],
    ])(
      '%s waits each delay, within its jitter, and then the delivery is dead',
      async (base, delays, reason, aboutMs) => {
        const { row, waits, calls, endpoint } = await failToTheEnd(base);
        expect(waits.map((ms, at) => Math.abs(ms - delays[at]) <= delays[at] / 5)).toEqual(delays.map(() => true));
        expect(row).toMatchObject({ status: 'dead', attempt_count: delays.length + 1 });
        expect(endpoint.disabled_reason).toBe(reason);
        expect(Math.abs(endpoint.status_changed_at - calls[0].at - aboutMs)).toBeLessThan(6 * HOUR);
      },
    );
  },
);

test.each([
  ['10s', 'delayed', 0],
  ['10001ms', 'sleeping', 1],
])('under direct, a wait of %s is spent as %s', async (delay, stage, workflowRuns) => {
  const sim = await startSimulation(stores);
  const policy = { first_attempt: 'direct', retry: { delays: [delay], jitter: 0 } };
  const endpoint = await sim.addEndpoint({ policy, respond: ({ attempt }) => (attempt === 1 ? 500 : 204) });
  const ids = await endpoint.publish();
  await sim.run(SECOND);
  expect(await sim.rows(ids)).toMatchObject([{ stage }]);
  await sim.run();
  expect([(await sim.rows(ids))[0].status, sim.workflowRuns]).toEqual(['delivered', workflowRuns]);
});

test.each([
  ['standard', 503, '600', 10 * MINUTE],
  ['standard', 503, '86400', HOUR],
  ['standard', 503, '1', MINUTE],
  ['standard', 500, '600', MINUTE],
  ['officehero', 503, '600', MINUTE],
  ['omi', 503, '600', MINUTE],
])('under %s, a %i with Retry-After: %s is followed by a wait of %i ms', async (base, status, asked, waitMs) => {
  const sim = await startSimulation(stores);
  const endpoint = await sim.addEndpoint({
    policy: { extends: base, retry: { delays: ['1m'], jitter: 0 } },
    respond: ({ attempt }) => (attempt === 1 ? { status, headers: { 'retry-after': asked } } : 204),
  });
  const ids = await endpoint.publish();
  await sim.run();
  expect(waitsOf(endpoint)).toEqual([waitMs]);
  expect(await sim.rows(ids)).toMatchObject([{ status: 'delivered', attempt_count: 2 }]);
});
