const { startService } = require('../support/service');
const { MODES, useTraffic } = require('./traffic');

const traffic = useTraffic(startService);
const inBothModes = (endpoint, options) => Promise.all(MODES.map((mode) => traffic(mode, endpoint, options)));
let capped, limited, ordered;

beforeAll(async () => {
  capped = await inBothModes({ max_in_flight: 2 }, { isHolding: true });
  limited = await inBothModes({ rate_limit: { count: 2, per: '1h' } }, { isHolding: true });
  ordered = await inBothModes({ ordered: true }, { isHolding: true });
  const all = [...capped, ...limited, ...ordered];
  await Promise.all(all.map((flow) => flow.publishKeys('ababab')));
  await Promise.all(all.map(({ watch }) => watch.openCalls(2)));

  await traffic.service.kill('SIGKILL');
  await Promise.all(all.map(({ watch }) => watch.openCalls(0)));
  for (const { watch } of all) watch.letGo();
  await traffic.service.start();
});

describe.each(MODES.map((mode, at) => [mode, at]))('after a SIGKILL with calls open (%s)', (_, at) => {
  test('max_in_flight has its places back, and no more', async () => {
    await capped[at].drained();

    const { mostOpen, arrived } = capped[at].watch;
    expect([mostOpen, arrived.length]).toEqual([2, 6 + 2]);
  });

  test('rate_limit still counts those calls', async () => {
    await limited[at].waiting(6, 'rate_limit');

    expect(limited[at].watch.arrived).toHaveLength(2);
  });

  test('each is made again before the next of its key', async () => {
    await ordered[at].drained();

    const { arrived, overlaps } = ordered[at].watch;
    const byKey = arrived.toSorted((one, other) => one.key.localeCompare(other.key));
    expect([byKey.map(({ n }) => n), overlaps]).toEqual([[0, 0, 2, 4, 1, 1, 3, 5], []]);
  });
});
