const fs = require('node:fs');
const { SMALLEST_LIMIT_BYTES: maxBytes, sizeLimitBytes } = require('../../dist/runtime/embedded-temporal/disk-share');
const { bytesOnDisk, readHeader } = require('../../dist/runtime/embedded-temporal/temporal-file');
const { until } = require('../support/until');
const { addClosedWorkflows } = require('./closed-workflows');
const { useEmbeddedServer } = require('./server');

const GB = 2 ** 30;
const INPUT = 'x'.repeat(100_000);
const server = useEmbeddedServer();

const start = (workflowId) =>
  server.client.workflow.start('wait', { workflowId, taskQueue: 'unserved', args: [INPUT] });
const statusOf = (workflowId) =>
  server.client.workflow
    .getHandle(workflowId)
    .describe()
    .then(
      ({ status }) => status.name,
      ({ name }) => name,
    );

async function retentionHours() {
  const { config } = await server.client.workflowService.describeNamespace({ namespace: 'default' });
  return Number(config.workflowExecutionRetentionTtl.seconds) / 3600;
}

test('the limit is the setting, or half of the room that the disk has for the file', () => {
  const limit = (fileBytes, freeBytes) => sizeLimitBytes({ maxBytes: 2 * GB, fileBytes, freeBytes });
  expect([limit(GB, 100 * GB), limit(0, GB), limit(GB, GB / 2), limit(0, 0)]).toEqual([
    2 * GB,
    GB / 2,
    0.75 * GB,
    maxBytes,
  ]);
});

test('the oldest histories make room for new ones, and open workflows stay', async () => {
  await server.start();
  await server.stop();
  // Listed but with no history, so they cannot be deleted.
  addClosedWorkflows(server.file, 300);
  await server.start({ maxBytes });
  await start('open');
  const count = Math.ceil((1.2 * maxBytes) / INPUT.length);
  const retentions = new Set();
  for (let n = 0; n < count; n++) {
    retentions.add(await retentionHours());
    await (await start(`closed-${n}`)).terminate();
    // These are ten times the size of a delivery's, so they are let in no faster than they can be deleted.
    await until(() => readHeader(server.file).usedBytes < 0.78 * maxBytes);
    expect(bytesOnDisk(server.file)).toBeLessThanOrEqual(maxBytes);
  }

  const statuses = await Promise.all(['open', 'closed-0', `closed-${count - 50}`, `closed-${count - 1}`].map(statusOf));
  expect(statuses).toEqual(['RUNNING', 'WorkflowNotFoundError', 'TERMINATED', 'TERMINATED']);
  expect(server.warnings).toEqual([]);
  expect(retentions).toEqual(new Set([24, 1]));

  await server.start({ maxBytes: 4 * maxBytes });
  await until(async () => (await retentionHours()) === 24);
});

test('a file that open workflows outgrow is replaced while the server runs', async () => {
  await server.start({ maxBytes });
  for (let n = 0; n < 1000 && bytesOnDisk(server.file) <= maxBytes && server.warnings.length === 0; n++) {
    await start(`open-${n}`).catch(() => {});
  }

  await until(async () => (await statusOf('open-0')) === 'WorkflowNotFoundError');
  expect(server.warnings).toContainEqual(expect.stringContaining('larger than HOOKLINE_TEMPORAL_MAX_SIZE'));
  expect(bytesOnDisk(server.file)).toBeLessThan(maxBytes / 2);
});

test('a file that is too large at the start is replaced, and a set-aside one counts toward the limit', async () => {
  await server.start();
  await server.stop();
  addClosedWorkflows(server.file, 20_000);
  fs.writeFileSync(`${server.file}.set-aside`, Buffer.alloc(maxBytes));

  await server.start({ maxBytes });

  expect((await server.client.workflow.count()).count).toBe(0);
  await until(() => !fs.existsSync(`${server.file}.set-aside`));
  expect(server.warnings).toEqual([expect.stringContaining('is replaced')]);
});
