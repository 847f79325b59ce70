// `hookline start` as a new user runs it: with no keys set, in a folder of its own. The tests share that folder, in order.
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const path = require('node:path');
const { apiClient } = require('../support/api');
const { startReceivers } = require('../support/receiver');
const { until } = require('../support/until');
const { jsonLines, launch, launchCli, ownSettings, runCli } = require('./run-cli');

let env, receivers, service;

const inFolder = (name) => path.join(env.HOOKLINE_DATA_DIR, name);
const adminKey = () => fs.readFileSync(inFolder('admin.key'), 'utf8').trim();
const api = () => apiClient(`http://127.0.0.1:${env.HOOKLINE_PORT}`, adminKey());

async function start() {
  service = launchCli(['start'], { env });
  await service.printed(/curl .*\n/);
}

/** Resolves once a call is open, with its delivery's id and a way to answer it. */
async function openCall(type) {
  let answer;
  const receiver = receivers.add(() => new Promise((resolve) => (answer = resolve)));
  await api().post('/v1/webhook-endpoints', { url: receiver.url, event_types: [type] });
  const { deliveries } = await api().post('/v1/events', { type, data: {} });
  await receiver.received(1);
  return { id: deliveries[0].id, receiver, answer };
}

/** The one line with which a start is refused. */
async function refusalOf(changes) {
  const { code, stderr } = await runCli(['start'], { env: { ...env, ...changes } });
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/^hookline: .*\n$/) });
  return stderr;
}

beforeAll(async () => {
  const own = await ownSettings();
  env = { ...own, HOOKLINE_DATA_DIR: `${own.HOOKLINE_DATA_DIR} of O'Neil`, HOOKLINE_ALLOW_NETWORKS: '127.0.0.0/8' };
  receivers = await startReceivers();
  await start();
});
afterAll(() => receivers.close());

test('the banner has the addresses, where the key is and a curl that works, but not the key', async () => {
  for (const port of [env.HOOKLINE_PORT, env.HOOKLINE_TEMPORAL_UI_PORT]) expect(service.stderr).toContain(`:${port}\n`);
  expect(service.stderr).toContain(inFolder('admin.key'));
  expect(service.stdout + service.stderr).not.toContain(adminKey());
  const { stdout } = await launch('sh', ['-c', service.stderr.match(/curl .*/)[0]]).ended;
  expect(JSON.parse(stdout)).toEqual({ data: [], next_cursor: null });
});

test("the CLI finds the folder's key, and keeps it from other machines", async () => {
  expect(await runCli(['endpoints', 'list', '--json'], { env })).toMatchObject({ code: 0, stdout: '[]\n' });
  const { connect } = require('../../dist/cli/connect');
  const elsewhere = { HOOKLINE_DATA_DIR: env.HOOKLINE_DATA_DIR, HOOKLINE_URL: 'https://hooks.example' };
  expect(() => connect({}, elsewhere)).toThrow('Set HOOKLINE_API_KEY');
});

test('no other user can read any file of the folder', () => {
  const names = ['.', ...fs.readdirSync(env.HOOKLINE_DATA_DIR)];
  expect(names.filter((name) => fs.statSync(inFolder(name)).mode & 0o077)).toEqual([]);
});

test('doctor finds a running service well, and knows a wrong encryption key', async () => {
  const statuses = async (changes) => {
    const { code, stdout } = await runCli(['doctor', '--json'], { env: { ...env, ...changes } });
    return { code, ...Object.fromEntries(JSON.parse(stdout).map(({ check, status }) => [check, status])) };
  };
  expect(await statuses()).toMatchObject({ code: 0, settings: 'ok', temporal: 'ok', ports: 'ok' });
  const cluster = { TEMPORAL_ADDRESS: `127.0.0.1:${env.HOOKLINE_TEMPORAL_PORT}` };
  expect(await statuses(cluster)).toMatchObject({ code: 0, temporal: 'ok' });
  const wrong = { ...cluster, TEMPORAL_NAMESPACE: 'other', HOOKLINE_ENCRYPTION_KEY: 'x'.repeat(32) };
  expect(await statuses(wrong)).toMatchObject({ code: 1, store: 'problem', temporal: 'problem' });
});

test('a second process on the folder is refused, and the first goes on', async () => {
  expect(await refusalOf({})).toMatch(/Another Hookline is using .*HOOKLINE_DATA_DIR/);
  expect((await api().request('GET', '/readyz')).status).toBe(200);
});

test('Ctrl-C, even if it arrives twice, lets a call finish and leaves no process', async () => {
  const temporalPid = Number(fs.readFileSync(inFolder('temporal.pid'), 'utf8'));
  const { id, receiver, answer } = await openCall('first');
  service.child.kill('SIGINT');
  service.child.kill('SIGTERM');
  await service.printed(/"msg":"stopping"/);
  answer(204);
  const { code, stdout } = await service.ended;
  expect(code).toBe(0);
  expect(jsonLines(stdout).map(({ msg }) => msg)).toEqual(expect.arrayContaining(['started', 'attempt', 'stopped']));
  expect(() => process.kill(temporalPid, 0)).toThrow('ESRCH');

  await start();
  expect(await api().get(`/v1/deliveries/${id}`)).toMatchObject({ status: 'delivered', attempt_count: 1 });
  expect(receiver.requests).toHaveLength(1);
});

test('a later Ctrl-C exits without waiting for a call', async () => {
  await openCall('second');
  await until(() => service.child.exitCode !== null || !service.child.kill('SIGINT'), { everyMs: 200 });
  expect((await service.ended).code).toBe(130);
});

test.each([
  ['a bad setting', { HOOKLINE_RETENTION: '30' }, 'HOOKLINE_RETENTION must'],
  ['a wrong encryption key', { HOOKLINE_ENCRYPTION_KEY: 'x'.repeat(32) }, 'HOOKLINE_ENCRYPTION_KEY is not the key'],
  ['an unknown default policy', { HOOKLINE_DEFAULT_POLICY: 'standrd' }, 'HOOKLINE_DEFAULT_POLICY'],
])('%s is refused', async (_, changes, words) => {
  expect(await refusalOf(changes)).toContain(words);
});

test('a busy port is refused', async () => {
  const other = net.createServer();
  await once(other.listen(env.HOOKLINE_PORT, '127.0.0.1'), 'listening');
  expect(await refusalOf({}).finally(() => other.close())).toMatch(
    new RegExp(`${env.HOOKLINE_PORT} .*is in use.*HOOKLINE_PORT`),
  );
});
