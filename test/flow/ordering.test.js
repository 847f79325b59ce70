const { until } = require('../support/until');
const { MODES, useTraffic } = require('./traffic');

const ORDERED = { ordered: true };
const numbersOf = ({ arrived }, key) => arrived.filter((data) => data.key === key).map(({ n }) => n);
const failingFirstEvent = { statusFor: ({ n }, call) => (n === 0 && call === 1 ? 503 : 204), retryAfter: '1h' };

const traffic = useTraffic();

test.concurrent.each(MODES)('each key arrives in order, one at a time, however its events end (%s)', async (mode) => {
  const statusFor = ({ n }, call) => [503, 204, 410, call === 1 ? 500 : 204, 204][n % 5];
  const { watch, ...flow } = await traffic(mode, ORDERED, { statusFor });

  for (let batch = 0; batch < 3; batch++) await flow.publishKeys(['a', '', 'a', '日本']);
  await flow.drained();

  expect(numbersOf(watch, 'a')).toEqual([0, 0, 0, 2, 4, 6, 8, 8, 10, 10, 10]);
  expect(numbersOf(watch, '')).toEqual([1, 5, 5, 5, 9]);
  expect(numbersOf(watch, '日本')).toEqual([3, 3, 7, 11]);
  expect(watch.overlaps).toEqual([]);
});

test.concurrent.each(MODES)('publishers that race are delivered in the order of the event log (%s)', async (mode) => {
  const { api, tenantId, watch, ...flow } = await traffic(mode, ORDERED);

  await Promise.all(Array.from({ length: 12 }, () => flow.publishKeys('a')));
  await flow.drained();

  const { data: events } = await api.get(`/v1/events?tenant_id=${tenantId}&since=2020-01-01T00:00:00Z`);
  expect(watch.arrived).toEqual(events.map(({ data }) => data));
});

test.concurrent.each(MODES)('a retry holds up its own key, and neither another nor a replay (%s)', async (mode) => {
  const { api, watch, ...flow } = await traffic(mode, ORDERED, failingFirstEvent);
  const [first, second, third, other] = await flow.publishKeys('aaab');
  await flow.ended(other.id);
  await flow.waiting(1, 'retry');
  await flow.waiting(2, 'ordering');

  expect((await api.request('POST', `/v1/deliveries/${second.id}/retry`)).body.code).toBe('delivery_blocked');
  await flow.ended((await flow.replay(third)).id);
  await api.post(`/v1/deliveries/${first.id}/retry`);
  await flow.drained();

  // The replay's arrival cancelled the third delivery.
  expect(numbersOf(watch, 'a')).toEqual([0, 2, 0, 1]);
});

test.concurrent.each(MODES)(
  'cancelling or erasing the first lets the next go, and no other does (%s)',
  async (mode) => {
    const statusFor = ({ n }) => (n === 3 ? 204 : 503);
    const { api, tenantId, watch, ...flow } = await traffic(mode, ORDERED, { statusFor, retryAfter: '1h' });
    const [first, second, third] = await flow.publishKeys('aaaa');
    await flow.waiting(1, 'retry');

    await api.post(`/v1/deliveries/${second.id}/cancel`);
    await flow.waiting(2, 'ordering');
    await api.post(`/v1/deliveries/${first.id}/cancel`);
    await flow.deliveryWhen(third.id, { waiting_for: 'retry' });
    await api.delete(`/v1/events/${third.eventId}/content?tenant_id=${tenantId}`);
    await flow.drained();

    expect(numbersOf(watch, 'a')).toEqual([0, 2, 3]);
  },
);

test.concurrent.each(MODES)('a backlog that was held through a pause goes out in order (%s)', async (mode) => {
  const { api, path, watch, ...flow } = await traffic(mode, { ...ORDERED, rate_limit: { count: 3, per: '200ms' } });
  await api.post(`${path}/pause`);
  await flow.publishKeys('abababab');

  await api.post(`${path}/resume`);
  await flow.drained();

  expect([numbersOf(watch, 'a'), numbersOf(watch, 'b'), watch.overlaps]).toEqual([[0, 2, 4, 6], [1, 3, 5, 7], []]);
});

test.concurrent.each(MODES)('turning it on orders the backlog behind the call that is open (%s)', async (mode) => {
  const { api, path, watch, ...flow } = await traffic(mode, { max_in_flight: 1 }, { isHolding: true });
  await flow.publishKeys('aaaa');
  await watch.openCalls(1);

  await api.patch(path, { ...ORDERED, max_in_flight: 8 });
  await flow.publishKeys('a');
  await flow.waiting(4, 'ordering');
  watch.letGo();
  await flow.drained();

  expect([numbersOf(watch, 'a'), watch.overlaps]).toEqual([[0, 1, 2, 3, 4], []]);
});

test.concurrent.each(MODES)('turning it off lets those that wait go at once (%s)', async (mode) => {
  const { api, path, watch, ...flow } = await traffic(mode, ORDERED, failingFirstEvent);
  await flow.publishKeys('aaa');
  await flow.waiting(2, 'ordering');

  await api.patch(path, { ordered: false });

  await until(async () => (await api.get(path)).backlog.pending === 1 && watch.arrived.length === 3);
  expect(numbersOf(watch, 'a').sort()).toEqual([0, 1, 2]);
});

test.concurrent.each(MODES)('deleting the endpoint ends those that wait, with no call (%s)', async (mode) => {
  const { api, path, watch, ...flow } = await traffic(mode, ORDERED, { isHolding: true });
  const deliveries = await flow.publishKeys('aaa');
  await watch.openCalls(1);
  await flow.waiting(2, 'ordering');

  await api.delete(path);
  watch.letGo();

  expect(await flow.ended(deliveries[2].id)).toMatchObject({ status: 'failed', error_class: 'endpoint_disabled' });
  expect(watch.arrived).toHaveLength(1);
});
