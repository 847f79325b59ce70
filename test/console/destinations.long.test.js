const { accessibilityFaults, field, follow, press, sees } = require('../support/browser');
const { startElasticMq } = require('../support/elasticmq');
const { setUpStage, stage, tearDownStage } = require('./stage');

let sqs;
beforeAll(async () => ([sqs] = await Promise.all([startElasticMq(), setUpStage()])));
afterAll(() => Promise.all([sqs?.stop(), tearDownStage()]));

async function storedDestinationOf(tenant) {
  const { data } = await stage.api.get(`/v1/webhook-endpoints?tenant_id=${tenant.id}`);
  return (await stage.api.get(`/v1/webhook-endpoints/${data[0].id}/credentials`)).destination;
}

test('a customer adds an SQS queue in the portal, tests it, and reads a delivery to it', async () => {
  const tenant = await stage.addTenant();
  const queue = sqs.queue('orders');
  await stage.browser.visit(await tenant.portalLink(), {}, async (page) => {
    await follow(page, 'Add endpoint');
    await field(page, 'Send to').selectOption('Amazon SQS');
    await field(page, 'Queue URL').fill('arn:aws:sqs:eu-west-1:1:orders');
    await field(page, 'Access key ID').fill(' AKIATEST ');
    await field(page, 'Secret access key').fill('test-secret');
    await press(page, 'Add endpoint');
    await sees(page.getByRole('alert'), 'Queue URL is an ARN');
    await field(page, 'Queue URL').fill(queue.destination.queue_url);
    await press(page, 'Add endpoint');

    await press(page, 'Send a test');
    await press(page, 'Send test');
    await sees(page, 'No such queue or topic after');
    await queue.create();
    await press(page, 'Send test');
    await sees(page, 'Acknowledged after');
    await page.keyboard.press('Escape');
  });
  expect(await storedDestinationOf(tenant)).toEqual(queue.destination);

  const { id } = await tenant.publish({}, { status: 'delivered' });
  await stage.visit(`/deliveries/${id}`, async (page) => {
    await sees(page, 'Message headers');
    expect(await page.locator('main').innerText()).not.toMatch(/POST|curl|HTTP|null/);
  });
});

test('an edit keeps the password that the form does not show, and can remove the login or change the kind', async () => {
  const tenant = await stage.addTenant();
  const sasl = { mechanism: 'scram-sha-256', username: 'me', password: 'hidden' };
  const destination = { type: 'kafka', brokers: ['127.0.0.1:9'], topic: 'orders', tls: true, sasl };
  const { id } = await tenant.addEndpoint({ url: null, destination });

  await stage.visit(`/endpoints/${id}`, async (page) => {
    async function edit(change) {
      await follow(page, 'Edit');
      await change();
      await press(page, 'Save');
      await sees(page, 'Send a test');
      return storedDestinationOf(tenant);
    }
    const renamed = await edit(async () => {
      await field(page, 'Topic').fill('invoices');
      expect(await accessibilityFaults(page)).toEqual([]);
    });
    expect(renamed).toEqual({ ...destination, topic: 'invoices' });

    const withoutLogin = await edit(async () => {
      await field(page, 'SASL user').fill('');
      await field(page, 'SASL mechanism').selectOption('Not set');
    });
    expect(withoutLogin.sasl).toBeUndefined();

    const { url } = stage.receivers.add();
    await edit(async () => {
      await field(page, 'Send to').selectOption('A URL');
      await field(page, 'URL').fill(url);
    });
    expect(await stage.api.get(`/v1/webhook-endpoints/${id}`)).toMatchObject({ url, destination: null });
  });
});
