const { once } = require('node:events');
const http = require('node:http');
const Database = require('libsql');
const { until } = require('../support/until');
const { addClosedWorkflows } = require('./closed-workflows');
const { useEmbeddedServer } = require('./server');

const server = useEmbeddedServer();

async function statusFor(port, host) {
  const request = http.get({ host: '127.0.0.1', port, path: '/api/v1/namespaces', headers: { host }, agent: false });
  const [response] = await once(request, 'response');
  return response.resume().statusCode;
}

test("the UI and the HTTP API refuse a Host that is not this machine's", async () => {
  await server.start({ uiUrl: 'https://temporal.example.com' });
  const [, ui, , httpApi] = server.running.ports;
  await until(async () => (await statusFor(ui, `127.0.0.1:${ui}`)) === 200);

  for (const host of ['localhost:9000', 'LOCALHOST', '[::1]:8233', 'temporal.example.com']) {
    expect([host, await statusFor(ui, host)]).toEqual([host, 200]);
  }
  expect(await statusFor(httpApi, `localhost:${httpApi}`)).toBe(200);
  for (const host of [
    'other.example',
    `other.example:${ui}`,
    'localhost.other.example',
    '127.0.0.1.other.example',
    '[',
  ]) {
    expect([host, await statusFor(ui, host), await statusFor(httpApi, host)]).toEqual([host, 403, 403]);
  }
});

test('a file with older indexes is reindexed and keeps its workflows, and counts then parse no JSON', async () => {
  await server.start();
  await server.stop();
  addClosedWorkflows(server.file, 1000);
  const database = new Database(server.file);
  database.exec('DROP INDEX by_status; PRAGMA application_id = 0; PRAGMA wal_checkpoint(TRUNCATE)');

  await server.start();

  expect((await server.client.workflow.count("TenantId = 'tenant-1' AND WorkflowType = 'delivery'")).count).toBe(100);
  expect(server.warnings).toEqual([]);
  for (const filter of ['true', 'status = 1', "workflow_type_name = 'endpoint'", "start_time > '2020'"]) {
    const count = `SELECT status, count(*) FROM executions_visibility
      WHERE namespace_id = '' AND TemporalNamespaceDivision IS NULL AND ${filter} GROUP BY status`;
    database.prepare(count).all();
    const steps = database.prepare(`EXPLAIN ${count}`).all();
    const table = database.prepare("SELECT rootpage FROM sqlite_schema WHERE name = 'executions_visibility'").get();
    const cursor = steps.find(({ opcode, p2 }) => opcode === 'OpenRead' && p2 === table.rootpage)?.p1;
    expect([filter, steps.filter(({ opcode, p1 }) => opcode === 'Column' && p1 === cursor)]).toEqual([filter, []]);
  }
  database.close();
});
