const fc = require('fast-check');
const { outcomeOf } = require('../../dist/core/destinations/http/http-destination');
const { DAY, HOUR, MINUTE } = require('../../dist/core/domain/duration');
const { CLEAN_TALLY, ruleMet, tallyCall, tallyUndelivered } = require('../../dist/core/domain/endpoint/health');
const { classify } = require('../../dist/core/domain/delivery/retry');
const { forAll } = require('./for-all');
const { rulesLike } = require('./policy-rules');

/** The first rule that a history of `{ status, at }` meets, worked out from the whole history every time. */
function modelVerdict(history, { disable, on_429 }, now) {
  const counted = history.filter(({ status }) => !(status === 429 && on_429));
  const streakIn = (calls) => calls.slice(calls.findLastIndex(({ status }) => status === 200) + 1);
  for (const [index, call] of counted.entries()) {
    const soFar = counted.slice(0, index + 1);
    const gone = soFar.filter(({ status, at }) => status === 410 && call.at - at <= disable.gone?.within);
    if (disable.gone && gone.length >= disable.gone.count) return 'auto_410_repeat';
    if (streakIn(soFar).length === disable.consecutive_failures) return 'auto_consecutive_failures';
  }
  const [firstFailure] = streakIn(counted);
  const tooLong = firstFailure && disable.no_success_for !== null && now - firstFailure.at >= disable.no_success_for;
  return tooLong ? 'auto_no_success' : null;
}

function tallyOf(history, rules) {
  return history.reduce((tally, { status, at }) => {
    const errorClass = classify(outcomeOf({ kind: 'response', status, headers: {} }, 0), rules);
    return tallyCall(tally, { errorClass, responseStatus: status, at }, rules.disable);
  }, CLEAN_TALLY);
}

const verdict = (history, rules, now = history.at(-1).at) => ruleMet(tallyOf(history, rules), rules.disable, now);
const times = (count, status) => Array.from({ length: count }, () => ({ status, at: 0 }));

// Answers come in runs, or a streak of 50 would never happen. Gaps are whole hours, to land on the rules' edges.
const histories = fc
  .array(
    fc.record({
      gapHours: fc.constantFrom(0, 1, 12, 24, 25, 48),
      statuses: fc.oneof(
        fc.constantFrom([200], [410], [410, 410], [429], [404]),
        fc.integer({ min: 1, max: 49 }).map((count) => Array(count).fill(500)),
      ),
    }),
    { maxLength: 14, size: 'max' },
  )
  .map((runs) => {
    let at = 0;
    return runs.flatMap(({ gapHours, statuses }) => {
      at += gapHours * HOUR;
      return statuses.map((status) => ({ status, at }));
    });
  });

const [omi, officehero, standard] = ['omi', 'officehero', 'standard'].map((name) => rulesLike(name));

test.each([
  ['omi', omi, ['auto_no_success']],
  ['officehero', officehero, ['auto_410_repeat', 'auto_consecutive_failures']],
  ['standard', standard, ['auto_410_repeat', 'auto_no_success']],
])('%s: any order of answers meets the rule that a plain model says', (_, rules, reasons) => {
  const seen = new Set();
  forAll(histories, fc.nat(130), (history, idleHours) => {
    const now = (history.at(-1)?.at ?? 0) + idleHours * HOUR;
    const expected = modelVerdict(history, rules, now);
    seen.add(expected);
    expect(verdict(history, rules, now)).toBe(expected);
  });
  expect(seen).toEqual(new Set([null, ...reasons]));
});

test('officehero: the 50th failure in a row meets the rule; a 410 counts, a 429 does not, and a 2xx resets', () => {
  const after49 = (...statuses) =>
    verdict([...times(49, 500), ...statuses.flatMap((status) => times(1, status))], officehero);
  expect([after49(), after49(429), after49(200, 500)]).toEqual([null, null, null]);
  expect([after49(500), after49(410), after49(429, 500)]).toEqual(Array(3).fill('auto_consecutive_failures'));
});

test('officehero: three 410s meet the rule within 24 hours and no further apart, whatever comes between', () => {
  const thirdAt = (at) => verdict([...times(2, 410), { status: 200, at: 1 }, { status: 410, at }], officehero);
  expect([thirdAt(DAY), thirdAt(DAY + 1)]).toEqual(['auto_410_repeat', null]);
});

test('a counting rule stays met through a later success', () => {
  expect(verdict([...times(50, 500), ...times(1, 200)], officehero)).toBe('auto_consecutive_failures');
});

test.each([
  ['omi', omi, 72 * HOUR],
  ['standard', standard, 5 * DAY],
])('%s: time without success counts from the first failure, so an idle endpoint is safe', (_, rules, limit) => {
  const history = [...times(1, 200), { status: 500, at: 30 * DAY }, { status: 500, at: 31 * DAY }];
  expect(verdict(history.slice(0, 1), rules, 365 * DAY)).toBeNull();
  expect(verdict(history, rules, 30 * DAY + limit - 1)).toBeNull();
  expect(verdict(history, rules, 30 * DAY + limit)).toBe('auto_no_success');
});

test('officehero: an undelivered end is looked into an hour later, and further ends do not put that off', () => {
  const first = tallyUndelivered(CLEAN_TALLY, officehero.disable, MINUTE);
  expect(first.dead_check_at).toBe(MINUTE + HOUR);
  expect(tallyUndelivered(first, officehero.disable, 30 * MINUTE)).toBe(first);
  expect(tallyUndelivered(CLEAN_TALLY, omi.disable, MINUTE)).toBe(CLEAN_TALLY);
});

test('a success on a clean endpoint gives back the same tally, so that nothing need be written', () => {
  expect(tallyOf(times(3, 200), officehero)).toBe(CLEAN_TALLY);
});
