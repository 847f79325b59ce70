const { DAY } = require('../../dist/core/domain/duration');
const { removeExpired } = require('../../dist/core/operations/upkeep/retention');
const { raiseExhausted } = require('../../dist/core/store/queries/endpoints/alerts');
const { sql } = require('../../dist/core/store/sql');
const { useApiInProcess } = require('../accounts/api-in-process');
const { DIALECTS, write } = require('../store/stores');

const startApi = useApiInProcess();

async function retain(store, retentionMs) {
  for await (const _ of removeExpired(store, retentionMs));
}

describe.each(DIALECTS)('on %s', (dialect) => {
  test('events expire by their own time after the clock was set a year ahead and back', async () => {
    const { api, store, skip } = await startApi(dialect);
    skip(365 * DAY);
    await api.post('/v1/events', { id: 'ahead', type: 'a', data: 1 });
    skip(-365 * DAY);
    await api.post('/v1/events/batch', { events: Array(510).fill({ type: 'a', data: 1, tags: ['old'] }) });
    skip(2 * DAY);
    await api.post('/v1/events', { id: 'recent', type: 'a', data: 1 });
    await retain(store, DAY);
    expect((await api.get('/v1/events')).data.map(({ id }) => id)).toEqual(['recent', 'ahead']);
    expect(await store.db.all(sql`select tag from event_tags`)).toEqual([]);
  });

  test('a deleted endpoint loses its labels at once, and its row and open alert when their time is up', async () => {
    const { api, store, skip } = await startApi(dialect);
    const fields = {
      url: 'http://127.0.0.1:9/hook',
      description: 'Ada',
      metadata: { name: 'Ada' },
      filter: { name: 'Ada' },
    };
    const [deleted, kept] = [
      await api.post('/v1/webhook-endpoints', fields),
      await api.post('/v1/webhook-endpoints', fields),
    ];
    await write(store.db, (tx) => raiseExhausted(tx, deleted, 1, Date.now()));
    await api.delete(`/v1/webhook-endpoints/${deleted.id}`);
    const rows = () => store.db.all(sql`select id, settings, search_text from endpoints order by id`);
    expect((await rows()).map((row) => /\bada\b/i.test(JSON.stringify(row)))).toEqual([false, true]);

    // A worker would have signalled the endpoint's workflow by now.
    await write(store.db, (tx) => tx.run(sql`update endpoint_queues set signal_at = null`));
    await retain(store, DAY);
    expect([(await rows()).length, (await api.get('/v1/alerts')).data.length]).toEqual([2, 1]);
    skip(2 * DAY);
    await retain(store, DAY);
    expect([await rows(), (await api.get('/v1/alerts')).data]).toMatchObject([[{ id: kept.id }], []]);
  });
});
