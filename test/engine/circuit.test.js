const fc = require('fast-check');
const { DAY, HOUR, MINUTE, SECOND } = require('../../dist/core/domain/duration');
const { waitingFor } = require('../../dist/core/domain/endpoint/queue');
const { ADMIN_KEY } = require('../../dist/core/domain/principal');
const { retryDelivery } = require('../../dist/core/operations/delivery/delivery-actions');
const { deleteEndpoint } = require('../../dist/core/operations/endpoints/endpoints');
const { changeStatus } = require('../../dist/core/operations/endpoints/status');
const { DIALECTS, useStores } = require('../store/stores');
const { startSimulation } = require('./simulation');

const stores = useStores();
const distinct = (rows, field) => [...new Set(rows.map((row) => row[field]))];
const nudge = { delivery() {}, endpoint: async () => {} };

async function reasonsOf(sim, endpoint, ids) {
  const view = await endpoint.view();
  return [...new Set((await sim.rows(ids)).map((row) => waitingFor(row, view.queue, view.endpoint, sim.now())))];
}

describe.each(DIALECTS.flatMap((dialect) => ['workflow', 'direct'].map((mode) => [dialect, mode])))(
  'on %s, with the first attempt %s',
  (dialect, first_attempt) => {
    async function outage(events = 30, policy = {}) {
      const sim = await startSimulation(stores, dialect);
      const retry = { delays: ['1h', '2h', '3h'], jitter: 0 };
      const endpoint = await sim.addEndpoint({ policy: { first_attempt, retry, ...policy }, respond: () => 503 });
      const ids = await endpoint.publish(events);
      await sim.run(0);
      return { sim, endpoint, ids, openedAt: sim.now() };
    }

    test('20 failures open the circuit, and each event gets one call and is then held', async () => {
      const { sim, endpoint, ids } = await outage(19);
      expect((await endpoint.view()).queue.circuit).toBeNull();
      ids.push(...(await endpoint.publish(11)));
      await sim.run(0);
      expect(endpoint.calls).toHaveLength(30);
      expect((await endpoint.view()).queue).toMatchObject({ held: 30, circuit: { cause_summary: 'HTTP 503' } });
      expect(await reasonsOf(sim, endpoint, ids)).toEqual(['circuit']);
      expect(await sim.operatorEvents()).toEqual(['hookline.endpoint.down']);
    });

    test('probes come after 5 s and then doubling up to 5 minutes, use no attempt, and count toward the rules', async () => {
      const { sim, endpoint, ids, openedAt } = await outage();
      await sim.run(20 * MINUTE);
      const probes = endpoint.calls.slice(30);
      const waits = probes.map(({ at }, index) => (at - (probes[index - 1]?.at ?? openedAt)) / SECOND);
      expect(waits).toEqual([5, 10, 20, 40, 80, 160, 300, 300]);
      expect(distinct(probes, 'eventId')).toHaveLength(8);
      expect(distinct(await sim.rows(ids), 'attempt_count')).toEqual([1]);
      expect((await Promise.all(ids.map(sim.attemptsOf))).flat().filter((it) => it.probe)).toHaveLength(8);
      expect((await endpoint.view()).queue.tally.consecutive_failures).toBe(38);
    });

    test.each(['a probe', 'a first attempt', 'a retry by hand'])(
      '%s closes it, and all arrive at once',
      async (how) => {
        const { sim, endpoint, ids, openedAt } = await outage(
          how === 'a probe' && first_attempt === 'direct' ? 300 : 30,
        );
        endpoint.respond = () => 204;
        if (how === 'a first attempt') await endpoint.publish();
        if (how === 'a retry by hand') await retryDelivery({ store: sim.store, nudge }, ADMIN_KEY, ids[7]);
        await sim.run();
        const rows = await sim.rows(ids);
        expect(distinct(rows, 'status')).toEqual(['delivered']);
        expect(distinct(rows, 'ended_at')).toEqual([openedAt + (how === 'a probe' ? 5 * SECOND : 0)]);
        expect(await sim.operatorEvents()).toEqual(['hookline.endpoint.down', 'hookline.endpoint.up']);
        expect((await endpoint.view()).queue).toMatchObject({ circuit: null, slow_start: null, held: 0 });
      },
    );

    test('a receiver that flaps brings each delivery forward only once', async () => {
      const { sim, endpoint, ids } = await outage();
      for (let flap = 0; flap < 4; flap++) {
        const [good] = await sim.rows(await endpoint.publish());
        endpoint.respond = ({ eventId }) => (eventId === good.event_id ? 204 : 503);
        await sim.run(SECOND);
      }
      expect(distinct(await sim.rows(ids), 'attempt_count')).toEqual([2]);
    });

    test('a held delivery ends when its whole schedule would have run out, downtime aside', async () => {
      const { sim, ids, openedAt } = await outage(20, { circuit_breaker: { min_wait: '1h', max_wait: '1h' } });
      await sim.jump(DAY);
      await sim.run();
      const rows = await sim.rows(ids);
      expect([distinct(rows, 'status'), distinct(rows, 'attempt_count')]).toEqual([['dead'], [1]]);
      expect(distinct(rows, 'ended_at')).toEqual([openedAt + DAY + 6 * HOUR]);
    });

    test('a pause closes it with no event, and deleting the endpoint ends what waits at once', async () => {
      const { sim, endpoint, ids } = await outage();
      await changeStatus(sim.store, ADMIN_KEY, endpoint.id, 'paused');
      await sim.run(MINUTE);
      expect([endpoint.calls.length, (await endpoint.view()).queue.circuit]).toEqual([30, null]);
      await deleteEndpoint(sim.store, ADMIN_KEY, endpoint.id);
      await sim.run(0);
      expect(distinct(await sim.rows(ids), 'error_class')).toEqual(['endpoint_disabled']);
      expect(await sim.operatorEvents()).toEqual(['hookline.endpoint.down']);
    });

    test("a 429's wait holds the whole endpoint, which then gets one call at a time", async () => {
      const sim = await startSimulation(stores, dialect);
      const respond = () => ({ status: 429, headers: { 'retry-after': '60' } });
      const endpoint = await sim.addEndpoint({ policy: { first_attempt, on_429: { give_up_after: '10m' } }, respond });
      await endpoint.publish();
      await sim.run(0);
      const ids = await endpoint.publish(50);
      await sim.run(5 * MINUTE);
      expect(endpoint.calls).toHaveLength(6);
      expect((await reasonsOf(sim, endpoint, ids)).toSorted()).toEqual(['retry', 'retry_after']);

      await sim.run(7 * MINUTE);
      const rows = await sim.rows(ids);
      expect(rows.filter((row) => row.status === 'dead').length).toBeGreaterThanOrEqual(40);
      await sim.run();
      expect(await sim.rows(ids)).toMatchObject(ids.map(() => ({ status: 'dead', attempt_count: 0 })));
    });
  },
);

