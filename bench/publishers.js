const { inParallel, quantile } = require('./timing');

const AT_ONCE = 64;
const ROUNDS = 3;

/**
 * Runs several ways to publish one event, in turns and after a round of warming up, and gives a row for each. The CPU
 * time is that of the driver and the sender together, until the event is delivered. Ratios are to the first way.
 */
async function comparePublishers(traffic, count, ways) {
  const samples = new Map(Object.keys(ways).map((name) => [name, []]));
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [name, publish] of Object.entries(ways)) {
      const before = process.cpuUsage();
      const { accepted, cpuMs } = await traffic.measure(count, () => inParallel(count, AT_ONCE, publish));
      const { user, system } = process.cpuUsage(before);
      if (round > 0) samples.get(name).push({ accepted, cpuUs: (user + system) / count + 1000 * cpuMs.sender });
    }
  }
  const medianOf = (name, figure) =>
    quantile(
      samples.get(name).map((sample) => sample[figure]),
      0.5,
    );
  const [first] = samples.keys();
  return [...samples.keys()].map((name) => ({
    'Publishing through': name,
    'Accepted/s': medianOf(name, 'accepted'),
    'Ratio of rates': medianOf(name, 'accepted') / medianOf(first, 'accepted'),
    'CPU µs an event': medianOf(name, 'cpuUs'),
    'Ratio by CPU': medianOf(first, 'cpuUs') / medianOf(name, 'cpuUs'),
  }));
}

module.exports = { comparePublishers };
