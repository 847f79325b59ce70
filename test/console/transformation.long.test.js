const { accessibilityFaults, follow, press, sees } = require('../support/browser');
const { setUpStage, stage, tearDownStage } = require('./stage');

beforeAll(setUpStage);
afterAll(tearDownStage);

test('a customer mends a script in the portal, with a preview on the event that it failed on', async () => {
  const tenant = await stage.addTenant();
  const endpoint = await tenant.addEndpoint({ transform: 'function handler(w) {\n  return w.payload.a.b;\n}' });
  const delivery = await tenant.publish(
    { dataText: '{"id":1234567890123456789,"note":"<b>hi</b>"}' },
    { status: 'failed' },
  );

  await stage.visit(`/deliveries/${delivery.id}`, async (page) => {
    await sees(page.locator('.headline'), 'The script failed');
    await sees(page, 'The endpoint’s script has made no request');
  });
  await stage.browser.visit(await tenant.portalLink(), {}, async (page) => {
    await follow(page, 'Endpoints');
    await page.getByRole('row').nth(1).getByRole('link').first().click();
    await follow(page, 'Transformation');
    await sees(page.getByRole('status'), 'The script failed at line 2: TypeError');
    await sees(page.locator('.at-fault'), '2');

    await page.getByLabel('JavaScript').fill('function handler(w) {\n\n  w.;\n}');
    await press(page, 'Save');
    await sees(page.getByRole('alert'), 'line 3: SyntaxError');

    await page.getByLabel('Start from').selectOption('Slack');
    await sees(page.getByRole('group', { name: 'Body' }), 'id: 1234567890123456789');
    expect(await page.getByText('line 3: SyntaxError').count()).toBe(0);
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.getByLabel('Preview with').selectOption('webhook.test');
    await page.getByLabel('Data').fill('{"typed": 1}');
    await sees(page.getByRole('group', { name: 'Body' }), 'typed: 1');
    await page.getByLabel('Variables').fill('KEY = a=b');
    await press(page, 'Save');
    await sees(page, 'Transformation saved');
  });
  expect(await stage.api.get(`/v1/webhook-endpoints/${endpoint.id}`)).toMatchObject({
    transform: expect.stringContaining('plain_text'),
    transform_variables: { KEY: 'a=b' },
  });
});