test('after an outage the calls open at once grow from one', async () => {
  const sim = await startSimulation(stores);
  const endpoint = await sim.addEndpoint({ policy: { first_attempt: 'direct' }, respond: () => 503 });
  await endpoint.publish(60);
  await sim.run(0);
  const open = [];
  endpoint.respond = async () => (open.push((await endpoint.view()).queue.sending), 204);
  await sim.run();
  expect(open.slice(0, 8)).toEqual([1, 1, 2, 2, 4, 4, 4, 4]);
});

test('over any order of outcomes, no delivery is lost, ends early, or is sent more than its log explains', async () => {
  const throttled = { status: 429, headers: { 'retry-after': '30' } };
  const run = fc.tuple(fc.constantFrom(204, 500, 503, 'timeout', throttled), fc.integer({ min: 1, max: 8 }));
  const story = fc.record({
    runs: fc.array(run, { minLength: 1, maxLength: 10 }),
    publishes: fc.array(fc.tuple(fc.integer({ min: 1, max: 4 }), fc.nat(10 * MINUTE)), { minLength: 1, maxLength: 4 }),
    after: fc.integer({ min: 1, max: 4 }),
    first_attempt: fc.constantFrom('workflow', 'direct'),
    max_in_flight: fc.constantFrom(1, 3, 64),
  });
  const sim = await startSimulation(stores);
  const delaysMs = [5 * SECOND, 5 * MINUTE, 20 * MINUTE];

  async function holds({ runs, publishes, after, first_attempt, max_in_flight }) {
    const script = runs.flatMap(([result, times]) => Array(times).fill(result));
    const policy = {
      first_attempt,
      retry: { delays: delaysMs.map((ms) => `${ms}ms`), jitter: 0 },
      circuit_breaker: { after },
      on_429: { give_up_after: '365d' },
      disable: null,
    };
    const last = script.at(-1) === throttled ? 500 : script.at(-1);
    const endpoint = await sim.addEndpoint({ policy, max_in_flight, respond: () => script.shift() ?? last });
    const ids = [];
    for (const [count, thenMs] of publishes) {
      ids.push(...(await endpoint.publish(count)));
      await sim.run(thenMs);
    }
    await sim.run();

    for (const row of await sim.rows(ids)) {
      const calls = endpoint.calls.filter((call) => call.eventId === row.event_id);
      const log = await sim.attemptsOf(row.id);
      const charged = log.filter((it) => !it.probe && it.error_class !== 'rate_limited');
      expect(calls).toHaveLength(log.length);
      expect(charged.map((it) => it.number)).toEqual([1, 2, 3, 4].slice(0, row.attempt_count));
      expect(calls.findIndex((call) => call.result === 204)).toBe(row.status === 'delivered' ? calls.length - 1 : -1);
      const isEarly = (it, at) => at > 0 && it.started_at - charged[at - 1].started_at < delaysMs[at - 1];
      expect(charged.filter(isEarly).length).toBeLessThanOrEqual(row.brought_forward);
      if (row.status === 'delivered') continue;
      expect(row.status).toBe('dead');
      const leftMs = delaysMs.slice(charged.length - 1 + row.brought_forward).reduce((sum, ms) => sum + ms, 0);
      expect(row.ended_at - charged.at(-1).started_at).toBeGreaterThanOrEqual(leftMs);
    }
    expect((await endpoint.view()).queue).toMatchObject({ queued: 0, held: 0, delayed: 0, sleeping: 0, sending: 0 });
  }

  await fc.assert(fc.asyncProperty(story, holds), { seed: 13, numRuns: 25, endOnFailure: true });
});
