const { until } = require('../../support/until');
const { idsOf, useCheckedScenarios } = require('../checked-scenarios');

const scenario = useCheckedScenarios();

async function quietTenant() {
  const s = await scenario({ endpoint: { event_types: ['none'] } });
  return { ...s, events: `/v1/events?tenant_id=${s.tenantId}` };
}

test.concurrent('events are newest first, and oldest first with since', async () => {
  const s = await quietTenant();
  const ids = idsOf(await s.publishMany(7));
  expect(await s.api.ids(s.events, { limit: 3 })).toEqual(ids.toReversed());
  expect(await s.api.ids(`${s.events}&since=2020-01-01`, { limit: 3 })).toEqual(ids);
  expect((await s.api.get(`${s.events}&limit=7`)).next_cursor).toBeNull();
});

test.concurrent("since is inclusive, and goes by the server's clock, not by occurred_at", async () => {
  const s = await quietTenant();
  const early = await s.api.get(`/v1/events/${(await s.publish({ occurred_at: '2099-01-01' })).id}`);
  await until(() => Date.now() > Date.parse(early.created_at) + 1);
  const late = await s.api.get(`/v1/events/${(await s.publish({ occurred_at: '2001-01-01' })).id}`);
  expect(await s.api.ids(`${s.events}&since=${early.created_at}`)).toEqual([early.id, late.id]);
  expect(await s.api.ids(`${s.events}&since=${late.created_at}`)).toEqual([late.id]);
  expect(await s.api.ids(`${s.events}&since=9999-12-31`)).toEqual([]);
  expect(await s.api.ids(`${s.events}&since=0001-01-01`)).toEqual([early.id, late.id]);
});

test.concurrent('a reader who follows since misses nothing while many publish', async () => {
  const s = await quietTenant();
  const published = [];
  const publishers = Array.from({ length: 8 }, async () => {
    for (let n = 0; n < 15; n++) published.push((await s.publish()).id);
  });
  const seen = new Set();
  let since = '2020-01-01';
  async function catchUp() {
    const events = await s.api.list(`${s.events}&since=${since}`, { limit: 7 });
    for (const { id } of events) seen.add(id);
    since = events.at(-1)?.created_at ?? since;
  }
  await Promise.all([...publishers, until(() => catchUp().then(() => published.length === 120), { everyMs: 0 })]);
  await catchUp();
  expect([...seen].toSorted()).toEqual(published.toSorted());
});

test.concurrent("an admin's list of one type pages across tenants", async () => {
  const [a, b] = await Promise.all([quietTenant(), quietTenant()]);
  const type = `only.${a.tenantId}`;
  const events = [a, b, a, b].map(({ tenantId }) => ({ tenant_id: tenantId, type, data: 1 }));
  const ids = idsOf((await a.api.post('/v1/events/batch', { events })).data);
  await a.publish();
  for (const order of ['', '&since=2020-01-01']) {
    expect((await a.api.ids(`/v1/events?type=${type}${order}`, { limit: 1 })).toSorted()).toEqual(ids.toSorted());
  }
});

test.concurrent('include_data=false leaves the data out', async () => {
  const s = await quietTenant();
  await s.publish({ data: 'the payload' });
  expect((await s.api.request('GET', s.events)).text).toContain('the payload');
  expect((await s.api.request('GET', `${s.events}&include_data=false`)).text).not.toContain('the payload');
});

test.concurrent("a tenant's list of one type is the same whether the type is rare or common", async () => {
  const [s, other] = await Promise.all([quietTenant(), quietTenant()]);
  const type = `only.${s.tenantId}`;
  const ids = idsOf(await s.publishMany(3, { type }));
  await s.publish();
  for (const othersEvents of [[1], [1000, 1000]]) {
    for (const count of othersEvents) await other.publishMany(count, { type });
    expect(await s.api.ids(`${s.events}&type=${type}`, { limit: 1 })).toEqual(ids.toReversed());
    expect(await s.api.ids(`${s.events}&type=${type}&since=2020-01-01`, { limit: 1 })).toEqual(ids);
  }
});
