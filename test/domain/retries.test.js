const fc = require('fast-check');
const { outcomeOf } = require('../../dist/core/destinations/http/http-destination');
const { initialState } = require('../../dist/core/domain/delivery/delivery');
const { DAY, HOUR, MINUTE, SECOND } = require('../../dist/core/domain/duration');
const { afterCall, classify, nextAfter } = require('../../dist/core/domain/delivery/retry');
const { scheduleOf } = require('../../dist/core/domain/policy/schedule');
const { forAll } = require('./for-all');
const { rulesLike } = require('./policy-rules');

const [omi, officehero, standard] = ['omi', 'officehero', 'standard'].map((name) => rulesLike(name));
const OFFICEHERO_DELAYS = [1, 5, 15, 60, 180, 360, 720].map((minutes) => minutes * MINUTE);
const STANDARD_DELAYS = [5 * SECOND, 5 * MINUTE, 30 * MINUTE, ...[2, 5, 10, 14, 20, 24].map((hours) => hours * HOUR)];

const status = (code, headers = {}) => ({ kind: 'response', status: code, headers, body: '' });
const failure = (errorClass) => ({ kind: 'failure', errorClass, message: 'It failed.' });
const ordinaryFailure = fc.oneof(
  fc
    .integer({ min: 300, max: 599 })
    .filter((code) => code !== 410 && code !== 429)
    .map((code) => status(code)),
  fc.constantFrom('timeout', 'connect_failed', 'tls', 'dns', 'transport').map(failure),
);
const calls = (answer, longestMs) =>
  fc.array(
    fc.record({
      answer,
      durationMs: fc.nat(longestMs),
      random: fc.double({ min: 0, max: 1, maxExcluded: true, noNaN: true }),
    }),
    { minLength: 1, maxLength: 20 },
  );

/** Runs a delivery to its end on a made-up clock. The planned calls are used in turn, over and over. */
function run(rules, planned) {
  const log = [];
  let state = initialState(0);
  while (state.status === 'pending') {
    const { answer, durationMs = 0, random = 0.5 } = planned[log.length % planned.length];
    const call = { answer, outcome: outcomeOf(answer, 0), durationMs, startedAt: state.next_attempt_at };
    const number = state.attempt_count + 1;
    const after = afterCall(state, call, rules);
    state = { ...state, ...after, ...nextAfter(after, call, rules, random) };
    log.push({ ...call, number, waitMs: state.next_attempt_at && state.next_attempt_at - call.startedAt - durationMs });
  }
  return { state, log, waits: log.slice(0, -1).map(({ waitMs }) => waitMs) };
}

describe('omi', () => {
  test('instant failures make 77 attempts, the last at 71 h 3 min, and then the delivery is exhausted', () => {
    const { state, log, waits } = run(omi, [{ answer: status(503) }]);
    expect(waits.map((ms) => ms / MINUTE)).toEqual([1, 2, 4, 8, 16, 32, ...Array(70).fill(60)]);
    expect(log.at(-1)).toMatchObject({ number: 77, startedAt: 71 * HOUR + 3 * MINUTE });
    expect(state).toMatchObject({ status: 'exhausted', attempt_count: 77, next_attempt_at: null });
  });

  test('however long attempts take, they go on until the next would start past 72 hours', () => {
    const anyFailure = fc.oneof(ordinaryFailure, fc.constantFrom(status(410), status(429, { 'retry-after': '1' })));
    forAll(calls(anyFailure, 20 * MINUTE), (planned) => {
      const { state, log, waits } = run(omi, planned);
      expect(waits).toEqual(waits.map((_, at) => Math.min(2 ** at, 60) * MINUTE));
      expect(log.at(-1).startedAt).toBeLessThanOrEqual(72 * HOUR);
      expect(state.ended_at + HOUR).toBeGreaterThan(72 * HOUR);
      expect(state).toMatchObject({ status: 'exhausted', attempt_count: log.length });
    });
  });

  test('a retry may start at the very end of the window', () => {
    const within = (window) => run(rulesLike('omi', { retry: { window } }), [{ answer: status(500) }]).log.length;
    expect([within('179999ms'), within('3m')]).toEqual([2, 3]);
  });
});

