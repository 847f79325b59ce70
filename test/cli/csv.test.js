const fc = require('fast-check');
const { csvLine } = require('../../dist/cli/terminal/export');
const { parseCsv } = require('./parse-csv');

const text = fc.string({ unit: fc.constantFrom(...'=+-@＝\'",; \t\r\n\x1ba1é😀') });

test('any text is one cell, from which it can be had back, and no cell is a formula', () => {
  const property = fc.property(fc.array(text, { minLength: 1 }), (texts) => {
    const [cells, ...more] = parseCsv(csvLine(texts, false));
    expect(more).toEqual([]);
    expect(cells.map((cell) => cell.replace(/^'/, ''))).toEqual(texts);
    for (const cell of cells) expect(cell).not.toMatch(/^(\s*[=+\-@＝]|[\t\r\n])/);
  });
  fc.assert(property, { seed: 1 });
});

test('numbers stay numbers, a missing value is empty, and a terminal gets no control character', () => {
  expect(csvLine([-1, true, null, undefined, 'plain'], false)).toBe('-1,true,,,"plain"\r\n');
  expect(csvLine(['\x1b[2J'], true)).toBe('"\\u001b[2J"\r\n');
});
