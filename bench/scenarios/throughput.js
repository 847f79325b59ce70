const { findOnPath } = require('../../dist/runtime/embedded-temporal/find-on-path');
const { findPostgresFolder } = require('../../scripts/programs');
const { MODES, startBare, startHookline } = require('../senders');
const { quantile } = require('../timing');
const { openTraffic, openWarmTraffic } = require('../traffic');

const ROUNDS = 5;
/** In each round. */
const EVENTS = { direct: 10_000, workflow: 500, trickle: 40 };

const SENDERS = [
  {
    key: 'bullmq',
    name: 'Plain BullMQ',
    start: () => startBare('bullmq'),
    lacks: !findOnPath('redis-server') && 'Redis',
  },
  { key: 'bareDirect', name: 'Bare, direct', start: () => startBare('direct') },
  { key: 'direct', name: 'Hookline, `direct`', start: startHookline, inBulk: true },
  {
    key: 'postgres',
    name: 'Hookline, `direct`, on PostgreSQL',
    start: () => startHookline({ store: 'postgres' }),
    lacks: !findPostgresFolder() && 'PostgreSQL',
  },
  { key: 'bareWorkflow', name: 'Bare, a workflow each', start: () => startBare('workflow'), mode: 'workflow' },
  { key: 'workflow', name: 'Hookline, a workflow each (default)', start: startHookline, mode: 'workflow' },
];

const RATIOS = [
  ['`direct`, delivered', 'Plain BullMQ', 'direct', 'bullmq', 'delivered', ''],
  ['`direct`, delivered', 'Bare, direct', 'direct', 'bareDirect', 'delivered', '1.07 or more'],
  ['`direct` in batches, delivered', 'Bare, direct', 'batched', 'bareDirect', 'delivered', '2 or more'],
  ['`direct` fanned out, delivered', 'Bare, direct', 'fannedOut', 'bareDirect', 'delivered', '2 or more'],
  ['`direct`, median latency', 'Bare, direct', 'direct', 'bareDirect', 'p50', '1.5 or less'],
  ['`direct` on PostgreSQL, delivered', 'Bare, direct', 'postgres', 'bareDirect', 'delivered', '0.55 or more'],
  ['Default, delivered', 'Bare workflow', 'workflow', 'bareWorkflow', 'delivered', '0.9 or more'],
  ['Default, accepted', 'Bare workflow', 'workflow', 'bareWorkflow', 'accepted', '1.4 or more'],
  ['Default, median latency', 'Bare workflow', 'workflow', 'bareWorkflow', 'p50', '1.3 or less'],
];

/** Starts and warms a sender, and gives its rows, each with the function that measures it once. */
async function prepare({ key, name, start, mode = 'direct', inBulk }, sized) {
  const sender = await start();
  const traffic = await openWarmTraffic(sender, mode, sized);
  const count = sized(EVENTS[mode]);
  const singly = async () => ({ ...(await traffic.burst(count)), ...(await traffic.trickle(sized(EVENTS.trickle))) });
  const rows = [{ key, name, measure: singly }];
  if (inBulk) {
    const wide = await openTraffic(sender, { policy: mode, tenants: 1, endpointsEach: 10 });
    rows.push(
      { key: 'batched', name: `${name}, 100 events a call`, measure: () => traffic.burst(count, { batch: 100 }) },
      {
        key: 'fannedOut',
        name: `${name}, each event to ten endpoints`,
        measure: () => wide.burst(Math.ceil(count / 10)),
      },
    );
  }
  return { sender, rows: rows.map((row) => ({ ...row, runs: [] })) };
}

function mediansOf(runs) {
  const median = (figureOf) => quantile(runs.map(figureOf), 0.5) ?? null;
  return {
    accepted: median((run) => run.accepted),
    delivered: median((run) => run.delivered),
    p50: median((run) => run.p50),
    slowest: median((run) => run.max),
    ownCpuMs: median(({ cpuMs }) => cpuMs.sender),
    serversCpuMs: median(({ cpuMs }) => cpuMs.temporal + cpuMs.database),
  };
}

/** Senders that are compared take turns, round after round, so that a change in the machine's speed hits them alike. */
module.exports = async function* throughput(sized) {
  const figures = {};
  for (const { name, lacks } of SENDERS) if (lacks) console.error(`Left out, as ${lacks} is not installed: ${name}`);

  for (const compared of MODES) {
    const prepared = [];
    for (const sender of SENDERS.filter(({ mode = 'direct', lacks }) => mode === compared && !lacks)) {
      prepared.push(await prepare(sender, sized));
    }
    const rows = prepared.flatMap((each) => each.rows);
    for (let round = 0; round < ROUNDS; round++) {
      for (const { runs, measure } of rows) runs.push(await measure());
    }
    await Promise.all(prepared.map(({ sender }) => sender.stop()));

    for (const { key, name, runs } of rows) {
      const { accepted, delivered, p50, slowest, ownCpuMs, serversCpuMs } = (figures[key] = mediansOf(runs));
      yield {
        Sender: name,
        'Accepted/s': accepted,
        'Delivered/s': delivered,
        'Median ms': p50,
        'Slowest ms': slowest,
        'Own CPU ms': ownCpuMs,
        "Servers' CPU ms": serversCpuMs,
      };
    }
  }

  for (const [measure, against, ours, theirs, figure, aim] of RATIOS) {
    const ratio = figures[ours]?.[figure] / figures[theirs]?.[figure];
    if (ratio) yield { Hookline: measure, Against: against, Ratio: ratio, Aim: aim };
  }
};
