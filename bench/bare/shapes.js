// The ways in which a baseline gets from a stored delivery to `send`. Each gives `enqueue(deliveryId, tenantId)`.
// Each loads its own libraries, so that none pays for another's.

/** Queues in memory, and keeps at most `width` of one tenant's deliveries under way. */
function queuePerTenant(width, deliver) {
  const queues = new Map();

  async function workThrough(queue) {
    queue.workers++;
    while (queue.ids.length > 0) await deliver(queue.ids.shift());
    queue.workers--;
  }

  return (deliveryId, tenantId) => {
    if (!queues.has(tenantId)) queues.set(tenantId, { ids: [], workers: 0 });
    const queue = queues.get(tenantId);
    queue.ids.push(deliveryId);
    if (queue.workers < width) workThrough(queue);
  };
}

const direct = ({ send }) => queuePerTenant(64, send);

/** Temporal's cheapest shape, a local activity in an eagerly started workflow. */
async function workflow({ send }) {
  const { Client } = require('@temporalio/client');
  const { DefaultLogger, NativeConnection, Runtime, Worker } = require('@temporalio/worker');
  Runtime.install({ logger: new DefaultLogger('ERROR') });
  const connection = await NativeConnection.connect({ address: process.env.TEMPORAL_ADDRESS });
  const onSent = new Map();
  const worker = await Worker.create({
    connection,
    taskQueue: 'bare',
    workflowsPath: require.resolve('./workflow'),
    maxConcurrentWorkflowTaskExecutions: 200,
    activities: { send: (id) => send(id).then(onSent.get(id)) },
  });
  worker.run();

  const client = new Client({ connection });
  return queuePerTenant(4, async (id) => {
    const sent = new Promise((resolve) => onSent.set(id, resolve));
    await client.workflow.start('delivery', { workflowId: id, taskQueue: 'bare', args: [id], requestEagerStart: true });
    await sent;
    onSent.delete(id);
  });
}

module.exports = { direct, workflow };
