const { setImmediate: nextTurn } = require('node:timers/promises');
const { Pacer } = require('../../dist/workers/pacer');

let now;
beforeEach(() => {
  now = 1_000_000;
  jest.spyOn(Date, 'now').mockImplementation(() => now);
});
afterEach(() => jest.restoreAllMocks());

const SHARES = ['direct', 'quick', 'backlog', 'unproven', 'slow', 'polled'];
const limitsOf = (pacer) => SHARES.map((share) => pacer.limit(share));
const startQuickly = (pacer, takesMs = 30) => pacer.hold('quick', async () => void (now += takesMs));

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
  const usual = limitsOf(pacer);
  await startQuickly(pacer);
  const yielding = SHARES.filter((_, at) => limitsOf(pacer)[at] < usual[at]);
  expect(yielding).toEqual(['backlog', 'unproven', 'slow', 'polled']);
  pacer.notePublishers(64);
  expect(Math.min(...limitsOf(pacer))).toBe(1);

  now += 2000;
  expect(limitsOf(pacer)).toEqual(usual);
});

test('other work gets its places back while healthy starts stay quick, and loses them when one is slowed', async () => {
  const pacer = new Pacer();
  const usual = limitsOf(pacer);
  await startQuickly(pacer);
  const least = limitsOf(pacer);
  for (let starts = 0; starts < 60; starts++) await startQuickly(pacer, 30 + (starts % 3) * 10);
  expect(limitsOf(pacer)).toEqual(usual);

  await startQuickly(pacer, 200);
  expect(limitsOf(pacer)).toEqual(least);
});

test('a start takes a place in its own class alone', async () => {
  const pacer = new Pacer();
  const taken = () => ['backlog', 'slow'].map((name) => pacer.limit(name) - pacer.free(name));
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
