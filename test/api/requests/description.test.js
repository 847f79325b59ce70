// What has kept openapi-generator from making working Python, Go and Java clients of the description.
const { describeApi } = require('../../../dist/api/v1/openapi');

const description = describeApi();
const names = Object.keys(description.components.schemas);

function valuesOf(wanted) {
  const found = [];
  JSON.stringify(description, (key, value) => (key === wanted && found.push(value), value));
  return found;
}

test('the licence has the identifier that the generator demands', () => {
  expect(description.info.license).toEqual({ name: 'MIT', identifier: 'MIT' });
});

test("no schema's name is that of a Go constructor, which is New and another schema's name", () => {
  expect(names.filter((name) => /^New[A-Z]/.test(name))).toEqual([]);
});

test('every pattern is one that Python and Go can read too', () => {
  const patterns = valuesOf('pattern').filter((value) => typeof value === 'string');
  expect(patterns.length).toBeGreaterThan(0);
  expect(patterns.filter((pattern) => /\\p\{|\(\?<?[=!]|\/[a-z]+$/i.test(pattern))).toEqual([]);
});

test('no union holds null, and no map has an empty schema for its values, which stop the Python and Java generators', () => {
  expect(valuesOf('anyOf').flat()).not.toContainEqual({ type: 'null' });
  expect(valuesOf('additionalProperties')).not.toContainEqual({});
});

test('every call has a name of its own', () => {
  const ids = valuesOf('operationId');
  expect(new Set(ids).size).toBe(ids.length);
});
