const { quantile } = require('./timing');

/**
 * Takes each measurement in turn, round after round, so that a change in the machine's speed hits them all alike.
 * `measures` has a function for each name. Gives, for each name, a function that takes the median of one figure.
 */
async function sideBySide(rounds, measures) {
  const runs = Object.fromEntries(Object.keys(measures).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, measure] of Object.entries(measures)) runs[name].push(await measure());
  }
  const mediansOf = (results) => (figureOf) => quantile(results.map(figureOf), 0.5);
  return Object.fromEntries(Object.entries(runs).map(([name, results]) => [name, mediansOf(results)]));
}

module.exports = { sideBySide };
