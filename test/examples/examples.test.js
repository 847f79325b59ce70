// Runs the examples as their first lines say to.
const path = require('node:path');
const { Webhook } = require('standardwebhooks');
const { launch, newFolder } = require('../cli/run-cli');
const { shareService } = require('../cli/shared-service');
const { apiClient } = require('../support/api');
const { freePort } = require('../support/free-port');
const { until } = require('../support/until');

const newTenant = shareService();
const example = (name) => path.join(__dirname, '../../examples', name);

async function startExample(program, name, env) {
  const run = launch(program, [example(name)], { env, cwd: newFolder() });
  const [url] = await run.printed(/http:\/\/\S+(?=\n)/);
  return Object.assign(run, { url });
}

test.concurrent.each([
  ['receiver.cjs', process.execPath],
  ['receiver.py', 'python3'],
])('%s acts once on an event that comes twice, and refuses a forged or an old one', async (name, program) => {
  const { api, tenant, publishAndTry } = await newTenant();
  const port = await freePort();
  const url = `http://127.0.0.1:${port}/webhooks`;
  const { id, secret } = await api.post('/v1/webhook-endpoints', { tenant_id: tenant, url, policy: 'once' });
  const receiver = await startExample(program, name, { PORT: port, WEBHOOK_SECRET: secret });

  expect(await publishAndTry({ id: 'one', data: 'é😀' })).toMatchObject({ status: 'delivered' });
  await api.post(`/v1/webhook-endpoints/${id}/secret/rotate`, {});
  const replay = await api.post(`/v1/webhook-endpoints/${id}/deliveries/one/replay`);
  await until(async () => (await api.get(`/v1/deliveries/${replay.id}`)).status === 'delivered');

  const body = '{"id":"two","type":"a.b","data":1}';
  for (const [signedBody, time] of [
    ['{}', new Date()],
    [body, new Date(Date.now() - 600_000)],
  ]) {
    const headers = {
      'webhook-id': 'two',
      'webhook-timestamp': String(Math.floor(time / 1000)),
      'webhook-signature': new Webhook(secret).sign('two', time, signedBody),
    };
    expect((await fetch(url, { method: 'POST', headers, body })).status).toBe(400);
  }
  const { stdout } = await receiver.kill('SIGTERM');
  expect(stdout.match(/^(Handled|Duplicate) \w+/gm)).toEqual(['Handled one', 'Duplicate one']);
});

test.concurrent('the publishing app sends one webhook for a payment that is reported twice', async () => {
  const { api, env, receivers, service } = await newTenant();
  const { url } = await startExample(process.execPath, 'publishing-app.mjs', { ...env, PORT: 0 });
  const shop = apiClient(url);
  const receiver = receivers.add();
  await shop.post('/customers', { id: 'acme', email: 'ops@example.com' });
  const { secret } = await shop.post('/customers/acme/webhooks', { url: receiver.url });
  await Promise.all([1, 2].map(() => shop.post('/customers/acme/orders/17/payment', { amount: 4200 })));

  const [{ body, headers }] = await receiver.received(1);
  expect(new Webhook(secret).verify(body, headers)).toMatchObject({ type: 'order.paid', data: { amount: 4200 } });
  expect((await api.get('/v1/deliveries?tenant_id=acme')).data).toHaveLength(1);
  expect((await shop.request('POST', '/customers/nobody/orders/1/payment', {})).status).toBe(400);
  const portal = await fetch(`${url}/customers/acme/portal`, { redirect: 'manual' });
  expect(portal.headers.get('location')).toContain(`${service.url}/portal#`);
});
