const { setImmediate: nextTurn } = require('node:timers/promises');
const { Pacer } = require('../../dist/workers/pacer');

let now;
beforeEach(() => {
  now = 1_000_000;
  jest.spyOn(Date, 'now').mockImplementation(() => now);
});
afterEach(() => jest.restoreAllMocks());

const startQuickly = (pacer) => pacer.hold('quick', async () => {});

/** Runs three long commits, of which the first fails, and gives how many ran at once and how each ended. */
async function writeInBulk(pacer) {
  let running = 0;
  let most = 0;
  async function write(number) {
    most = Math.max(most, ++running);
    await nextTurn();
    running--;
    if (number === 1) throw new Error('full');
  }
  const ends = await Promise.allSettled([1, 2, 3].map((number) => pacer.inBulk(() => write(number))));
  return [most, ...ends.map(({ status }) => status)];
}

test("other work has fewer places for a while after a healthy endpoint's start, and never none", async () => {
  const pacer = new Pacer();
  const usual = pacer.limits;
  await startQuickly(pacer);
  const yielding = Object.keys(usual).filter((name) => pacer.limits[name] < usual[name]);
  expect(yielding).toEqual(['backlog', 'unproven', 'slow', 'polled']);
  pacer.notePublishers(64);
  expect(Math.min(...Object.values(pacer.limits))).toBe(1);

  now += 2000;
  expect(pacer.limits).toEqual(usual);
});

test('a start takes a place in its own class alone', async () => {
  const pacer = new Pacer();
  const taken = () => ['backlog', 'slow'].map((name) => pacer.limits[name] - pacer.free(name));
  let during;
  await pacer.hold('slow', async () => void (during = taken()));
  expect([during, taken()]).toEqual([
    [0, 1],
    [0, 0],
  ]);
});

test('long commits go one at a time only while healthy endpoints have deliveries, and fail alone', async () => {
  const pacer = new Pacer();
  expect(await writeInBulk(pacer)).toEqual([3, 'rejected', 'fulfilled', 'fulfilled']);
  await startQuickly(pacer);
  expect(await writeInBulk(pacer)).toEqual([1, 'rejected', 'fulfilled', 'fulfilled']);
});
