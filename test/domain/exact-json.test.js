const fc = require('fast-check');
const { parseJson, RawJson, stringifyJson } = require('../../dist/client/raw-json');
const { describeSyntaxError } = require('../../dist/cli/terminal/json-syntax');
const { parseJsonBody } = require('../../dist/core/domain/event/json-body');
const { TYPE_PATTERN } = require('../../dist/core/domain/event/scopes');
const { compareNumbers, isMultipleOf } = require('../../dist/core/domain/json/decimal');
const { isAmong, isSameJsonText } = require('../../dist/core/domain/json/equality');
const { parseExactJson, stringifyExactJson } = require('../../dist/core/domain/json/exact-json');
const { forAll } = require('./for-all');

const WRITTEN = '{"id":1234567890123456789,"price":10.50,"far":[1e400,-0,1E+2],"text":"10.50 \\" 1.0","__proto__":7}';

test('the server and the client both write numbers as they read them', () => {
  expect(stringifyExactJson(parseExactJson(WRITTEN))).toBe(WRITTEN);
  expect(stringifyJson(parseJson(WRITTEN, { numbersAsWritten: true }))).toBe(WRITTEN);
});

test('any other JSON is read as JSON.parse reads it', () => {
  forAll(fc.json(), (text) => {
    expect([parseExactJson(text), parseJson(text)]).toEqual([JSON.parse(text), JSON.parse(text)]);
  });
});

test('by default the client keeps as text only the numbers that would lose digits', () => {
  const { id, price } = parseJson(WRITTEN);
  expect([id, price]).toStrictEqual([new RawJson('1234567890123456789'), 10.5]);
  expect(stringifyJson({ id, big: 2n ** 64n })).toBe('{"id":1234567890123456789,"big":18446744073709551616}');
});

test("a body keeps the numbers of the caller's own JSON, and no others", () => {
  const { value } = parseJsonBody('{"max_in_flight":8.0,"metadata":{"a":10.50},"example":1.0}');
  expect(stringifyExactJson(value)).toBe('{"max_in_flight":8,"metadata":{"a":10.50},"example":1.0}');
});

/** An integer of thousandths, and one of the ways to write it. */
const decimals = fc.tuple(fc.bigInt({ min: -(10n ** 22n), max: 10n ** 22n }), fc.nat(3)).map(([units, zeros]) => ({
  units,
  number: parseExactJson(`${units * 10n ** BigInt(zeros)}e-${3 + zeros}`),
}));
const near = ({ units }, step) => ({ units: units + step, number: parseExactJson(`${units + step}e-3`) });

test('numbers are compared and divided exactly', () => {
  forAll(decimals, fc.bigInt({ min: -2n, max: 2n }), fc.bigInt({ min: 1n, max: 40n }), (a, step, divisor) => {
    const b = near(a, step);
    expect(Math.sign(compareNumbers(b.number, a.number)) + 0).toBe(Math.sign(Number(step)));
    expect(isAmong([a.number])(b.number)).toBe(step === 0n);
    expect(isMultipleOf(a.number, parseExactJson(`${divisor}e-3`))).toBe(a.units % divisor === 0n);
  });
  expect([8, 7].map((divisor) => isMultipleOf(parseExactJson('1e999999999'), divisor))).toEqual([true, false]);
});

test.each([
  ['{"a":"é","b":[1,2]}', '{"b": [1.0, 2], "a": "\\u00e9"}', true],
  ['[1234567890123456789]', '[1234567890123456788]', false],
  ['{"a":1}', '{"a":1,"b":null}', false],
  ['[1,2]', '[2,1]', false],
  ['1', '"1"', false],
])('%s and %s are the same: %s', (a, b, isSame) => {
  expect([isSameJsonText(a, b), isSameJsonText(b, a)]).toEqual([isSame, isSame]);
});

test.each([
  ['{\n"a": [\n1,\n2,\n]\n}', 'Line 13 is not JSON: remove the comma before the closing ].'],
  ['{\r\n"a": 1\r\n"b": 2}', 'Line 12 is not JSON: a comma was expected.'],
  ['{\n// one\n"a": 1}', 'Line 11 is not JSON: JSON has no comments.'],
])('the fault in %j is found by its line', (text, message) => {
  expect(describeSyntaxError({ text, line: 10 })).toBe(message);
});

test('a pattern ends at any separator, and never inside a word', () => {
  const patterns = ['*', 'a.b', 'orders/*', 'a.*', 'repo:*', 'user_*', 'a-*', 'Order *'];
  expect([...patterns, 'orders*', 'a.*.b', '**', 'a,*'].filter((it) => TYPE_PATTERN.test(it))).toEqual(patterns);
});
