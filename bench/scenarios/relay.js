const { once } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');
const { spawnTethered } = require('../../dist/runtime/embedded-temporal/tethered-process');
const { openOutbox } = require('../../test/support/outbox');
const { startPostgres } = require('../../test/support/postgres');
const { PROGRAM } = require('../../test/support/service');
const { until } = require('../../test/support/until');
const { startHookline } = require('../senders');
const { quantile } = require('../timing');
const { openWarmTraffic } = require('../traffic');

const BATCH = 1000;
const GAP_MS = 50;

/** `hookline relay` against batch publishing: its rate from a full outbox, and the time from a commit to the receiver. */
module.exports = async function* relay(sized) {
  const [hookline, postgres] = await Promise.all([startHookline(), startPostgres({ durable: true })]);
  const traffic = await openWarmTraffic(hookline, 'direct', sized);
  const outbox = await openOutbox(await postgres.createDatabase());
  const env = { PATH: process.env.PATH, HOOKLINE_URL: hookline.url, HOOKLINE_API_KEY: hookline.adminKey };
  const child = spawnTethered(process.execPath, [PROGRAM, 'relay', '--from', outbox.url], { env });
  await once(child.stderr, 'data');
  const application = await outbox.pool.connect();

  /** Inserts rows, and leaves their transaction open. */
  async function prepare(count) {
    await application.query('begin');
    for (let left = count; left > 0; left -= BATCH) {
      await outbox.insert(`[${Array.from({ length: Math.min(left, BATCH) }, () => traffic.nextEvent())}]`, application);
    }
  }

  const count = sized(20_000);
  const batched = await traffic.burst(count, { batch: BATCH });
  await prepare(count);
  const relayed = await traffic.measure(count, async () => {
    await application.query('commit');
    await until(outbox.isDrained, { timeoutMs: Infinity, everyMs: 25 });
  });
  for (const [Path, { accepted, delivered }] of Object.entries({ 'Batches of 1,000': batched, 'The relay': relayed })) {
    yield {
      Path,
      Events: count,
      'Accepted/s': accepted,
      'Delivered/s': delivered,
      'Of batches': accepted / batched.accepted,
    };
  }

  const waits = [];
  while (waits.length < sized(100)) {
    await Promise.all([prepare(1), sleep(GAP_MS)]);
    const arrived = new Promise((resolve) => (traffic.receiver.onDelivered = resolve));
    const startedMs = performance.now();
    await Promise.all([application.query('commit'), arrived]);
    waits.push(performance.now() - startedMs);
  }
  yield {
    'One row': 'From its commit to the receiver',
    'Median ms': quantile(waits, 0.5),
    'p99 ms': quantile(waits, 0.99),
  };
};
