const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const os = require('node:os');
const path = require('node:path');
const { Client, Connection } = require('@temporalio/client');
const Database = require('libsql');
const { startEmbeddedTemporal } = require('../../dist/runtime/embedded-temporal/embedded-temporal');
const { freePort } = require('../support/free-port');
const { until } = require('../support/until');

let options, warnings, temporal;

const inDataDir = (name) => path.join(options.dataDir, name);
const serverPid = () => Number(fs.readFileSync(inDataDir('temporal.pid'), 'utf8'));

async function start(changes) {
  const note = (...args) => warnings.push(args.at(-1));
  temporal = await startEmbeddedTemporal({ ...options, log: { warn: note, error: note }, ...changes });
}

async function isListening(port) {
  const socket = net.connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

async function withWorkflows(use) {
  const connection = await Connection.connect({ address: temporal.address });
  return use(new Client({ connection, namespace: options.namespace }).workflow).finally(() => connection.close());
}

const startWorkflow = () =>
  withWorkflows((workflows) =>
    workflows.start('wait', { workflowId: 'one', taskQueue: 'unserved', searchAttributes: { TenantId: ['acme'] } }),
  );
const describeWorkflow = () => withWorkflows((workflows) => workflows.getHandle('one').describe());

beforeEach(async () => {
  warnings = [];
  options = {
    program: process.env.TEMPORAL_CLI_PATH,
    dataDir: fs.mkdtempSync(path.join(os.tmpdir(), `hookline it's $(here) #?%41 `)),
    port: await freePort(),
    uiPort: await freePort(),
    namespace: 'webhooks',
    searchAttributes: ['TenantId', 'EventId'],
  };
});

afterEach(async () => {
  await temporal?.stop();
  fs.rmSync(options.dataDir, { recursive: true });
});

test('it serves its UI and searches, indexed or not, and closes every port on stopping', async () => {
  await start();
  await startWorkflow();

  expect((await fetch(temporal.uiUrl)).status).toBe(200);
  const count = (query) => withWorkflows(async (workflows) => (await workflows.count(query)).count);
  await until(async () => (await count("TenantId = 'acme'")) === 1);
  expect([await count("TenantId = 'other'"), await count("TaskQueue = 'unserved'")]).toEqual([0, 1]);
  // On Linux the UI itself, behind its proxy, is not on 127.0.0.1.
  expect(await Promise.all(temporal.ports.map(isListening))).toEqual([
    true,
    true,
    process.platform !== 'linux',
    true,
    true,
  ]);

  await temporal.stop();
  expect(await Promise.all(temporal.ports.map(isListening))).toEqual(Array(5).fill(false));
  expect(fs.existsSync(inDataDir('temporal.pid'))).toBe(false);
  expect(warnings).toEqual([]);

  const database = new Database(inDataDir('temporal.db'));
  const { attributes } = database
    .prepare("SELECT search_attributes AS attributes FROM executions_visibility WHERE workflow_id = 'one'")
    .get();
  const column = Object.keys(JSON.parse(attributes)).find((name) => name.startsWith('Keyword'));
  const plan = database.prepare(
    `EXPLAIN QUERY PLAN SELECT 1 FROM executions_visibility WHERE namespace_id = '' AND TemporalNamespaceDivision IS NULL AND ${column} = ''`,
  );
  expect(plan.get().detail).toMatch(`by_${column}`);
  database.close();
});

test('workflows last through its death and through a new start', async () => {
  await start();
  await startWorkflow();

  const firstPid = serverPid();
  process.kill(firstPid, 'SIGKILL');
  await until(() => warnings.length > 0 && fs.existsSync(inDataDir('temporal.pid')));
  expect((await describeWorkflow()).status.name).toBe('RUNNING');
  expect(serverPid()).not.toBe(firstPid);

  await temporal.stop();
  await start();
  expect((await describeWorkflow()).status.name).toBe('RUNNING');
});

test("it is spared its parent's Ctrl-C, and dies with its parent's SIGKILL", async () => {
  const script = `
    process.on('SIGINT', () => console.log('interrupted'));
    require(process.argv[1]).startEmbeddedTemporal({ ...JSON.parse(process.argv[2]), log: console }).then(() => console.log('up'));`;
  const args = [
    '-e',
    script,
    require.resolve('../../dist/runtime/embedded-temporal/embedded-temporal'),
    JSON.stringify(options),
  ];
  const parent = spawn(process.execPath, args, { detached: true, stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    await once(parent.stdout, 'data');
    const pid = serverPid();

    process.kill(-parent.pid, 'SIGINT');
    await once(parent.stdout, 'data');
    await until(async () => (await fetch(`http://127.0.0.1:${options.uiPort}/api/v1/namespaces`)).ok);
    expect(serverPid()).toBe(pid);
  } finally {
    parent.kill('SIGKILL');
  }
  await until(async () => !(await isListening(options.port)));
});

test.each([
  ['empty', ''],
  ['no database', 'not a database '.repeat(100)],
])('a file that is %s is set aside', async (_, content) => {
  fs.writeFileSync(inDataDir('temporal.db'), content);

  await start();

  await startWorkflow();
  expect(fs.readFileSync(inDataDir('temporal.db.set-aside'), 'utf8')).toBe(content);
});

test.each([
  ['is damaged behind its header', (file) => fs.writeFileSync(file, fs.readFileSync(file).fill(0xff, 8192)), {}],
  ['lacks a search attribute', () => {}, { searchAttributes: ['TenantId', 'EventId', 'EventType'] }],
])('a file that %s is set aside', async (_, spoil, changes) => {
  await start();
  await startWorkflow();
  await temporal.stop();
  spoil(inDataDir('temporal.db'));

  await start(changes);

  await expect(describeWorkflow()).rejects.toMatchObject({ name: 'WorkflowNotFoundError' });
  expect(warnings).toEqual([expect.stringContaining('set aside')]);
});

test.each([
  ['port', 'HOOKLINE_TEMPORAL_PORT'],
  ['uiPort', 'HOOKLINE_TEMPORAL_UI_PORT'],
])('a busy %s is one line that names %s', async (option, setting) => {
  const occupant = net.createServer().listen(options[option], '127.0.0.1');

  await expect(start().finally(() => occupant.close())).rejects.toMatchObject({
    name: 'StartupError',
    message: `Port ${options[option]} is in use: free it, or set ${setting} to another.`,
  });
});

test('a program that is not Temporal is one line that names the setting', async () => {
  await expect(start({ program: process.execPath })).rejects.toThrow(/^.*TEMPORAL_CLI_PATH\.$/);
});

test('a server that fails noisily leaves a bounded log, and its reason in the error', async () => {
  const script = `#!/bin/sh
    case "$*" in --version) echo '(Server 1.0.0)'; exit ;; *--help) exit ;; esac
    yes ${'x'.repeat(1000)} | head -n 5000 >&2; echo 'Error: no luck' >&2; exit 3`;
  fs.writeFileSync(inDataDir('program'), script, { mode: 0o755 });

  await expect(start({ program: inDataDir('program') })).rejects.toThrow('(exit code 3, Error: no luck)');
  const logs = fs.readdirSync(options.dataDir).filter((name) => name.startsWith('temporal.log'));
  expect(logs.reduce((bytes, name) => bytes + fs.statSync(inDataDir(name)).size, 0)).toBeLessThan(2_200_000);
});

test('a server that panics as it starts gets a second try', async () => {
  const panicOnce = `[ "$3" = --ip=127.0.0.1 ] && mkdir panicked 2>/dev/null && echo 'panic: no luck' >&2 && exit 2`;
  const script = `#!/bin/sh\n${panicOnce}\nexec '${process.env.TEMPORAL_CLI_PATH}' "$@"\n`;
  fs.writeFileSync(inDataDir('program'), script, { mode: 0o755 });

  await start({ program: inDataDir('program') });
  expect(fs.readFileSync(inDataDir('temporal.log'), 'utf8')).toContain('panic: no luck');
});
