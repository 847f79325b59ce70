// Hookline's own trouble on a running service: it uses no attempt, disables nothing and mails nobody, and the operator
// is told. The tests take turns, as each fault strikes the whole service.
const { setTimeout: sleep } = require('node:timers/promises');
const { runCli } = require('../cli/run-cli');
const { reviewedHealth } = require('../health/workflows');
const { freePort } = require('../support/free-port');
const { newContacts, startMailServer } = require('../support/mail-server');
const { startProxy } = require('../support/proxy');
const { startReceivers } = require('../support/receiver');
const { createScenario } = require('../support/scenario');
const { startService, TEST_STORE } = require('../support/service');
const { createStubResolver } = require('../support/stub-resolver');
const { until } = require('../support/until');

const MODES = ['workflow', 'direct'];
/** One failure that is charged ends the delivery, disables the endpoint and mails its owner. */
const FRAGILE = { retry: null, disable: { consecutive_failures: 1 } };

const names = createStubResolver();
let mail, proxy, receivers, service;
let hosts = 0;

beforeAll(async () => {
  [mail, proxy] = await Promise.all([startMailServer(), startProxy()]);
  receivers = await startReceivers({ port: await freePort() });
  service = await startService({ store: TEST_STORE, env: { ...mail.env, ...names.env }, nodeArgs: names.nodeArgs });
});

afterAll(async () => {
  await service?.stop();
  for (const part of [receivers, proxy, names]) part.close();
  await mail.stop();
});

/** A tenant whose receiver has a host name of its own. */
async function addTenant(policy, answers) {
  const host = `host-${hosts++}.test`;
  names.set(host, '127.0.0.1');
  const add = (...given) => {
    const receiver = receivers.add(...given);
    return { ...receiver, url: receiver.url.replace('127.0.0.1', host) };
  };
  const tenant = { contacts: newContacts() };
  return { ...(await createScenario({ service, receivers: { add } }, { policy, answers, tenant })), service };
}

async function healthyTenants() {
  const tenants = await Promise.all(
    [...MODES, ...MODES].map((first_attempt) => addTenant({ ...FRAGILE, first_attempt })),
  );
  await Promise.all(tenants.map((it) => it.deliver()));
  return tenants;
}

const publishToEach = (tenants) => Promise.all(tenants.map(async (it) => (await it.publish()).deliveryId));
const stats = () => service.api.get('/v1/stats');

async function metric(name) {
  const lines = (await service.api.request('GET', '/metrics')).text.split('\n');
  return Number(lines.find((line) => line.startsWith(`hookline_${name} `)).split(' ')[1]);
}

async function doctorOnSending() {
  const { stdout } = await runCli(['doctor', '--json'], { env: service.settings });
  return JSON.parse(stdout).find(({ check }) => check === 'sending');
}

async function expectNobodyCharged(tenants, ids) {
  for (const [at, it] of tenants.entries()) {
    const { status, attempts } = await it.ended(ids[at]);
    expect([status, attempts.length]).toEqual(['delivered', 1]);
    expect(await it.api.get(it.path)).toMatchObject({ status: 'active', consecutive_failures: 0 });
    const { data: alerts } = await it.api.get(`/v1/alerts?tenant_id=${it.tenantId}`);
    expect(alerts.map(({ kind }) => kind)).not.toContain('endpoint_disabled');
  }
  expect(mail.mails).toEqual([]);
}

async function expectOwnTrouble(cause, words, { tenants, ids, mend }) {
  for (const [at, it] of tenants.entries()) {
    const waiting = await it.deliveryWhen(ids[at], { waiting_for: 'sender' });
    expect(waiting).toMatchObject({ attempt_count: 0, error_message: expect.stringContaining(words) });
  }
  await until(async () => (await stats()).own_trouble?.cause === cause);
  expect(await metric(`own_trouble{cause="${cause}"}`)).toBe(1);
  expect(await metric(`calls_not_made_total{cause="${cause}"}`)).toBeGreaterThanOrEqual(tenants.length);
  expect(await doctorOnSending()).toMatchObject({ status: 'problem', detail: expect.stringContaining(cause) });

  await mend();
  await expectNobodyCharged(tenants, ids);
  await until(async () => (await stats()).own_trouble === null);
}

test('our DNS is down', async () => {
  const tenants = await healthyTenants();
  names.suspend();
  const ids = await publishToEach(tenants);
  await expectOwnTrouble('dns', 'name servers were down', { tenants, ids, mend: names.resume });
});

test('our network is down, from before a restart', async () => {
  const tenants = await healthyTenants();
  await service.kill('SIGTERM');
  receivers.close();
  await service.start();
  const ids = await publishToEach(tenants);
  await expectOwnTrouble('network', 'network was down', { tenants, ids, mend: receivers.reopen });
});

test('Hookline is stopped for longer than no_success_for', async () => {
  const spanMs = 20_000;
  const policy = { retry: null, disable: { no_success_for: `${spanMs}ms` } };
  const tenants = await Promise.all(MODES.map((first_attempt) => addTenant({ ...policy, first_attempt }, [500, 204])));
  await Promise.all(tenants.map((it) => it.deliver()));
  await service.kill('SIGTERM');
  await sleep(spanMs);
  expect(await doctorOnSending()).toMatchObject({ status: 'warning', detail: expect.stringContaining('No worker') });
  await service.start({ HOOKLINE_PROXY_URL: proxy.url });

  for (const health of await Promise.all(tenants.map(reviewedHealth))) expect(health.status).toBe('active');
  await expectNobodyCharged(tenants, await publishToEach(tenants));
  await until(async () => (await stats()).last_own_trouble);
  expect(await metric('downtime_seconds_total')).toBeGreaterThan(spanMs / 1000);
});

test('the proxy dies while calls are open', async () => {
  const tenants = await healthyTenants();
  for (const { receiver } of tenants) receiver.answerWith('hang', 204);
  const ids = await publishToEach(tenants);
  await Promise.all(tenants.map(({ receiver }) => receiver.received(2)));
  proxy.close();
  await expectOwnTrouble('proxy', 'egress proxy was down', { tenants, ids, mend: proxy.reopen });
});

test('the process is frozen while calls are connecting', async () => {
  const policy = { ...FRAGILE, connect_timeout: '5s' };
  const tenants = await Promise.all(MODES.map((first_attempt) => addTenant({ ...policy, first_attempt })));
  const asked = proxy.tunnels.length;
  proxy.answerWith('hang');
  const ids = await publishToEach(tenants);
  await until(() => proxy.tunnels.length >= asked + tenants.length);
  process.kill(service.pid(), 'SIGSTOP');
  proxy.answerWith(200);
  await sleep(6000).finally(() => process.kill(service.pid(), 'SIGCONT'));

  await expectNobodyCharged(tenants, ids);
  expect(await metric('calls_not_made_total{cause="stopped"}')).toBe(tenants.length);
  expect(await doctorOnSending()).toMatchObject({ status: 'ok', detail: expect.stringContaining('(stopped)') });
});

test('a receiver that is down by itself is still charged', async () => {
  const [it] = await healthyTenants();
  await it.api.patch(it.path, { url: `http://127.0.0.1:${await freePort()}/` });
  expect(await it.deliver()).toMatchObject({ status: 'dead', error_class: 'connect_failed' });
  await it.endpointWhen({ status: 'disabled' });
  expect((await stats()).own_trouble).toBeNull();
});
