const { default: Sequencer } = require('@jest/test-sequencer');

const LONGEST_FIRST = [
  'console',
  'api/api',
  'api/postgres',
  'load',
  'officehero',
  'trouble/trouble',
  'health',
  'faults',
  'conformance',
  'flow',
];

const rankOf = ({ path }) => [...LONGEST_FIRST, ''].findIndex((part) => path.split('/test/').at(-1).includes(part));

/** With no timings from an earlier run Jest goes by a file's size, and the longest suites have small files. */
module.exports = class extends Sequencer {
  sort(tests) {
    return super.sort(tests).toSorted((a, b) => rankOf(a) - rankOf(b));
  }
};
