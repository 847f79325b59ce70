const { idsOf, useCheckedScenarios } = require('../api/checked-scenarios');
const { ONE_ATTEMPT } = require('../api/short-policies');
const { until } = require('../support/until');

const scenario = useCheckedScenarios();

test.concurrent('the same id twice, and 20 times at once, is one event', async () => {
  const s = await scenario();
  const publish = () => s.publish({ id: 'once' });
  const answers = [...(await Promise.all(Array.from({ length: 20 }, publish))), await publish()];
  expect(answers).toEqual(Array(21).fill(answers[0]));
  await s.ended(answers[0].deliveryId);
  expect(await s.api.ids(`${s.path}/deliveries`)).toHaveLength(1);
  expect(s.receiver.requests).toHaveLength(1);
});

test.concurrent('of 20 different bodies at once under one id, one wins and the rest get 409', async () => {
  const s = await scenario();
  const publish = (_, data) => s.api.outcome('POST', '/v1/events', { tenant_id: s.tenantId, id: 'a', type: 'a', data });
  const outcomes = await Promise.all(Array.from({ length: 20 }, publish));
  expect(outcomes.toSorted()).toEqual(['202', ...Array(19).fill('409 idempotency_conflict id')]);
  expect(JSON.parse((await s.receiver.received(1))[0].body).data).toBe(outcomes.indexOf('202'));
});

test.concurrent('a delivery replayed twice, even at once, is sent twice', async () => {
  const s = await scenario();
  const { event_id } = await s.deliver();
  const replay = async () => s.ended((await s.api.post(`${s.path}/deliveries/${event_id}/replay`)).id);
  expect(await Promise.all([replay(), replay()])).toMatchObject([{ status: 'delivered' }, { status: 'delivered' }]);
  expect(s.receiver.requests).toHaveLength(3);
});

test.concurrent("a tenant's widest recovery sends nothing to another tenant, or another endpoint", async () => {
  const options = { policy: ONE_ATTEMPT, answers: [500], ownerKey: {} };
  const [s, other] = await Promise.all([scenario(options), scenario(options)]);
  const sibling = await s.addEndpoint({ answers: [500] });
  await Promise.all([s, other].map((tenant) => tenant.deliver({ id: 'same-id' })));
  const { id } = await s.owner.post(`${s.path}/recoveries`, { since: '1970-01-01', include_pending: true });
  await until(async () => (await s.owner.get(`/v1/recoveries/${id}`)).status === 'completed');
  const counts = [s, sibling, other].map(async ({ path }) => (await s.api.ids(`${path}/deliveries`)).length);
  expect(await Promise.all(counts)).toEqual([2, 1, 1]);
});

test.concurrent.each([1, 10])(
  '15 deliveries of one instant, paged by %i as more arrive, come once each',
  async (limit) => {
    const s = await scenario({ policy: ONE_ATTEMPT });
    const events = await s.publishMany(15);
    const paging = { limit, betweenPages: () => s.publish() };
    const deliveries = idsOf(events.flatMap((event) => event.deliveries));
    expect(await s.api.ids(`${s.path}/deliveries`, paging)).toEqual(deliveries.toReversed());
    expect((await s.api.ids(`/v1/events?tenant_id=${s.tenantId}`, paging)).slice(-15)).toEqual(
      idsOf(events).toReversed(),
    );
  },
);
