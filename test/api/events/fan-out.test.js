const { until } = require('../../support/until');
const { idsOf, useCheckedScenarios } = require('../checked-scenarios');
const { ONE_ATTEMPT } = require('../short-policies');

const scenario = useCheckedScenarios();

test('a batch with more deliveries than one commit holds gives whole receipts, even to a repeat, and all arrive', async () => {
  const s = await scenario({ policy: ONE_ATTEMPT });
  const endpoints = [s, ...(await Promise.all(Array.from({ length: 29 }, () => s.addEndpoint())))];
  const events = Array.from({ length: 100 }, (_, n) => ({ id: `e${n}`, type: 'invoice.paid', data: n }));
  const publish = async () => (await s.api.post(`/v1/events/batch?tenant_id=${s.tenantId}`, { events })).data;

  // The repeat is sent as soon as the events show, which may be before all of their deliveries are written.
  const lastEvent = `/v1/events/e99?tenant_id=${s.tenantId}`;
  const repeating = until(() => s.api.get(lastEvent), { everyMs: 0 }).then(publish);
  const receipts = await publish();
  const last = receipts.at(-1).deliveries.at(-1);
  expect(await s.api.get(`/v1/deliveries/${last.id}`)).toMatchObject({ ...last, event_id: 'e99' });
  expect(receipts.map(({ deliveries }) => deliveries.length)).toEqual(Array(100).fill(30));
  expect([await repeating, await publish()]).toEqual([receipts, receipts]);

  for (const { receiver } of endpoints) await receiver.received(100);
  await until(async () => (await s.api.get(`/v1/stats?tenant_id=${s.tenantId}`)).backlog.pending === 0);
  const arrived = endpoints.map(({ receiver }) =>
    receiver.requests.map(({ headers }) => headers['webhook-id']).toSorted(),
  );
  expect(arrived).toEqual(Array(30).fill(idsOf(events).toSorted()));
  const promised = idsOf(receipts.flatMap(({ deliveries }) => deliveries));
  expect((await s.api.ids(`/v1/deliveries?tenant_id=${s.tenantId}&event_type=invoice.paid`)).toSorted()).toEqual(
    promised.toSorted(),
  );
});
