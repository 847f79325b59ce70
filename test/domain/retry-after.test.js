const fc = require('fast-check');
const { parseRetryAfter } = require('../../dist/core/destinations/http/http-destination');
const { HOUR, MINUTE, SECOND } = require('../../dist/core/domain/duration');
const { throttleWaitMs } = require('../../dist/core/domain/delivery/retry');
const { forAll } = require('./for-all');
const { rulesLike } = require('./policy-rules');

const NOW = Date.UTC(2027, 0, 3, 9, 30);
const { on_429: rule } = rulesLike('officehero');
const waitFor = (header) => throttleWaitMs(parseRetryAfter(header, NOW), rule);

test.each([
  [undefined, MINUTE],
  ['', MINUTE],
  ['soon', MINUTE],
  ['-1', MINUTE],
  ['1e3', MINUTE],
  ['2027', 2027 * SECOND],
  ['0', SECOND],
  [' 120 ', 2 * MINUTE],
  ['0120', 2 * MINUTE],
  ['2.5', 2500],
  ['30, 90', 30 * SECOND],
  ['9999999999', HOUR],

  ['Sun, 03 Jan 2027 09:35:00 GMT', 5 * MINUTE],
  ['Sunday, 03-Jan-27 09:35:00 GMT', 5 * MINUTE],
  ['Sun Jan  3 09:35:00 2027', 5 * MINUTE],
  ['Sun, 03 Jan 2027 10:35:00 +0100', 5 * MINUTE],
  ['Sun, 03 Jan 2027 09:35:00 GMT, Sun, 03 Jan 2027 09:45:00 GMT', MINUTE],
  ['Sun, 03 Jan 2027 09:00:00 GMT', SECOND],
  ['Sun, 03 Foo 2027 09:35:00 GMT', MINUTE],
])('Retry-After: %j', (header, waitMs) => {
  expect(waitFor(header)).toBe(waitMs);
});

test('a number of seconds and the date that it leads to mean the same wait, from a second to an hour', () => {
  forAll(fc.nat(7200), (seconds) => {
    const expected = Math.min(Math.max(seconds, 1), 3600) * SECOND;
    expect(waitFor(String(seconds))).toBe(expected);
    expect(waitFor(new Date(NOW + seconds * SECOND).toUTCString())).toBe(expected);
  });
});

test('no value at all gives a wait outside those bounds', () => {
  const header = fc.oneof(fc.string(), fc.double().map(String), fc.date().map(String));
  forAll(header, (value) => {
    expect(waitFor(value)).toBeGreaterThanOrEqual(SECOND);
    expect(waitFor(value)).toBeLessThanOrEqual(HOUR);
  });
});
