const { TenantTurns } = require('../../dist/api/http/tenant-turns');

/** Turns on a clock that moves only when a request works, waits or is paused. */
function simulated() {
  const spent = { busy: 0, idle: 0, paused: 0 };
  const turns = new TenantTurns({
    nowMs: () => spent.busy + spent.idle + spent.paused,
    busyMs: () => spent.busy,
    sleep: async (ms) => void (spent.paused += ms),
  });
  async function request(count, kind, ms, turnKind) {
    for (let n = 0; n < count; n++) await turns.run(async () => void (spent[kind] += ms), turnKind);
  }
  return { turns, spent, request };
}

test.each([0.5, 5, 100])('requests of %s ms each get a fifth of the time', async (ms) => {
  const { spent, request } = simulated();
  await request(20_000 / ms, 'busy', ms);
  expect(spent.busy / (spent.busy + spent.paused)).toBeCloseTo(0.2, 2);
});

test("no pause follows a short burst, waiting for the store, or others' work between requests", async () => {
  const { spent, request } = simulated();
  await request(20, 'busy', 10);
  await request(100, 'idle', 1000);
  spent.busy += 60_000;
  await request(20, 'busy', 10);
  expect(spent.paused).toBe(0);
});

test('changes also pay for their wait for the store', async () => {
  const { spent, request } = simulated();
  await request(2000, 'idle', 10, 'change');
  expect(spent.idle / (spent.idle + spent.paused)).toBeCloseTo(0.2, 2);
});

test('one long request is followed by a pause of a second at most', async () => {
  const { spent, request } = simulated();
  await request(2, 'busy', 30_000);
  expect(spent.paused).toBe(1000);
});

test('two requests run at a time, and one that fails gives up its turn', async () => {
  const { turns } = simulated();
  const running = { now: 0, most: 0 };
  async function fail() {
    running.most = Math.max(running.most, ++running.now);
    await new Promise(setImmediate);
    running.now--;
    throw new Error('refused');
  }
  await Promise.allSettled(Array.from({ length: 10 }, () => turns.run(fail)));
  expect(running).toEqual({ now: 0, most: 2 });
});
