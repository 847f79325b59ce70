const { useApiInProcess } = require('../../accounts/api-in-process');
const { insertAttempts } = require('../../../dist/core/store/queries/deliveries/attempts');
const { sql } = require('../../../dist/core/store/sql');
const { anAttempt } = require('../../store/rows');
const { DIALECTS, write } = require('../../store/stores');

const startApi = useApiInProcess();
const url = 'http://127.0.0.1:9/hook';

describe.each(DIALECTS)('%s', (dialect) => {
  let api, apiAs, store;
  beforeAll(async () => ({ api, apiAs, store } = await startApi(dialect)));

  async function newTenant(id, ...endpoints) {
    await api.post('/v1/tenants', { id });
    const made = [];
    for (const fields of endpoints)
      made.push(await api.post('/v1/webhook-endpoints', { url, tenant_id: id, ...fields }));
    return {
      endpoints: made,
      own: apiAs((await api.post('/v1/api-keys', { role: 'tenant', tenant_id: id })).key),
      publish: (event) => api.post('/v1/events', { tenant_id: id, type: 'a.b', data: {}, ...event }),
    };
  }

  test('an endpoint with tags gets only events that have one, until its tags are removed', async () => {
    const { endpoints, publish } = await newTenant('matching', { tags: ['eu', 'uk'] }, {});
    const [picky, any] = endpoints.map(({ id }) => id);
    const reached = async (tags) => (await publish({ tags })).deliveries.map((it) => it.endpoint_id);
    expect(endpoints.map(({ tags }) => tags)).toEqual([['eu', 'uk'], null]);
    expect([await reached(['x', ' uk ']), await reached(['EU']), await reached(undefined)]).toEqual([
      [picky, any],
      [any],
      [any],
    ]);
    await expect(api.patch(`/v1/webhook-endpoints/${picky}`, { tags: [] })).rejects.toThrow('at least one tag');
    await api.patch(`/v1/webhook-endpoints/${picky}`, { tags: null });
    expect(await reached([])).toEqual([picky, any]);
  });

  test("a tenant finds its own events and deliveries by tag, and an erased event's tags are gone", async () => {
    const [mine, theirs] = [await newTenant('mine', {}), await newTenant('theirs', {})];
    const tag = "invoice 100%_ 'é' & more";
    await Promise.all([mine.publish({ id: 'one', tags: [tag, tag] }), theirs.publish({ id: 'two', tags: [tag] })]);
    const found = async (client, list) => (await client.get(`/v1/${list}?tag=${encodeURIComponent(tag)}`)).data;
    expect(await found(mine.own, 'events')).toMatchObject([{ id: 'one', tags: [tag] }]);
    expect(await found(mine.own, 'deliveries')).toMatchObject([{ event_id: 'one' }]);
    expect(await found(api, 'deliveries')).toHaveLength(2);
    await api.delete('/v1/events/one/content');
    expect(await store.db.all(sql`select event_id from event_tags where tag = ${tag}`)).toEqual([{ event_id: 'two' }]);
    await expect(mine.publish({ tags: [...'abcdefghijk'] })).rejects.toThrow('at most 10 tags');
  });

  test('a list with attempts ends its pages by size, and loses no delivery', async () => {
    const { publish } = await newTenant('attempts', {});
    const ids = [];
    for (let n = 0; n < 5; n++) ids.unshift((await publish({})).deliveries[0].id);
    const attempt = anAttempt({ response_body: 'x'.repeat(4096) });
    await write(store.db, (tx) => {
      for (const deliveryId of ids)
        insertAttempts(
          tx,
          Array.from({ length: 400 }, (_, claim) => ({ deliveryId, claim, attempt })),
        );
    });
    const pages = [];
    for (let cursor = ''; cursor !== null;) {
      const page = await api.get(
        `/v1/deliveries?tenant_id=attempts&include_attempts=true${cursor && `&cursor=${cursor}`}`,
      );
      pages.push(page.data);
      cursor = page.next_cursor;
    }
    expect(pages.map((rows) => rows.length)).toEqual([2, 2, 1]);
    expect(pages.flat().map(({ id, attempts }) => [id, attempts.length])).toEqual(ids.map((id) => [id, 400]));
  });
});
