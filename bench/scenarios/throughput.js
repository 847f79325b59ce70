const { startFlakyReceiver } = require('../receiver');
const { startBare, startHookline, storeRetryingPolicy } = require('../senders');
const { sideBySide } = require('../side-by-side');
const { openTraffic, openWarmTraffic } = require('../traffic');

const ROUNDS = 3;
const EVENTS = 10_000;
/** Leaves room for the rest of the event within its limit of 1 MiB. */
const LARGE = { bytes: 2 ** 20 - 200, publishers: 8 };
const LARGE_EVENTS = 100;
const STORES = { sqlite: 'SQLite', postgres: 'PostgreSQL' };

async function burstAndLatency(traffic, sized) {
  return { ...(await traffic.burst(sized(EVENTS))), ...(await traffic.trickle(sized(20))) };
}

/** The workloads of one store, each as a function that measures it once. */
async function workloadsOn(store, sized) {
  const hookline = await startHookline({ store });
  const healthy = await openWarmTraffic(hookline, 'direct', sized);
  const policy = await storeRetryingPolicy(hookline, 'direct', { delays: ['1s'] });
  const flaky = async (oneIn) => openTraffic(hookline, { receiver: await startFlakyReceiver(oneIn), policy });
  const [someFail, allFail] = [await flaky(10), await flaky(1)];
  const count = sized(EVENTS);
  return {
    'all succeed': () => burstAndLatency(healthy, sized),
    'one in ten fails once': () => someFail.burst(count),
    'all fail once': () => allFail.burst(count),
    'in batches of 100': () => healthy.burst(count, { batch: 100 }),
    '1 MiB bodies': () => healthy.burst(sized(LARGE_EVENTS), LARGE),
  };
}

/** `first_attempt: direct` on each store, beside the least that a durable sender can do. Retries come after 1 s. */
module.exports = async function* throughput(sized) {
  const bare = await openWarmTraffic(await startBare('direct'), 'direct', sized);
  const measures = {
    Bare: () => burstAndLatency(bare, sized),
    'Bare, 1 MiB bodies': () => bare.burst(sized(LARGE_EVENTS), LARGE),
  };
  for (const [store, storeName] of Object.entries(STORES)) {
    for (const [name, measure] of Object.entries(await workloadsOn(store, sized))) {
      measures[`${storeName}, ${name}`] = measure;
    }
  }
  const medians = await sideBySide(ROUNDS, measures);
  const delivered = (run) => run.delivered;
  for (const [name, median] of Object.entries(medians)) {
    yield {
      Sender: name,
      'Delivered/s': median(delivered),
      'Of bare': median(delivered) / medians[name.includes('MiB') ? 'Bare, 1 MiB bodies' : 'Bare'](delivered),
      'Median latency ms': median((run) => run.p50) ?? null,
      'CPU ms each': median(({ cpuMs }) => cpuMs.sender + cpuMs.database),
    };
  }
};
