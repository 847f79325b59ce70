const { startFlakyReceiver, startReceiver } = require('../receiver');
const { MODES, startHookline, storeRetryingPolicy } = require('../senders');
const { openTraffic, openWarmTraffic } = require('../traffic');
const { settle, startCpuClock } = require('../usage');

const RATE = 10_000;
const DOLLARS_PER_MILLION_ACTIONS = 50;

/** What Temporal Cloud bills in a delivery's history. A marker is the record of a local activity. */
const ACTIONS = ['workflowExecutionStarted', 'markerRecorded', 'timerStarted', 'activityTaskScheduled'];

async function readHistory(hookline, tenantId) {
  const { data } = await hookline.api.get(`/v1/deliveries?tenant_id=${tenantId}&limit=250`);
  // The newest is taken, since a new endpoint's first call costs more.
  // A `direct` retry that falls due before it has been given a workflow goes out without one.
  const workflow_id = data.find((delivery) => delivery.workflow_id)?.workflow_id;
  if (!workflow_id) return { writes: 0, actions: 0 };
  const handle = hookline.temporal().workflow.getHandle(workflow_id);
  await handle.result();
  const [{ raw }, { events }] = await Promise.all([handle.describe(), handle.fetchHistory()]);
  return {
    writes: Number(raw.workflowExecutionInfo.stateTransitionCount),
    actions: events.filter((event) => ACTIONS.some((kind) => event[`${kind}EventAttributes`])).length,
  };
}

async function costOfOne(hookline, { receiver, policy, count }) {
  const traffic = await openTraffic(hookline, { receiver, policy });
  await settle();
  const cpuSince = startCpuClock();
  await traffic.burst(count);
  // Temporal goes on working for a delivery after it has arrived.
  await settle();
  return { ...cpuSince(count), ...(await readHistory(hookline, traffic.tenantIds[0])) };
}

/** What one delivery costs each part on PostgreSQL, and from that an estimate for a rate that one machine cannot reach. */
module.exports = async function* cost(sized) {
  const hookline = await startHookline({ store: 'postgres' });
  const costs = {};
  for (const mode of MODES) {
    await openWarmTraffic(hookline, mode, sized);
    // Under `direct`, only a wait of over 10 s gets a workflow.
    const policy = await storeRetryingPolicy(hookline, mode, { delays: [mode === 'direct' ? '11s' : '1s'] });
    const count = sized(mode === 'direct' ? 10_000 : 400);
    costs[mode] = [
      await costOfOne(hookline, { receiver: await startReceiver(), policy, count }),
      await costOfOne(hookline, { receiver: await startFlakyReceiver(), policy, count: sized(200) }),
    ];
    for (const [retries, { sender, database, temporal, writes, actions }] of costs[mode].entries()) {
      yield {
        'Measured: one delivery': `\`${mode}\`, ${retries ? 'retried once' : 'delivered at once'}`,
        'Hookline CPU ms': sender,
        'PostgreSQL CPU ms': database,
        'Temporal CPU ms': temporal,
        'State writes': writes,
        Actions: actions,
      };
    }
  }

  for (const [mode, [atOnce, retried]] of Object.entries(costs)) {
    for (const percent of [1, 10]) {
      const each = (part) => (atOnce[part] * (100 - percent) + retried[part] * percent) / 100;
      const cores = (part) => Math.ceil((each(part) * RATE) / 1000);
      yield {
        'Estimate: 10,000 a second': `\`${mode}\`, ${percent}% retried once`,
        'Hookline cores': cores('sender'),
        'PostgreSQL cores': cores('database'),
        'Temporal cores': cores('temporal'),
        'State writes/s': Math.round(each('writes') * RATE),
        'Actions/s': Math.round(each('actions') * RATE),
        'Cloud $ a million deliveries': each('actions') * DOLLARS_PER_MILLION_ACTIONS,
      };
    }
  }
};
