const { createPublish } = require('../../dist/core/operations/publishing/publish');
const { useApiInProcess } = require('../accounts/api-in-process');
const { DIALECTS } = require('../store/stores');

const startApi = useApiInProcess();

/** The lookahead leaves this pattern to an engine that backtracks, which never finishes with `ENDLESS`. */
const PATTERN = '^(?=a)(a+)+$';
const ENDLESS = `${'a'.repeat(60)}!`;

test("another tenant publishes while one tenant's events take seconds to check", async () => {
  const { api } = await startApi();
  await api.put('/v1/event-types/word', { schema: { pattern: PATTERN } });
  await api.post('/v1/tenants', { id: 'slow' });
  const events = ['aa', ...Array(20).fill(ENDLESS)].map((data) => ({ type: 'word', data }));
  let isOver = false;
  const slow = api
    .post('/v1/events/batch', { tenant_id: 'slow', atomic: false, events })
    .finally(() => (isOver = true));

  for (const type of ['word', 'plain', 'word', 'plain']) await api.post('/v1/events', { type, data: 'aaa' });
  expect(isOver).toBe(false);
  const outcomes = (await slow).data.map(({ error }) => error?.code ?? 'stored');
  expect([...new Set(outcomes)]).toEqual(['stored', 'schema_violation', 'too_large']);
});

test.each(DIALECTS)('on %s, a schema holds from the next event on, whichever process changed it', async (dialect) => {
  const { api, store } = await startApi(dialect);
  // A process of its own has its own cache of the catalog.
  const publish = createPublish({
    store: { ...store, catalogs: new store.catalogs.constructor() },
    launcher: () => null,
  });
  async function outcomeOf(value) {
    const event = { tenant_id: 'default', type: 'a', data: JSON.stringify(value), value, fieldPrefix: '' };
    return (await publish.each([event]))[0].code ?? 'stored';
  }
  const outcomes = () => Promise.all([1, 'one'].map(outcomeOf));

  await api.put('/v1/event-types/a', { schema: { type: 'string' } });
  expect(await outcomes()).toEqual(['schema_violation', 'stored']);
  await api.put('/v1/event-types/a', { schema: { type: 'number' } });
  expect(await outcomes()).toEqual(['stored', 'schema_violation']);
  await api.delete('/v1/event-types/a');
  expect(await outcomes()).toEqual(['stored', 'stored']);
});
