const fc = require('fast-check');
const { parseConfig } = require('../../dist/cli/config/config-file');
const { identify } = require('../../dist/cli/config/identify');
const { stringifyYaml } = require('../../dist/cli/config/yaml-text');
const { harmless } = require('../../dist/cli/terminal/output');
const { stringifyJson } = require('../../dist/client/raw-json');

function faultsOf(text) {
  const { sections, faults } = parseConfig(text);
  return faults.length > 0 ? faults : identify(sections, { endpoints: new Map() }).faults;
}

test.each([
  ['', 1, /one or more of the sections/],
  ['tenants: []\nendpionts: []', 2, /not one of the sections/],
  ['tenants:\n  id: a', 1, /must be a list/],
  ['tenants:\n  - a', 2, /must have fields/],
  ['tenants:\n  - name: a', 2, /has no "id"/],
  ['tenants:\n  - id: a\n    id: b', 3, /given twice/],
  ['tenants:\n  - id: a\n  - id: a', 3, /Line 2 has the same id/],
  ['tenants:\n\t- id: a', 2, /Tabs/],
  ['tenants: []\n---\nendpoints: []', 2, /second YAML document/],
  ['endpoints:\n  - url: u\n    event_types: [*.paid]', 3, /needs quotes/],
  ['endpoints:\n  - url: u\n    secret: !env SECRET', 3, /tags are not supported/],
  ['endpoints:\n  - url: u\n    filter: { zip: 01234 }', 3, /text or a number/],
  ['endpoints:\n  - url: u\n    metadata: &a { b: *a }', 3, /its own anchor/],
  ['endpoints:\n  - url: https://a.example\n  - url: https://A.example/', 3, /same tenant and URL/],
  ['{\n"tenants": [\n{"id": "a" "name": "b"}]}', 3, /./],
  ['{"event_types": [\n{"name": "a", "example": NaN}]}', 2, /not JSON/],
  ['// Ours\n{"tenants": []}', 1, /no comments/],
  ['```yaml\ntenants: []\n```', 1, /Remove the ```/],
  ['tenants:\n  - id: a\n    name:\u00a0b\n    uid: c', 3, /no-break space/],
  ['tenants:\r  - id: a\r  - id: a', 3, /same id/],
])('%j is refused at line %i', (text, line, message) => {
  expect(faultsOf(text)).toEqual([{ line, message: expect.stringMatching(message) }]);
});

test('anchors, Windows line ends, and numbers where text belongs are read as they were meant', () => {
  const text = 'x-all: &all { secret: 00123456, filter: { 1: 1.0 } }\r\nendpoints:\r\n  - <<: *all\r\n    url: u\r\n';
  expect(stringifyJson(parseConfig(text).sections.endpoints[0].fields)).toBe(
    '{"secret":"00123456","filter":{"1":1.0},"url":"u"}',
  );
});

test('any JSON value comes back from an export as it was', () => {
  const texts = fc.array(
    fc.constantFrom(' ', '\n', '\t', '\r', '#', ': ', '<<', '1', 'no', '\u202e', '\x85', '"', 'a'),
  );
  const tricky = texts.map((parts) => ({ [parts.join('')]: parts.join('') }));
  const property = fc.property(fc.oneof(fc.jsonValue(), tricky), (value) => {
    const example = JSON.parse(JSON.stringify(value));
    const text = stringifyYaml({ event_types: [{ name: 'a', example }] });
    const { sections, faults } = parseConfig(text.split('\n').map(harmless).join('\n'));
    expect(faults).toEqual([]);
    expect(JSON.parse(stringifyJson(sections.event_types[0].fields)).example).toEqual(example);
  });
  fc.assert(property, { seed: 16, numRuns: 500 });
});
