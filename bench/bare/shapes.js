// The ways in which a baseline gets from a stored delivery to `send`. Each gives `enqueue(deliveryId, tenantId)`.
// Each loads its own libraries, so that none pays for another's.
const { createInterface } = require('node:readline');
const { spawnTethered } = require('../../dist/runtime/embedded-temporal/tethered-process');
const { freePort } = require('../../test/support/free-port');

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

/** Temporal's cheapest shape, a local activity in an eagerly started workflow, on the server that Hookline embeds. */
async function workflow({ send, folder }) {
  const { Client } = require('@temporalio/client');
  const { DefaultLogger, NativeConnection, Runtime, Worker } = require('@temporalio/worker');
  const { startEmbeddedTemporal } = require('../../dist/runtime/embedded-temporal/embedded-temporal');
  const { address } = await startEmbeddedTemporal({
    program: process.env.TEMPORAL_CLI_PATH,
    dataDir: folder,
    port: await freePort(),
    uiPort: await freePort(),
    namespace: 'default',
    searchAttributes: [],
    log: console,
  });
  Runtime.install({ logger: new DefaultLogger('ERROR') });
  const connection = await NativeConnection.connect({ address });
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

async function bullmq({ send, folder }) {
  const { Queue, Worker } = require('bullmq');
  const connection = { host: '127.0.0.1', port: await freePort() };
  const settings = ['--bind', connection.host, '--port', connection.port, '--dir', folder, '--appendonly', 'yes'];
  const redis = spawnTethered('redis-server', settings);
  await new Promise((resolve, reject) => {
    createInterface({ input: redis.stdout }).on('line', (line) => /Ready to accept/i.test(line) && resolve());
    redis.once('close', () => reject(new Error('Redis did not start.')));
  });

  await new Worker('deliveries', (job) => send(job.data), { connection, concurrency: 256 }).waitUntilReady();
  const queue = new Queue('deliveries', { connection, defaultJobOptions: { removeOnComplete: true } });
  return (deliveryId) => queue.add('send', deliveryId);
}

module.exports = { bullmq, direct, workflow };
