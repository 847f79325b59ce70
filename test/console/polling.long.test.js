const { accessibilityFaults, field, press, sees } = require('../support/browser');
const { setUpStage, stage, tearDownStage } = require('./stage');

beforeAll(setUpStage);
afterAll(tearDownStage);

test('in the portal, a customer adds a polling endpoint, gets its token once, and follows a delivery', async () => {
  const tenant = await stage.addTenant();
  const link = await tenant.portalLink();
  const pageOf = (path) => link.replace('#', `${path}#`);

  await stage.browser.visit(pageOf('/endpoints/new'), {}, async (page) => {
    const takeToken = async () => {
      const token = await page.getByRole('group', { name: 'Poll token' }).textContent();
      expect(await accessibilityFaults(page)).toEqual([]);
      await press(page, 'Done');
      return token;
    };
    await field(page, 'Send to').selectOption('poll');
    await press(page, 'Add endpoint');
    const first = await takeToken();
    await press(page, 'New token');
    await press(page, 'Make a new token');
    const second = await takeToken();
    await sees(page, 'No rule disables a polling endpoint.');
    expect(await page.locator('body').innerText()).not.toContain('hlpoll_');

    const { id, endpoint_id } = await tenant.publish();
    const poll = (token, body) =>
      stage.service.apiAs(token).request('POST', `/v1/webhook-endpoints/${endpoint_id}/poll`, body);
    expect((await poll(first, {})).status).toBe(401);
    await page.goto(pageOf(`/deliveries/${id}`));
    await sees(page, 'Waiting to be fetched');
    await poll(second, { ack_within: '1s' });
    await sees(page, 'Not acknowledged');
    await poll(second, { limit: 0, ack: [id] });
    await sees(page, 'It arrived on');
    expect(await page.locator('main').innerText()).not.toMatch(/HTTP|POST|curl|Request/);
  });
});
