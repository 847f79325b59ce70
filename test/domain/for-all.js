const fc = require('fast-check');

const SEED = Number(process.env.PROPERTY_SEED ?? 20_270_131);
const RUNS = Number(process.env.PROPERTY_RUNS ?? 200);

/** Takes arbitraries and then a check. The seed is fixed, so a run repeats; the two variables above explore further. */
const forAll = (...parts) => fc.assert(fc.property(...parts), { seed: SEED, numRuns: RUNS });

module.exports = { forAll };
