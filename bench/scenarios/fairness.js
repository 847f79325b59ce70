const { besideNeighbours } = require('../neighbours');
const { countOf } = require('../report');

module.exports = async function* fairness(sized) {
  const count = sized(100_000, 100);
  const flood = (traffic, events) => traffic.publish(events, { batch: 1000 });
  yield* besideNeighbours(sized, 80, [
    {
      name: `A tenant's ${countOf(count)} deliveries to one endpoint`,
      open: () => ({ tenants: 1 }),
      disturb: (traffic) => flood(traffic, count),
      meanwhile: true,
    },
    {
      name: `A tenant's ${countOf(count)} deliveries to a hundred endpoints`,
      open: () => ({ tenants: 1, endpointsEach: 100 }),
      disturb: (traffic) => flood(traffic, Math.round(count / 100)),
      meanwhile: true,
    },
  ]);
};