describe.each([
  ['officehero', officehero, OFFICEHERO_DELAYS, 8],
  ['standard', standard, STANDARD_DELAYS, 10],
])('%s', (_, rules, delays, attempts) => {
  test(`any failures make ${attempts} attempts, each wait within 20% of its delay, and then the delivery is dead`, () => {
    forAll(calls(ordinaryFailure, 15 * SECOND), (planned) => {
      const { state, waits } = run(rules, planned);
      expect(state).toMatchObject({ status: 'dead', attempt_count: attempts, next_attempt_at: null });
      expect(waits.filter((ms, at) => Math.abs(ms - delays[at]) > delays[at] / 5)).toEqual([]);
    });
  });

  test.each([
    [0, 0.8],
    [0.5, 1],
    [1 - Number.EPSILON, 1.2],
  ])('a random draw of %d makes each wait %d of its delay', (random, share) => {
    expect(run(rules, [{ answer: status(500), random }]).waits).toEqual(delays.map((ms) => Math.round(ms * share)));
  });

  test('429s among the failures use no attempt, and their wait has no jitter', () => {
    const answer = fc.oneof(ordinaryFailure, fc.constant(status(429, { 'retry-after': '90' })));
    forAll(calls(answer, SECOND), (planned) => {
      const { state, log } = run(rules, [...planned, { answer: status(500) }]);
      const throttled = log.filter((call) => call.answer.status === 429);
      expect(throttled.map(({ waitMs }) => waitMs)).toEqual(throttled.map(() => 90 * SECOND));
      expect(log.length - throttled.length).toBe(attempts);
      expect(state.status).toBe('dead');
    });
  });

  test('seven days of nothing but 429s end the delivery', () => {
    const { state } = run(rules, [{ answer: status(429, { 'retry-after': '3600' }) }]);
    expect(state).toMatchObject({ status: 'dead', error_class: 'rate_limited', attempt_count: 0, ended_at: 7 * DAY });
  });

  test('another answer starts those seven days afresh', () => {
    const sixDays = Array.from({ length: 144 }, () => ({ answer: status(429, { 'retry-after': '3600' }) }));
    const { state } = run(rules, [...sixDays, { answer: status(500) }, ...sixDays, { answer: status(200) }]);
    expect(state).toMatchObject({ status: 'delivered', attempt_count: 2 });
  });

  test('a 410 ends the delivery at any attempt, and any 2xx delivers it', () => {
    forAll(fc.nat(attempts - 1), fc.integer({ min: 200, max: 299 }), (failures, success) => {
      const endingIn = (code) =>
        run(
          rules,
          [...Array(failures).fill(500), code].map((it) => ({ answer: status(it) })),
        );
      const attempt_count = failures + 1;
      expect(endingIn(410).state).toMatchObject({ status: 'failed', error_class: 'gone', attempt_count });
      expect(endingIn(success).state).toMatchObject({ status: 'delivered', error_class: null, attempt_count });
    });
  });
});

test('the schedule that is shown is the one that is kept', () => {
  const minutes = (least, max) => fc.integer({ min: least, max }).map((count) => `${count}m`);
  const retry = fc.record({ delays: fc.array(minutes(1, 90)), window: fc.option(minutes(1, 400)) });
  forAll(retry, (changes) => {
    const rules = rulesLike('omi', { retry: changes });
    const { log } = run(rules, [{ answer: status(500) }]);
    expect(scheduleOf(rules)).toEqual(log.map(({ number, startedAt }) => ({ number, after_ms: startedAt })));
  });
});

test('every status has the class of its hundred, but 410 and 429 where the policy has a rule for them', () => {
  const byHundred = { 2: null, 3: 'redirect_blocked', 4: 'http_4xx', 5: 'http_5xx' };
  for (let code = 200; code < 600; code++) {
    const plain = byHundred[Math.floor(code / 100)];
    const ruled = { 410: 'gone', 429: 'rate_limited' }[code] ?? plain;
    expect([omi, officehero, standard].map((rules) => classify(outcomeOf(status(code), 0), rules))).toEqual([
      plain,
      ruled,
      ruled,
    ]);
  }
});

test.each([
  [status(503), 'http_503'],
  [status(302), 'http_302'],
  [failure('timeout'), 'timeout'],
  ...['connect_failed', 'tls', 'dns', 'transport'].map((errorClass) => [failure(errorClass), 'connect_failed']),
])('after %j the reason for the retry is %s', (answer, reason) => {
  expect(
    afterCall(initialState(0), { outcome: outcomeOf(answer, 0), startedAt: 0, durationMs: 1 }, omi).retry_reason,
  ).toBe(reason);
});
