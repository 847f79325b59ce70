const { z } = require('zod');
const { parseInput } = require('../../dist/core/domain/input');

test.each([
  [z.record(z.string(), z.unknown()), [1], 'must be a JSON object'],
  [z.int(), 1.5, 'must be a whole number'],
  [z.int().max(1_000_000), 2e6, 'must be at most 1,000,000'],
  [z.string().min(1), '', 'must not be empty'],
  [z.string().max(3), 'four', 'must have at most 3 characters'],
  [z.array(z.string()).max(2), ['a', 'b', 'c'], 'must have at most 2 items'],
  [z.enum(['hold', 'fail']), 'wait', 'must be one of hold, fail'],
  [z.string('must be a name'), 1, 'must be a name'],
])('a refusal is in plain words (%#)', (schema, field, message) => {
  expect(() => parseInput(z.object({ field: schema }), { field })).toThrow(new Error(`field: ${message}`));
});
