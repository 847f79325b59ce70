const github = require('@octokit/webhooks-schemas');
const { z } = require('zod');
const { checkData, checkTogether, compileEventSchema } = require('../../dist/core/domain/event/schema/compile');

const textOf = (value) => (typeof value === 'string' ? value : JSON.stringify(value));

/** Takes the schema and the data as JSON text or as objects. `check` gives the field at fault, or null. */
function compiled(schema) {
  const result = compileEventSchema(textOf(schema));
  const check = (data) =>
    checkData(result, { data: textOf(data), value: JSON.parse(textOf(data)) }, 'data')?.field ?? null;
  return { check, notEnforced: result.notEnforced.map(({ field }) => field) };
}

test.each([
  ['{"multipleOf": 0.01}', '1234567890.12', '1234567890.125'],
  ['{"multipleOf": 0.1}', '0.3', '0.30000001'],
  ['{"multipleOf": 2}', '1234567890123456788', '1234567890123456789'],
  ['{"maximum": 9223372036854775807}', '9223372036854775807', '9223372036854775808'],
  ['{"exclusiveMinimum": 9007199254740992}', '9007199254740993', '9007199254740992'],
  ['{"const": 1234567890123456789}', '1234567890123456789', '1234567890123456788'],
  ['{"enum": [{"a": 1.0}, null, "x"]}', '{"a": 1}', '{"a": 2}'],
  ['{"type": "integer", "minimum": 1.0, "maxLength": 3.0}', '1.0', '0'],
  [
    '{"$schema": "http://json-schema.org/draft-04/schema#", "id": "a", "minimum": 1, "exclusiveMinimum": true}',
    '2',
    '1',
  ],
  ['{"type": "string", "nullable": true, "not": {"nullable": true, "const": ""}}', 'null', '1'],
  ['{"pattern": "^(?!\\\\.)[a-z\\\\_\\\\.]+$"}', '"a._"', '".a"'],
  ['{"pattern": "^(?P<word>[a-z]+)$"}', '"abc"', '"1"'],
])('%s takes %s and refuses %s', (schema, valid, invalid) => {
  const { check, notEnforced } = compiled(schema);
  expect([check(valid), check(invalid), notEnforced]).toEqual([null, 'data', []]);
});

test('a long number is exact at any depth, and through a reference', () => {
  const { check } = compiled(
    '{"items": {"properties": {"id": {"$ref": "#/$defs/odd"}}}, "$defs": {"odd": {"not": {"multipleOf": 2}}}}',
  );
  expect(check('[{"id": 1234567890123456789}, {"id": 1234567890123456788}]')).toBe('data[1].id');
});

test('what cannot be enforced is named, and the rest still is', () => {
  const properties = { format: { format: 'idn-email' }, code: { pattern: '(?=a)a\\Z', minLength: 2 } };
  const { check, notEnforced } = compiled({ requird: ['a'], 'x-owner': 'billing', example: {}, properties });
  expect(notEnforced).toEqual(['schema.requird', 'schema.properties.format.format', 'schema.properties.code.pattern']);
  expect([check({ format: 'x', code: 'ab' }), check({ code: 'a' })]).toEqual([null, 'data.code']);
});

test("GitHub's schemas are taken whole, and one event's alone", () => {
  expect(compiled(github).check({})).toMatch(/^data/);
  const { check } = compiled({ $schema: github.$schema, ...github.definitions.label, definitions: github.definitions });
  const label = { id: 1, node_id: 'a', url: 'https://example.com', name: 'bug', color: 'f00', default: true };
  expect([check({ ...label, description: null }), check(label)]).toEqual([null, 'data.description']);
});

test.each(['draft-2020-12', 'draft-7', 'draft-4', 'openapi-3.0'])("Zod's output for %s agrees with Zod", (target) => {
  const fields = {
    email: [z.email(), 'ada@example.com', '.ada@example.com'],
    id: [z.cuid2(), 'tz4a98xxat96iws9zmbrgj3a', 'No!'],
    at: [z.iso.datetime(), '2027-01-31T09:30:00Z', 'today'],
    span: [z.iso.duration(), 'P1DT2H', 'P'],
    host: [z.hostname(), 'example.com', '-'],
    emoji: [z.emoji(), '😀', 'a'],
    price: [z.number().positive().multipleOf(0.01).nullable().meta({ id: 'Price' }), 19.99, 0],
    pair: [z.tuple([z.string(), z.int()]), ['a', 1], ['a', 1.5]],
  };
  const each = (at) => Object.fromEntries(Object.entries(fields).map(([name, parts]) => [name, parts[at]]));
  const { check } = compiled(z.toJSONSchema(z.object(each(0)), { target }));
  expect(check(each(1))).toBeNull();
  for (const [name, bad] of Object.entries(each(2))) expect(check({ ...each(1), [name]: bad })).toMatch(`data.${name}`);
});

test("Pydantic's tagged unions are enforced, and Svix's tuples with no draft named", () => {
  const pet = (kind) => ({ properties: { kind: { const: kind, title: 'Kind' } }, required: ['kind'], type: 'object' });
  const { check, notEnforced } = compiled({
    $defs: { Cat: pet('cat'), Dog: pet('dog') },
    discriminator: { propertyName: 'kind', mapping: { cat: '#/$defs/Cat', dog: '#/$defs/Dog' } },
    oneOf: [{ $ref: '#/$defs/Cat' }, { $ref: '#/$defs/Dog' }],
  });
  expect([check({ kind: 'dog' }), check({ kind: 'fox' }), notEnforced]).toEqual([
    null,
    'data.kind',
    ['schema.discriminator'],
  ]);
  expect(compiled({ items: [{ type: 'string' }], definitions: {} }).check([1])).toBe('data[0]');
});

test('events that are checked together are each checked once, the failing ones too', () => {
  const check = jest.fn((item) => (item === 'bad' ? new Error(item) : null));
  expect([...checkTogether(['good', 'bad'], check).values()]).toEqual([null, new Error('bad')]);
  expect(check).toHaveBeenCalledTimes(2);
});
