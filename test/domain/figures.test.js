// The figures that charts and policy pages show.
const fc = require('fast-check');
const { countAttempt } = require('../../dist/core/domain/delivery/counts');
const { DURATION_BOUNDS_MS, durationQuantileMs, histogramOf } = require('../../dist/core/domain/delivery/durations');
const { DAY, HOUR } = require('../../dist/core/domain/duration');
const { BUILT_IN_POLICIES, rulesOf } = require('../../dist/core/domain/policy/policy');
const { delayAfter, isWithinWindow, lastAttemptOf } = require('../../dist/core/domain/policy/schedule');
const { isTimeZone, periodStarts } = require('../../dist/core/domain/time-zone');
const { forAll } = require('./for-all');

function countsOf(durations) {
  const counts = {};
  for (const ms of durations) countAttempt(counts, null, ms);
  return counts;
}

describe('durations', () => {
  const durations = fc.array(fc.oneof(fc.nat(50), fc.nat(3000), fc.nat(120_000)), { minLength: 1, maxLength: 40 });

  test('a percentile is within 10% of the true one', () => {
    forAll(durations, fc.constantFrom(0.5, 0.95), (all, quantile) => {
      const exact = all.toSorted((a, b) => a - b)[Math.ceil(quantile * all.length) - 1];
      expect(Math.abs(durationQuantileMs(countsOf(all), quantile) - exact)).toBeLessThanOrEqual(exact / 10);
    });
    expect(durationQuantileMs({}, 0.5)).toBeNull();
  });

  test('the histogram for Prometheus is exact', () => {
    forAll(durations, (all) => {
      const expected = DURATION_BOUNDS_MS.map(
        (bound, at) => all.filter((ms) => ms <= bound && ms > (DURATION_BOUNDS_MS[at - 1] ?? -1)).length,
      );
      expect(histogramOf(countsOf(all))).toEqual(expected);
    });
  });

  test('the wider buckets that 0.1.0 stored still count', () => {
    const counts = { ...countsOf([1100]), 'ms:2500': 2, ms_sum: 5000 };
    expect(histogramOf(counts)[DURATION_BOUNDS_MS.indexOf(2500)]).toBe(3);
    expect(durationQuantileMs(counts, 0.5)).toBe(1750);
  });
});

describe('days in a time zone', () => {
  const zones = [
    'UTC',
    'America/Los_Angeles',
    'Asia/Kathmandu',
    'America/Santiago',
    'America/Havana',
    'Pacific/Chatham',
  ];

  test.each(zones)('in %s each begins when the date changes, also around a change of the clocks', (timeZone) => {
    const dateAt = new Intl.DateTimeFormat('sv', { timeZone }).format;
    for (let now = Date.UTC(2027, 0, 1); now < Date.UTC(2028, 0, 1); now += 28 * DAY + 5 * HOUR) {
      const starts = periodStarts(now, DAY, 30, timeZone);
      expect(dateAt(starts.at(-1))).toBe(dateAt(now));
      expect(starts.slice(1).map((at) => dateAt(at - 1))).toEqual(starts.slice(0, -1).map((at) => dateAt(at)));
      expect(new Set(starts.map((at) => dateAt(at))).size).toBe(30);
    }
  });

  test('an unknown zone is told from a known one', () => {
    expect(['Europe/Paris', 'Mars/Olympus'].map(isTimeZone)).toEqual([true, false]);
  });
});

describe('a policy’s last attempt', () => {
  const rulesWith = (retry) => ({ ...rulesOf(BUILT_IN_POLICIES.get('standard')), retry: { jitter: 0, ...retry } });

  test('is known however many there are', () => {
    expect(lastAttemptOf(rulesWith({ delays: [60_000], window: 72 * HOUR }))).toEqual({
      number: 4321,
      after_ms: 72 * HOUR,
    });
    expect(lastAttemptOf(rulesWith({ delays: [1], window: 365 * DAY })).number).toBe(365 * DAY + 1);
  });

  test('is where stepping through the schedule ends, from any attempt', () => {
    const delays = fc.array(fc.integer({ min: 1, max: 50 }), { maxLength: 6 });
    const from = fc.record({ number: fc.integer({ min: 1, max: 9 }), after_ms: fc.nat(300) });
    forAll(delays, fc.option(fc.nat(2000)), from, (given, window, first) => {
      const rules = rulesWith({ delays: given, window });
      let last = first;
      for (let wait; (wait = delayAfter(last.number, rules)) !== null && isWithinWindow(last.after_ms + wait, rules);) {
        last = { number: last.number + 1, after_ms: last.after_ms + wait };
      }
      expect(lastAttemptOf(rules, first)).toEqual(last);
    });
  });
});
