// What a replay that arrives does to the event's earlier deliveries, and the list of what is still missing.
const { inQueues } = require('../../dist/core/dispatch/queue-work');
const { ended, newReplay } = require('../../dist/core/domain/delivery/delivery');
const { doFollowUps } = require('../../dist/core/operations/recovery/follow-ups');
const { findDelivery } = require('../../dist/core/store/queries/deliveries/deliveries');
const { sql } = require('../../dist/core/store/sql');
const { DIALECTS } = require('../store/stores');
const { useOutages } = require('./outage');

const start = useOutages();

describe.each(DIALECTS)('on %s', (dialect) => {
  test('an event is listed as missed once, until a replay arrives', async () => {
    const s = await start(dialect);
    const [endpoint, other] = [await s.addEndpoint(), await s.addEndpoint()];
    const [first] = await endpoint.publish('dead', { id: 'a', tags: ['order:1'] }, 'b');
    await endpoint.publish('delivered', 'arrived');
    await other.decideQueued('delivered');
    await s.decide([await endpoint.replay('arrived')], 'dead');
    const failed = await endpoint.replay('a');
    await s.decide([failed], 'dead');
    const last = await endpoint.replay('a');
    expect(last.replay_of).toBe(failed.id);

    const filters = ['', `&endpoint_id=${endpoint.id}`, '&tenant_id=default', '&event_type=invoice.paid'];
    for (const filter of filters) expect(await s.missed(filter)).toEqual(['b', 'a']);
    for (const filter of ['&tag=order:1', '&event_id=a']) expect(await s.missed(filter)).toEqual(['a']);
    await s.decide([last], 'delivered');
    for (const filter of filters) expect(await s.missed(filter)).toEqual(['b']);
    for (const filter of ['&tag=order:1', '&event_id=a']) expect(await s.missed(filter)).toEqual([]);
    expect(await Promise.all([first, failed, last].map(s.delivery))).toMatchObject([
      { status: 'dead', recovered_by: last.id },
      { status: 'dead', recovered_by: last.id },
      { status: 'delivered', recovered_by: null },
    ]);
  });

  test('a replay that arrives cancels what is pending to that endpoint, but for a replay not yet tried', async () => {
    const s = await start(dialect);
    const [endpoint, other] = [await s.addEndpoint(), await s.addEndpoint()];
    const [first] = await endpoint.publish('sleeping', 'a');
    const replays = [];
    for (let count = 0; count < 4; count++) replays.push(await endpoint.replay('a'));
    const [retrying, untried, arriving, later] = replays;
    await s.decide([retrying], 'held');
    await s.decide([arriving], 'delivered');

    const cancelled = { status: 'cancelled', recovered_by: arriving.id };
    expect(await Promise.all([first, retrying, untried, later].map(s.delivery))).toMatchObject([
      cancelled,
      cancelled,
      { status: 'pending', recovered_by: arriving.id },
      { status: 'pending', recovered_by: null },
    ]);
    expect((await s.api.get(endpoint.path)).backlog.pending).toBe(2);
    expect(await other.queued()).toMatchObject([{ recovered_by: null }]);
  });

  test('cancelling the head of an ordered line lets the next event go', async () => {
    const s = await start(dialect);
    const endpoint = await s.addEndpoint('default', { ordered: true });
    await endpoint.publish('sleeping', 'a');
    await endpoint.publish('queued', 'b');
    const [next] = await endpoint.queued();
    await inQueues(s.store, [endpoint.id], (work) => work.move({ ...next }, { stage: 'blocked' }));
    await s.decide([await endpoint.replay('a')], 'delivered');
    expect(await endpoint.queuedEvents()).toEqual(['b']);
  });

  test("a recovery's replay that another replay overtakes counts as arrived", async () => {
    const s = await start(dialect);
    const endpoint = await s.addEndpoint();
    await endpoint.publish('dead', 'a');
    const recovery = await s.recover();
    await endpoint.decideQueued('sleeping');
    await s.decide([await endpoint.replay('a')], 'delivered');
    expect(await s.read(recovery)).toMatchObject({ arrived: 1, cancelled: 0, pending: 0, retrying: 0 });
  });

  test('after 1,200 failed replays, one that arrives marks them all, a part in each commit', async () => {
    const s = await start(dialect);
    const endpoint = await s.addEndpoint();
    const [{ id }] = await endpoint.publish('dead', 'a');
    const first = await findDelivery(s.store.db, id);
    await inQueues(s.store, [endpoint.id], (work) => {
      for (let count = 0; count < 1200; count++) {
        const replay = newReplay(first, work.viewOf(first).policy, work.now);
        work.add(replay);
        work.move(replay, ended('failed', work.now));
      }
    });
    const marked = async () =>
      (await s.store.db.all(sql`select id from deliveries where recovered_by is not null`)).length;
    expect((await s.count()).total).toBe(1);

    await s.decide([await endpoint.replay('a')], 'delivered');
    expect([await marked(), await s.missed(), (await s.count()).total]).toEqual([501, [], 0]);
    while (await doFollowUps(s.store));
    expect(await marked()).toBe(1201);
  });
});
