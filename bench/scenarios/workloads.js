const { startReceiver } = require('../receiver');
const { compareVariations } = require('../variations');

/** Leaves room for the rest of the event within its limit. */
const LARGEST_DATA_BYTES = 2 ** 20 - 200;

module.exports = async function* workloads(sized) {
  yield* compareVariations(sized, [
    { name: '1 KB bodies, ten endpoints' },
    { name: '100-byte bodies', events: { bytes: 100 } },
    { name: '1 MiB bodies', count: 200, events: { bytes: LARGEST_DATA_BYTES, publishers: 8 } },
    { name: 'One endpoint', traffic: { tenants: 1 } },
    {
      name: 'Receivers that take 500 ms (`max_in_flight` allows 1,280/s)',
      traffic: { receiver: await startReceiver({ delayMs: 500 }) },
      count: 6400,
    },
  ]);
};
