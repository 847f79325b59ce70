// Runs the examples of publishing, and checks what a receiver gets.
const path = require('node:path');
const { launch, launchCli } = require('../cli/run-cli');
const { shareService } = require('../cli/shared-service');
const { openOutbox } = require('../support/outbox');
const { createDatabase } = require('../support/postgres');
const { until } = require('../support/until');

const newTenant = shareService();
const PAID = { type: 'order.paid', data: { order_id: 'order-17', amount: 4200 } };

async function setUp(program, name) {
  const { api, tenant, env, addEndpoint, service } = await newTenant();
  const { receiver } = await addEndpoint('once');
  const script = path.join(__dirname, '../../examples', name);
  const pay = (more) =>
    launch(program, [script, 'order-17', '4200'], { env: { ...env, TENANT_ID: tenant, ...more } }).ended;
  async function expectOneWebhook() {
    expect(JSON.parse((await receiver.received(1))[0].body)).toMatchObject(PAID);
    expect((await api.get(`/v1/events?tenant_id=${tenant}`)).data).toHaveLength(1);
  }
  return { env, service, pay, expectOneWebhook };
}

test('from Python, the same payment twice is one webhook', async () => {
  const { pay, expectOneWebhook } = await setUp('python3', 'publish.py');
  const published = { code: 0, stdout: 'Published order-17:paid; deliveries: 1.\n' };
  expect([await pay(), await pay()]).toMatchObject([published, published]);
  expect((await pay({ TENANT_ID: 'nobody' })).stderr).toMatch('tenant_not_found');
  await expectOneWebhook();
});

test('from a database transaction, the payment that is rolled back sends nothing', async () => {
  const { env, pay, expectOneWebhook } = await setUp(process.execPath, 'publish-in-transaction.mjs');
  const outbox = await openOutbox(await createDatabase());
  launchCli(['relay', '--from', outbox.url], { env });
  const settings = { APP_DATABASE_URL: outbox.url };
  expect([await pay(settings), await pay(settings)]).toMatchObject([{ code: 0 }, { code: 1 }]);
  await until(outbox.isDrained);
  await expectOneWebhook();
});

test("from an activity of one's own Temporal workflow", async () => {
  const { service, pay, expectOneWebhook } = await setUp(process.execPath, 'temporal-workflow/main.cjs');
  const TEMPORAL_ADDRESS = service.temporal().connection.options.address;
  expect(await pay({ TEMPORAL_ADDRESS })).toMatchObject({ code: 0, stdout: expect.stringMatching('order-17:paid') });
  await expectOneWebhook();
});
