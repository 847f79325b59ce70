const fc = require('fast-check');
const { bodyOf } = require('../../dist/core/domain/event/event');
const { parseJsonBody } = require('../../dist/core/domain/event/json-body');
const { Problem } = require('../../dist/core/domain/problem');
const { forAll } = require('./for-all');

const space = fc.constantFrom('', '', ' ', '\t', '\r\n  ');
const padded = (text) => fc.tuple(space, text, space).map((parts) => parts.join(''));
const strings = fc.oneof(
  fc.string({ unit: 'binary' }).map((text) => JSON.stringify(text)),
  fc.constantFrom(
    '"data"',
    '"events"',
    '"\\ud800"',
    '"\\u0000\\/"',
    '"\u2028😀"',
    '"\\\\"',
    '"},\\"data\\":["',
    '"/*//"',
  ),
);

/** JSON as text, in the forms that parsing and printing again would change. */
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom('null', 'true', 'false', '-0', '1.0', '1E+2', '1e400', '9007199254740993', '{ }', '[\n]'),
    strings,
    fc.array(padded(tie('json')), { maxLength: 3 }).map((items) => `[${items}]`),
    fc
      .array(fc.tuple(padded(strings), padded(tie('json'))), { maxLength: 3 })
      .map((members) => `{${members.map((member) => member.join(':'))}}`),
  ),
}));

const events = fc
  .tuple(json, json, space, fc.nat(2), fc.constantFrom('"data"', '"d\\u0061ta"'))
  .map(([data, other, gap, place, key]) => {
    const members = ['"type":"data"', `"other":${other}`].toSpliced(place, 0, [key, ':', data, ''].join(gap));
    return { data, text: `{${gap}${members}}` };
  });

function outcomeOf(action) {
  try {
    return { value: action() };
  } catch (error) {
    return { error };
  }
}

const problem = (code, field) => expect.objectContaining({ code, field });

test("an event's data is cut out exactly as it was written", () => {
  forAll(events, ({ data, text }) => {
    expect(parseJsonBody(text)).toEqual({ value: JSON.parse(text), dataTexts: [data] });
  });
});

test("so is each event's in a batch", () => {
  forAll(fc.array(events, { maxLength: 5 }), (batch) => {
    const body = `{"events": [${batch.map(({ text }) => text)}]}`;
    expect(parseJsonBody(body).dataTexts).toEqual(batch.map(({ data }) => data));
  });
});

test('an event with no data does not shift those after it', () => {
  expect(parseJsonBody('{"events":[{},[1,2],{"data":3}]}').dataTexts[2]).toBe('3');
});

test('the envelope holds those same bytes, and without it they are the whole body', () => {
  forAll(json, fc.string({ unit: 'binary' }), (data, type) => {
    const event = { id: 'evt_1', type, occurred_at: 0 };
    const body = bodyOf(event, data, true);
    expect(parseJsonBody(body)).toEqual({
      value: { ...event, occurred_at: '1970-01-01T00:00:00.000Z', data: JSON.parse(data) },
      dataTexts: [data],
    });
    expect(bodyOf(event, data, false)).toBe(data);
  });
});

test('a damaged body is either still JSON, read rightly, or refused with a problem', () => {
  const damage = fc.constantFrom('', ...'{}[]:,"\\ 1');
  const refusal = { error: expect.any(Problem) };
  forAll(events, fc.nat(), damage, ({ text }, place, character) => {
    const at = place % text.length;
    const damaged = text.slice(0, at) + character + text.slice(at + 1);
    const scanned = outcomeOf(() => parseJsonBody(damaged).dataTexts.map((data) => JSON.parse(data))[0]);
    const parsed = outcomeOf(() => JSON.parse(damaged).data);
    expect(scanned).toEqual(parsed.error ? refusal : parsed);
  });
});

test.each(['', '{"data":}', '{"data":1,}', '{"data":1 /* one */}', "{'data':1}", '{"data":NaN}', '{"data":1}}'])(
  '%j is malformed',
  (text) => {
    expect(() => parseJsonBody(text)).toThrow(problem('malformed_request', 'body'));
  },
);

test.each([
  ['{"data":1,"data":2}', 'data'],
  ['{"data":1,"d\\u0061ta":2}', 'data'],
  ['{"events":[{"data":1},{"data":1,"data":2}]}', 'events[1].data'],
])('%s is refused, since what was checked might not be what is sent', (text, field) => {
  expect(() => parseJsonBody(text)).toThrow(problem('invalid_request', field));
});

test.each([
  ['data', (data) => `{"data":${data}}`],
  ['events[0].data', (data) => `{"events":[{"data":${data}}]}`],
])('%s may be nested 100 deep and no deeper', (field, bodyWith) => {
  const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
  expect(parseJsonBody(bodyWith(nested(100))).dataTexts).toEqual([nested(100)]);
  expect(() => parseJsonBody(bodyWith(nested(101)))).toThrow(problem('invalid_request', field));
  expect(() => parseJsonBody(bodyWith(nested(400_000)))).toThrow(problem('invalid_request', field));
});
