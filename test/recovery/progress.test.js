// How a recovery takes turns, waits, and reports what came of it.
const { inQueues } = require('../../dist/core/dispatch/queue-work');
const { openCircuit } = require('../../dist/core/domain/endpoint/circuit');
const { MOST_RUNNING_RECOVERIES } = require('../../dist/core/operations/recovery/start');
const { createRecoveryWatch, wakeDueRecoveries } = require('../../dist/core/operations/recovery/wake');
const { purgeTenant } = require('../../dist/core/store/queries/upkeep/tenant-deletion');
const { sql } = require('../../dist/core/store/sql');
const { DIALECTS } = require('../store/stores');
const { numbered, since, useOutages } = require('./outage');

const start = useOutages();
const DAY = 86_400_000;

/** One round of the worker's loop. Gives the ids of the recoveries whose workflows it would signal. */
async function woken({ store }) {
  const ids = [];
  await createRecoveryWatch(store)();
  await wakeDueRecoveries(store, async ({ id }) => ids.push(id));
  return ids;
}

describe.each(DIALECTS)('on %s', (dialect) => {
  /** A recovery of ten events that has sent its first batch, of four. */
  async function halfWay() {
    const s = await start(dialect);
    const endpoint = await s.addEndpoint('default', { max_in_flight: 1 });
    await endpoint.publish('dead', ...numbered(10));
    const recovery = await s.recover({ endpoint_id: endpoint.id });
    expect(recovery).toMatchObject({ status: 'running', replayed: 4, waiting_for: 'turn', next: 'wait' });
    return { s, endpoint, recovery };
  }

  test.concurrent('it sends a batch at a time behind new events, and is woken only when it can go on', async () => {
    const { s, endpoint, recovery } = await halfWay();
    await endpoint.publish('queued', 'live');
    s.skip(DAY);
    expect(await woken(s)).toEqual([]);

    await s.decide((await endpoint.queued()).slice(0, 4), 'delivered');
    expect(await woken(s)).toEqual([recovery.id]);
    expect(await s.run(recovery)).toMatchObject({ replayed: 8, arrived: 4 });
    expect(await endpoint.queuedEvents()).toEqual(['live', 'e4', 'e5', 'e6', 'e7']);
  });

  test.concurrent('it reports what arrived, failed, was cancelled and is still being retried', async () => {
    const s = await start(dialect);
    const endpoint = await s.addEndpoint();
    await endpoint.publish('dead', ...numbered(5));
    const recovery = await s.recover();
    const rows = await endpoint.queued();
    for (const [at, outcome] of ['delivered', 'dead', 'cancelled', 'sleeping'].entries())
      await s.decide([rows[at]], outcome);
    expect(await s.run(recovery)).toMatchObject({
      status: 'completed',
      next: 'await_outcomes',
      pending: 2,
      summary: '5 of 5 events replayed: 1 arrived, 1 failed, 1 cancelled, 1 waiting to retry, 1 queued or being sent.',
    });
    expect(await woken(s)).toEqual([]);

    const second = await s.recover({ include_pending: true });
    expect(second).toMatchObject({ replayed: 1, retried: 1 });
    await endpoint.decideQueued('delivered');
    expect((await woken(s)).toSorted()).toEqual([recovery.id, second.id]);
    expect(await s.run(recovery)).toMatchObject({ next: 'end', arrived: 3, failed: 1, pending: 0, retrying: 0 });
    expect(await s.run(second)).toMatchObject({ next: 'end', arrived: 2 });
  });

  test.concurrent('it waits for a paused endpoint, and goes on when that is resumed', async () => {
    const { s, endpoint, recovery } = await halfWay();
    await s.api.post(`${endpoint.path}/pause`);
    await endpoint.decideQueued('failed');
    expect(await woken(s)).toEqual([recovery.id]);
    expect(await s.run(recovery)).toMatchObject({ replayed: 4, failed: 4, waiting_for: 'endpoint' });
    s.skip(6 * DAY);
    expect(await woken(s)).toEqual([]);
    await s.api.post(`${endpoint.path}/resume`);
    expect(await woken(s)).toEqual([recovery.id]);
    expect((await s.run(recovery)).replayed).toBe(8);
  });

  test.concurrent.each([
    ['is deleted', (s, { path }) => s.api.delete(path)],
    ['stays paused for 7 days', (s, { path }) => s.api.post(`${path}/pause`).then(() => s.skip(7 * DAY))],
  ])('it ends as cancelled when its endpoint %s', async (_, happen) => {
    const { s, endpoint, recovery } = await halfWay();
    await happen(s, endpoint);
    expect(await woken(s)).toEqual([recovery.id]);
    expect(await s.run(recovery)).toMatchObject({
      status: 'cancelled',
      replayed: 4,
      skipped_endpoints: 1,
      next: 'end',
    });
  });

  test.concurrent('it sends no second batch while the circuit is open', async () => {
    const { s, endpoint, recovery } = await halfWay();
    const setCircuit = (circuit) =>
      inQueues(s.store, [endpoint.id], (work) => (work.views.get(endpoint.id).queue.circuit = circuit));
    await setCircuit(openCircuit(0, { cause: 'HTTP 503', cause_summary: 'HTTP 503' }, { min_wait: 5000 }, Date.now()));
    await endpoint.decideQueued('held');
    expect(await s.run(recovery)).toMatchObject({ replayed: 4, retrying: 4, waiting_for: 'circuit' });
    expect(await woken(s)).toEqual([]);
    await setCircuit(null);
    expect(await woken(s)).toEqual([recovery.id]);
  });

  test.concurrent('one endpoint that is stuck, or is paused half way, holds up no other', async () => {
    const s = await start(dialect);
    const stuck = await s.addEndpoint('stuck', { rate_limit: { count: 1, per: '1d' } });
    const healthy = await s.addEndpoint('healthy', { max_in_flight: 1 });
    for (const endpoint of [stuck, healthy]) await endpoint.publish('dead', ...numbered(6));
    const recovery = await s.recover();
    await healthy.decideQueued('delivered');
    expect(await s.run(recovery)).toMatchObject({ status: 'running', replayed: 7 });
    await s.api.post(`${stuck.path}/pause`);
    expect(await s.run(recovery)).toMatchObject({ status: 'completed', total: 12, replayed: 7, skipped_endpoints: 1 });
  });

  test.concurrent('cancelling stops it, wakes its workflow, and leaves nothing behind', async () => {
    const { s, endpoint, recovery } = await halfWay();
    await s.api.delete(`/v1/recoveries/${recovery.id}`);
    expect(await woken(s)).toEqual([recovery.id]);
    await endpoint.decideQueued('delivered');
    expect(await s.run(recovery)).toMatchObject({ status: 'cancelled', replayed: 4, arrived: 4, waiting_for: null });
    expect(await s.store.db.all(sql`select * from recovery_bookmarks`)).toEqual([]);
  });

  test.concurrent('a workflow that falls silent is woken again, also after the clock is put back', async () => {
    const s = await start(dialect);
    const { id } = await s.begin();
    expect([await woken(s), await woken(s)]).toEqual([[id], []]);
    s.skip(DAY);
    expect(await woken(s)).toEqual([id]);
    s.skip(-DAY);
    expect(await woken(s)).toEqual([id]);
  });

  test.concurrent("deleting a tenant settles its part of everyone's recovery", async () => {
    const s = await start(dialect);
    await (await s.addEndpoint('gone')).publish('dead', 'a', 'b');
    const recovery = await s.recover();
    await s.api.delete('/v1/tenants/gone');
    while (await purgeTenant(s.store.db, 'gone'));
    expect(await s.run(recovery)).toMatchObject({ cancelled: 2, pending: 0, next: 'end' });
  });

  test.concurrent('a tenant may run only so many at once, and a repeated request starts one', async () => {
    const s = await start(dialect);
    await s.addEndpoint('acme');
    const request = { since, tenant_id: 'acme' };
    const post = (headers) => s.api.request('POST', '/v1/recoveries', request, headers);
    const repeats = await Promise.all([1, 2].map(() => post({ 'idempotency-key': 'once' })));
    expect(repeats[0].body.id).toBe(repeats[1].body.id);

    const responses = await Promise.all(numbered(MOST_RUNNING_RECOVERIES + 2).map(() => post()));
    expect(responses.filter(({ status }) => status === 409).map(({ body }) => body.code)).toEqual(
      Array(3).fill('too_many_recoveries'),
    );
    expect((await s.begin({ tenant_id: 'default' })).status).toBe('running');
    await s.api.delete(`/v1/recoveries/${repeats[0].body.id}`);
    expect((await post()).status).toBe(202);
  });
});
