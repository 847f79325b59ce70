const fc = require('fast-check');
const { compileFilter } = require('../../dist/core/domain/event/filter');
const { parseExactJson } = require('../../dist/core/domain/json/exact-json');
const { forAll } = require('./for-all');

/** Runs a filter to its end on one value. */
const matcher = (filter) => (value) => {
  const steps = compileFilter(filter)([{ value }]);
  for (;;) {
    const { done, value: matching } = steps.next();
    if (done) return matching.length === 1;
  }
};

const ORDER = {
  amount: 100,
  region: 'eu',
  note: null,
  labels: { 'app.example/name': 'shop' },
  tags: ['new', 'vip'],
  buyer: { name: 'Acme', address: { city: 'Lyon' } },
  lines: [
    { sku: 'a', count: 1 },
    { sku: 'b', count: 5 },
  ],
};

test.each([
  {},
  { amount: { $gte: 100 }, region: { $in: ['eu'] } },
  { amount: { $gt: 99, $lt: 101, $lte: 100 } },
  { region: { $gt: 'de' } },
  { note: null },
  { note: { $exists: true }, missing: { $exists: false } },
  { missing: { $ne: 1, $nin: [1] } },
  { 'buyer.address.city': 'Lyon' },
  { buyer: { address: { city: 'Lyon' }, name: 'Acme' } },
  { buyer: { name: 'Acme' } },
  { buyer: { name: { $ne: 'x' }, address: { city: { $in: ['Lyon'] } } } },
  { buyer: { $or: [{ name: 'Other' }, { 'address.city': 'Lyon' }] } },
  { missing: { name: { $exists: false } } },
  { lines: { sku: 'b', count: { $gt: 1 } } },
  { labels: { 'app.example/name': 'shop' } },
  { tags: 'vip' },
  { tags: ['new', 'vip'] },
  { 'lines.sku': 'b', 'lines.0.count': 1 },
  { $or: [{ region: 'us' }, { $and: [{ amount: 100 }, { tags: { $in: ['vip'] } }] }] },
])('%j matches', (filter) => {
  expect(matcher(filter)(ORDER)).toBe(true);
});

test.each([
  { amount: '100' },
  { amount: { $gt: '1' } },
  { amount: { $gt: 100 } },
  { amount: 100, region: 'us' },
  { note: { $gte: 0 } },
  { tags: { $ne: 'vip' } },
  { buyer: { $eq: { name: 'Acme' } } },
  { buyer: { name: 'Other' } },
  { buyer: {} },
  { missing: { name: 'Acme' } },
  { lines: { sku: 'a', count: 5 } },
  { 'lines.1.count': 1 },
  { 'region.length': 2 },
  { 'tags.length': 2 },
  { constructor: { $exists: true } },
])('%j does not match', (filter) => {
  expect(matcher(filter)(ORDER)).toBe(false);
});

test.each([
  [{ $where: 'true' }, 'filter.$where'],
  [{ region: { $regex: '.*' } }, 'filter.region.$regex'],
  [{ amount: { $gte: 1, lt: 5 } }, 'filter.amount.lt'],
  [{ amount: { $gt: null } }, 'filter.amount.$gt'],
  [{ region: { $in: 'eu' } }, 'filter.region.$in'],
  [{ note: { $exists: 'yes' } }, 'filter.note.$exists'],
  [{ buyer: { name: { $regex: 'x' } } }, 'filter.buyer.name.$regex'],
  [{ lines: [{ sku: { $ne: 'x' } }] }, 'filter.lines'],
  [{ $or: [] }, 'filter.$or'],
  [{ $and: [{ a: 1 }, 2] }, 'filter.$and[1]'],
  [{ $or: Array(50).fill({ a: 1 }) }, 'filter'],
])('bad filter %# is refused, naming its field', (filter, field) => {
  expect(() => compileFilter(filter)).toThrow(expect.objectContaining({ code: 'invalid_request', field }));
});

test.each([
  ['1234567890123456789', '1234567890123456789', true],
  ['1234567890123456789', '1234567890123456788', false],
  ['9007199254740992', '9007199254740993', false],
  ['{"$in": [1, 1234567890123456789]}', '1234567890123456790', false],
  ['{"$ne": 1234567890123456789}', '1234567890123456790', true],
  ['{"$gt": 1234567890123456789}', '1234567890123456790', true],
  ['{"$lte": 0.1}', '0.10000000000000000001', false],
  ['10.50', '10.5', true],
  ['{"$in": [10.50]}', '1.05e1', true],
])('the condition %s on the number %s is met: %s', (condition, number, isMet) => {
  expect(matcher(parseExactJson(`{"id": ${condition}}`))(parseExactJson(`{"id": ${number}}`))).toBe(isMet);
});

const scalar = fc.constantFrom(0, 1, 2, 'a', 'b', '1', true, null);
const ordered = fc.constantFrom(0, 1, 2, 'a', 'b');
const comparable = (a, b) => typeof a === typeof b;
const MEANINGS = {
  $eq: [scalar, (value, operand) => value === operand],
  $ne: [scalar, (value, operand) => value !== operand],
  $in: [fc.array(scalar), (value, operand) => operand.includes(value)],
  $nin: [fc.array(scalar), (value, operand) => !operand.includes(value)],
  $gt: [ordered, (value, operand) => comparable(value, operand) && value > operand],
  $gte: [ordered, (value, operand) => comparable(value, operand) && value >= operand],
  $lt: [ordered, (value, operand) => comparable(value, operand) && value < operand],
  $lte: [ordered, (value, operand) => comparable(value, operand) && value <= operand],
  $exists: [fc.boolean(), (value, operand) => (value !== undefined) === operand],
};

/** A filter, with a plain function that means the same on data with no arrays. */
const { filters } = fc.letrec((tie) => ({
  filters: fc.oneof({ maxDepth: 3 }, tie('condition'), tie('group')),
  condition: fc
    .tuple(fc.constantFrom('x', 'y', 'inner.x'), fc.constantFrom(...Object.keys(MEANINGS)))
    .chain(([path, operator]) =>
      MEANINGS[operator][0].map((operand) => ({
        filter: { [path]: { [operator]: operand } },
        holds: (data) => MEANINGS[operator][1](path === 'inner.x' ? data.inner?.x : data[path], operand),
      })),
    ),
  group: fc
    .tuple(fc.constantFrom('$and', '$or'), fc.array(tie('filters'), { minLength: 1, maxLength: 3 }))
    .map(([operator, parts]) => ({
      filter: { [operator]: parts.map(({ filter }) => filter) },
      holds: (data) => parts[operator === '$and' ? 'every' : 'some'](({ holds }) => holds(data)),
    })),
}));

test('any mix of operators means what it reads as', () => {
  const data = fc.record({ x: scalar, y: scalar, inner: fc.record({ x: scalar }) }, { requiredKeys: [] });
  forAll(filters, fc.array(data, { minLength: 5 }), ({ filter, holds }, events) => {
    expect(events.map(matcher(filter))).toEqual(events.map(holds));
  });
});

test('a filter gives an answer for any JSON at all', () => {
  forAll(filters, fc.jsonValue(), ({ filter }, data) => {
    expect(typeof matcher(filter)(data)).toBe('boolean');
  });
});
