const fc = require('fast-check');
const { jsonValues } = require('../../dist/cli/terminal/json-values');
const { harmless } = require('../../dist/cli/terminal/output');

async function valuesIn(...chunks) {
  const values = [];
  for await (const value of jsonValues(chunks)) values.push(value);
  return values;
}

test('any JSON values come back as written, with their lines, however the stream is cut', async () => {
  const written = fc
    .tuple(fc.jsonValue({ stringUnit: fc.constantFrom(...'a"\\{}[] \n😀\u2028') }), fc.constantFrom(0, 2, '\t'))
    .map(([value, indent]) => JSON.stringify(value, null, indent));
  const gap = fc.constantFrom('\n', '\r\n', '\n\n  ', ' \n');
  const property = fc.asyncProperty(
    fc.array(fc.tuple(written, gap)),
    fc.integer({ min: 1, max: 40 }),
    async (parts, size) => {
      let input = '';
      const expected = parts.map(([text, after]) => {
        const line = input.split('\n').length;
        input += text + after;
        return { text, line };
      });
      expect(await valuesIn(...(input.match(new RegExp(`[^]{1,${size}}`, 'g')) ?? []))).toEqual(expected);
    },
  );
  await fc.assert(property, { seed: 8070, numRuns: 300 });
});

test('a string that is never closed does not swallow the next line', async () => {
  expect(await valuesIn('{"a":"x}\n{"b":1}')).toEqual([
    { text: '{"a":"x}', line: 1 },
    { text: '{"b":1}', line: 2 },
  ]);
});

test('printed JSON holds no control character, and is still the same JSON', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a\\"\x1b\x7f\x9b\r\u202e\u2028é😀') });
  const property = fc.property(text, (value) => {
    const line = harmless(JSON.stringify({ [value]: value }));
    expect(line).toMatch(/^[ -~é😀]*$/u);
    expect(JSON.parse(line)).toEqual({ [value]: value });
  });
  fc.assert(property, { seed: 8070 });
});
