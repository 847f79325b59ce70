const fc = require('fast-check');
const {
  callsLeft,
  nextCallAt,
  withCall,
  withoutReservation,
  withReservation,
} = require('../../dist/core/domain/endpoint/rate-window');
const { forAll } = require('./for-all');

const START = Date.UTC(2027, 0, 1);
const limits = fc
  .tuple(fc.integer({ min: 1, max: 20 }), fc.constantFrom(100, 250, 1000, 7777, 60_000, 3_600_000))
  .map(([count, perMs]) => ({ count, perMs, per: `${perMs}ms` }));
const shares = fc.array(fc.nat(30), { minLength: 60, maxLength: 60 });

/** Makes each call as soon as the window has room for it, after a pause, and gives the times at which they went out. */
function sendAll(limit, steps) {
  let window = [];
  let now = START;
  return steps.map(({ pauseMs = 0, connectMs = 0 }) => {
    now += pauseMs;
    while (callsLeft(window, limit, now) <= 0) {
      const wakeAt = nextCallAt(window, limit, now);
      if (!(wakeAt > now)) throw new Error(`A full window at ${now} says to look again at ${wakeAt}.`);
      now = wakeAt;
    }
    now += connectMs;
    window = withCall(window, limit, now, now);
    return now;
  });
}

test('no stretch of `per` holds more than `count` calls, however long connecting takes', () => {
  forAll(limits, shares, shares, (limit, pauses, connects) => {
    const ms = (share) => Math.floor((share * limit.perMs) / 20 / limit.count);
    const sentAt = sendAll(
      limit,
      pauses.map((pause, at) => ({ pauseMs: ms(pause), connectMs: ms(connects[at]) })),
    );
    const spans = sentAt.slice(limit.count).map((at, earlier) => at - sentAt[earlier]);
    expect(Math.min(...spans)).toBeGreaterThan(limit.perMs);
  });
});

test('a backlog goes out within 6% of the limit', () => {
  forAll(limits, (limit) => {
    const sentAt = sendAll(limit, Array(10 * limit.count + 1).fill({}));
    expect(sentAt.at(-1) - START).toBeLessThanOrEqual(10 * limit.perMs * 1.06);
  });
});

test('the window stays short under a high limit', () => {
  const limit = { count: 1_000_000, per: '1s' };
  let window = [];
  for (let now = START; now < START + 3000; now++) window = withCall(window, limit, now, now);
  expect(window.length).toBeLessThan(110);
});

test('a reservation counts until it is given up, or its last moment has left the window', () => {
  const limit = { count: 1, per: '1s' };
  const until = START + 20_000;
  const window = withReservation([], until);
  expect([START, until + 1000, until + 1100].map((now) => callsLeft(window, limit, now))).toEqual([0, 0, 1]);
  expect(withoutReservation(window, until)).toEqual([]);
});
