const { besideNeighbours } = require('../neighbours');
const { startHangingReceiver } = require('../receiver');
const { countOf } = require('../report');

module.exports = async function* isolation(sized) {
  const receiver = await startHangingReceiver();
  const [deliveries, endpoints] = [sized(2000), sized(500)];
  yield* besideNeighbours(sized, 200, [
    {
      name: `${countOf(deliveries)} deliveries to a hanging endpoint`,
      open: () => ({ receiver, tenants: 1 }),
      disturb: (traffic) => traffic.publish(deliveries),
    },
    {
      name: `${countOf(endpoints)} hanging endpoints, ten deliveries each`,
      open: () => ({ receiver, tenants: endpoints }),
      disturb: (traffic) => traffic.publish(10 * endpoints),
    },
  ]);
};
