const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { startService } = require('../support/service');
const { until } = require('../support/until');

const temporaryDir = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-'));
const dataDir = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-'));
let demo;
let api;

const printed = (label) => until(() => demo.output.join('\n').match(new RegExp(`${label} +(\\S+)`))?.[1]);
const deliveries = async (query) => (await api.get(`/v1/deliveries?${query}`)).data;

beforeAll(async () => {
  // The demo would refuse to start on this address, if it heeded it.
  demo = await startService({
    command: 'demo',
    env: { HOOKLINE_DATA_DIR: dataDir, TMPDIR: temporaryDir, DATABASE_URL: 'not an address' },
  });
  api = demo.apiAs(await printed('Admin key'));
});

afterAll(async () => {
  await demo?.stop();
  for (const folder of [temporaryDir, dataDir]) fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

test('it uses neither the data folder nor the key of a real installation', async () => {
  expect(fs.readdirSync(dataDir)).toEqual([]);
  expect((await demo.api.request('GET', '/v1/me')).status).toBe(401);
});

test('the portal link that it prints works', async () => {
  const token = new URL(await printed('portal')).hash.slice(1);
  expect(await demo.apiAs(token).get('/v1/me')).toMatchObject({ portal: true, tenant_id: 'acme' });
});

test('its receivers acknowledge, fail and are retried, throttle, and are gone', async () => {
  await until(async () => {
    const delivered = await deliveries('status=delivered&limit=250');
    expect(delivered.map(({ attempt_count }) => attempt_count)).toEqual(expect.arrayContaining([1, 2]));
    return true;
  });
  await until(async () => (await deliveries('error_class=rate_limited')).length > 0);
  const [disabled] = await until(async () => {
    const { data } = await api.get('/v1/webhook-endpoints?status=disabled');
    return data.length > 0 && data;
  });
  expect(disabled).toMatchObject({ description: 'Old shop', disabled_reason: 'auto_410_repeat' });
  expect(await api.post(`/v1/webhook-endpoints/${disabled.id}/test`, {})).toMatchObject({ response_status: 200 });
});

test('it tells of an outage: the circuit opens, probes fail, the receiver returns, and what was held arrives', async () => {
  await printed('Fulfilment has caught');
  expect(demo.output.join('\n')).toMatch(/circuit is open[^]*A probe has failed[^]*receiver is back[^]*has caught up/);
  const { data } = await api.get('/v1/webhook-endpoints?tenant_id=acme');
  const { id, circuit } = data.find(({ description }) => description === 'Fulfilment');
  expect(circuit.state).toBe('closed');
  const first = (await deliveries(`endpoint_id=${id}&limit=250`)).at(-1);
  expect(first).toMatchObject({ status: 'delivered' });
});

test('it goes on publishing, until Ctrl-C ends it and deletes its data', async () => {
  const newestId = async () => (await api.get('/v1/events?limit=1')).data[0].id;
  const before = await newestId();
  await until(async () => (await newestId()) !== before);

  expect(fs.readdirSync(temporaryDir)).toContainEqual(expect.stringMatching(/^hookline-demo-/));
  expect(await demo.kill('SIGINT')).toBe(0);
  expect(fs.readdirSync(temporaryDir)).toEqual([]);
});
