const { continueReordering } = require('../../dist/core/dispatch/reordering');
const { ADMIN_KEY } = require('../../dist/core/domain/principal');
const { changeEndpoint } = require('../../dist/core/operations/endpoints/endpoints');
const { DIALECTS, useStores } = require('../store/stores');
const { startSimulation } = require('./simulation');

const stores = useStores();
const BACKLOG = 250;

describe.each(DIALECTS)('a change of ordered over a backlog, on %s', (dialect) => {
  /** A paused endpoint with a backlog, whose receiver fails its first call. */
  async function backlog(ordered) {
    const sim = await startSimulation(stores, dialect);
    const respond = () => (endpoint.calls.length === 1 ? 500 : 204);
    const endpoint = await sim.addEndpoint({ policy: { first_attempt: 'direct' }, status: 'paused', ordered, respond });
    const ids = await endpoint.publish(BACKLOG);
    const change = (changes) =>
      changeEndpoint({ store: sim.store, site: { defaultPolicy: 'standard' } }, ADMIN_KEY, endpoint.id, changes);
    async function finishWalk() {
      while (await continueReordering(sim.store));
      await sim.run();
    }
    return { sim, endpoint, ids, change, finishWalk };
  }

  test('takes several commits, and makes no call until every delivery is in order', async () => {
    const { sim, endpoint, ids, change, finishWalk } = await backlog(false);
    await change({ ordered: true, status: 'active' });
    await sim.run(1000);
    expect(endpoint.calls).toEqual([]);
    expect((await sim.rows(ids)).filter((row) => row.ordering_key === null)).not.toEqual([]);
    await finishWalk();
    const events = (await sim.rows(ids)).map((row) => row.event_id);
    expect(endpoint.calls.map((call) => call.eventId)).toEqual([events[0], ...events]);
  });

  test.each([[[false]], [[false, true]], [[false, true, false]]])(
    'to %j, midway through each walk, leaves no delivery blocked and the counts right',
    async (settings) => {
      const { sim, endpoint, ids, change, finishWalk } = await backlog(true);
      await change({ status: 'active' });
      await sim.run(100);
      expect((await endpoint.view()).queue.blocked).toBe(BACKLOG - 1);
      for (const ordered of settings) await change({ ordered });
      await finishWalk();
      expect(new Set((await sim.rows(ids)).map((row) => row.status))).toEqual(new Set(['delivered']));
      expect((await endpoint.view()).queue).toMatchObject({ queued: 0, blocked: 0, reordered_through: null });
    },
  );
});
