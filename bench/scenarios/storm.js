const { until } = require('../../test/support/until');
const { besideNeighbours } = require('../neighbours');
const { startReceiver } = require('../receiver');
const { countOf } = require('../report');
const { storeRetryingPolicy } = require('../senders');

/** A retry storm: deliveries that all fail, and all want another attempt every second. */
module.exports = async function* storm(sized) {
  const count = sized(2000, 20);
  yield* besideNeighbours(sized, 100, [
    {
      name: `${countOf(count)} deliveries to 20 endpoints, retried every second`,
      open: async (hookline, mode) => ({
        tenants: 20,
        receiver: await startReceiver({ answer: () => 503 }),
        policy: await storeRetryingPolicy(hookline, mode, { delays: ['1s'], window: '1h' }),
      }),
      async disturb(traffic) {
        await traffic.publish(count, { batch: 100 });
        await until(() => traffic.receiver.calls > count / 4);
      },
    },
  ]);
};
