const fc = require('fast-check');
const { DAY, describeDuration, durationMs, HOUR, MINUTE, SECOND } = require('../../dist/core/domain/duration');
const { firstIdAt, newId, timeOfId } = require('../../dist/core/domain/ids');
const { formatTime, parseTime } = require('../../dist/core/domain/time');
const { forAll } = require('./for-all');

describe('a duration', () => {
  test.each([
    ['250ms', 250],
    ['0s', 0],
    [' 10 S\n', 10 * SECOND],
    ['5m', 5 * MINUTE],
    ['5\u00a0min', 5 * MINUTE],
    ['1.5h', 90 * MINUTE],
    ['1h30m', 90 * MINUTE],
    ['72 Hours', 72 * HOUR],
    ['1 day 12 hrs', 36 * HOUR],
  ])('%j is %d ms', (text, ms) => {
    expect(durationMs(text)).toBe(ms);
  });

  test.each(['', '10', 's', '-5s', '.5s', '1,5h', '1,000ms', '1 000ms', '1e3s', '1M', '1mo', '1h30', '1:30', '5s ago'])(
    '%j is not guessed at',
    (text) => {
      expect(durationMs(text)).toBeNaN();
    },
  );

  test('of several parts is their sum', () => {
    const part = fc.tuple(
      fc.nat(999),
      fc.constantFrom(['d', DAY], ['h', HOUR], ['m', MINUTE], ['s', SECOND], ['ms', 1]),
    );
    forAll(fc.array(part, { minLength: 1 }), fc.constantFrom('', ' '), (parts, gap) => {
      const text = parts.map(([count, [unit]]) => `${count}${gap}${unit}`).join(gap);
      expect(durationMs(text)).toBe(parts.reduce((sum, [count, [, ms]]) => sum + count * ms, 0));
    });
  });

  test.each([
    [0, '0 seconds'],
    [250, '250 milliseconds'],
    [119_990, '2 minutes'],
    [63 * MINUTE, '1 hour 3 minutes'],
    [DAY - 1, '1 day'],
  ])('of %d ms is described as "%s"', (ms, words) => {
    expect(describeDuration(ms)).toBe(words);
  });

  test('is described in at most two units, which read back as nearly the same', () => {
    forAll(fc.oneof(fc.nat(2 * HOUR), fc.nat(20 * DAY)), (ms) => {
      const words = describeDuration(ms);
      expect(words).toMatch(/^\d+ [a-z]+( \d+ [a-z]+)?$/);
      expect(Math.abs(durationMs(words) - ms)).toBeLessThanOrEqual(Math.max(SECOND / 2, ms / 48));
    });
  });
});

describe('a time', () => {
  test.each([
    '2027-01-31T09:30:00Z',
    '2027-01-31t09:30:00.000999z',
    ' 2027-01-31 09:30 UTC\n',
    '2027-01-31T09:30:00,0Z',
    '2027-01-31T15:00:00+05:30',
    '2027-01-31T15:00:00 05:30',
    '2027-01-31 04:30:00 -0500',
    '2027-01-31 10:30:00+01',
    '2027-01-31T10:30+01:00[Europe/Paris]',
    '2027-01-31T09:30:00Z[UTC][u-ca=iso8601]',
    '2027-01-31 10:30:00 +0100 CET m=+0.000012345',
    '2027-01-31 06:30:00.000000001 -0300 -03',
    '2027-01-31 9:30:00.0 +00:00:00',
    '20270131T103000+0100',
    'Sun, 31 Jan 2027 09:30:00 GMT',
    'Sun, 31 Jan 2027 10:30:00.000000000 CET +01:00',
    'Sun Jan 31 2027 04:30:00 GMT-0500 (Eastern Standard Time)',
    'Sun Jan 31 09:30:00 UTC 2027',
    'Sun Jan 31 10:30:00 +0100 2027',
  ])('%j is read', (text) => {
    expect(parseTime(text)).toBe(Date.UTC(2027, 0, 31, 9, 30));
  });

  test('that is a date alone is midnight UTC', () => {
    expect(parseTime('2028-02-29')).toBe(Date.UTC(2028, 1, 29));
  });

  test.each([
    '',
    '1801387800',
    '01/02/2027',
    '2027-02-29',
    '2027-13-01',
    '2027-01-31T09:30:00',
    '2027-01-31T09:30:00 EST',
    '2027-01-31T09:30:00[Europe/Paris]',
    'Sun Jan 31 09:30:00 CST 2027',
    'Sun Jan 31 09:30:00 2027',
    'Tue, 30 Feb 2027 09:30:00 GMT',
    '2027-01-31T09:30.5Z',
    '2027-01-31T25:00:00Z',
    '2027-01-31T09:30:00+25:00',
    '9999-12-31T23:59:59-01:00',
  ])('%j is not guessed at', (text) => {
    expect(parseTime(text)).toBeNaN();
  });

  test('is the same instant in every zone', () => {
    const instants = fc.integer({ min: 0, max: Date.UTC(9000, 0) });
    forAll(instants, fc.integer({ min: -14 * 60, max: 14 * 60 }), (ms, offsetMinutes) => {
      const zone = (offsetMinutes < 0 ? '-' : '+') + formatTime(Math.abs(offsetMinutes) * MINUTE).slice(11, 16);
      expect(parseTime(formatTime(ms))).toBe(ms);
      expect(parseTime(formatTime(ms + offsetMinutes * MINUTE).replace('Z', zone))).toBe(ms);
    });
  });
});

test('ids sort in the order of their making, and tell its time', () => {
  const before = Date.now();
  const ids = Array.from({ length: 2000 }, () => newId('dlv'));
  const madeAt = timeOfId(ids[0]);
  expect([...new Set(ids)].toSorted()).toEqual(ids);
  expect(madeAt).toBeGreaterThanOrEqual(before);
  expect(madeAt).toBeLessThanOrEqual(Date.now());
  expect([firstIdAt('dlv', madeAt) < ids[0], ids[0] < firstIdAt('dlv', madeAt + 1)]).toEqual([true, true]);
});
