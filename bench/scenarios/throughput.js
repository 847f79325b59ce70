const { findOnPath } = require('../../dist/cli/find-on-path');
const { findPostgresFolder } = require('../../scripts/programs');
const { startBare, startHookline } = require('../senders');
const { openTraffic, openWarmTraffic } = require('../traffic');

const EVENTS = { direct: 16_000, workflow: 1200 };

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

module.exports = async function* throughput(sized) {
  const figures = {};
  function record(key, name, measured) {
    const { accepted, delivered, p50 = null, p99 = null, cpuMs } = (figures[key] = measured);
    return {
      Sender: name,
      'Accepted/s': accepted,
      'Delivered/s': delivered,
      'Median ms': p50,
      'p99 ms': p99,
      'Own CPU ms': cpuMs.sender,
      "Servers' CPU ms": cpuMs.temporal + cpuMs.database,
    };
  }

  for (const { key, name, start, mode = 'direct', inBulk, lacks } of SENDERS) {
    if (lacks) {
      console.error(`Left out, as ${lacks} is not installed: ${name}`);
      continue;
    }
    const sender = await start();
    const traffic = await openWarmTraffic(sender, mode, sized);
    const count = sized(EVENTS[mode]);
    yield record(key, name, { ...(await traffic.trickle(sized(100))), ...(await traffic.burst(count)) });
    if (inBulk) {
      yield record('batched', `${name}, 100 events a call`, await traffic.burst(count, { batch: 100 }));
      const wide = await openTraffic(sender, { policy: mode, tenants: 1, endpointsEach: 10 });
      yield record('fannedOut', `${name}, each event to ten endpoints`, await wide.burst(Math.ceil(count / 10)));
    }
    await sender.stop();
  }

  for (const [measure, against, ours, theirs, figure, aim] of RATIOS) {
    const ratio = figures[ours]?.[figure] / figures[theirs]?.[figure];
    if (ratio) yield { Hookline: measure, Against: against, Ratio: ratio, Aim: aim };
  }
};
