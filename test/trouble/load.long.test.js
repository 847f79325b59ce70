const { setTimeout: sleep } = require('node:timers/promises');
const { useCheckedScenarios } = require('../api/checked-scenarios');
const { THREE_QUICK_ATTEMPTS } = require('../api/short-policies');
const { until } = require('../support/until');

const scenario = useCheckedScenarios({ isolated: true });

test('a healthy and a slow endpoint get one request each, beside one that fails', async () => {
  const s = await scenario({ policy: THREE_QUICK_ATTEMPTS });
  const failing = await s.addEndpoint({ answers: [500] });
  // It answers only after the failing one's whole schedule, and a second more.
  const slow = await s.addEndpoint({ answers: [() => failing.receiver.received(3).then(() => sleep(1000, 200))] });
  await Promise.all((await s.publish()).deliveries.map(({ id }) => s.ended(id)));
  expect([s, failing, slow].map(({ receiver }) => receiver.requests.length)).toEqual([1, 3, 1]);
});

test('1,000 events at once meet no timeout, though most wait their turn for longer than it', async () => {
  const s = await scenario({ policy: { timeout: '5s', retry: null }, endpoint: { max_in_flight: 16 } });
  await s.publishMany(1000);
  await until(async () => (await s.api.get(s.path)).backlog.pending === 0, { timeoutMs: 170_000, everyMs: 250 });
  const rows = await s.api.list(`${s.path}/deliveries`);
  expect(rows.filter((row) => row.status !== 'delivered' || row.attempt_count !== 1)).toEqual([]);
  expect([rows.length, s.receiver.requests.length]).toEqual([1000, 1000]);
});
