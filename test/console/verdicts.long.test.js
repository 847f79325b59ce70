// What a delivery's page says, checked against what the receiver saw.
const { follow, press, sees } = require('../support/browser');
const { until } = require('../support/until');
const { setUpStage, stage, tearDownStage } = require('./stage');

beforeAll(setUpStage);
afterAll(tearDownStage);

const pathOf = ({ id }) => `/deliveries/${id}`;
const headline = (page, text) => sees(page.locator('.headline'), text);
const offers = async (page) => (await page.locator('.page-head .actions > *').allInnerTexts()).map((it) => it.trim());

test('a delivery that is cancelled in its call has arrived once the receiver responds 200', async () => {
  const tenant = await stage.addTenant();
  let respond;
  const { receiver } = await tenant.addEndpoint({ answers: [() => new Promise((resolve) => (respond = resolve))] });
  const delivery = await tenant.publish();
  await receiver.received(1);
  await stage.api.post(`/v1/deliveries/${delivery.id}/cancel`);

  await stage.visit(pathOf(delivery), async (page) => {
    await sees(page, 'A call was already open');
    expect(await offers(page)).not.toContain('Replay');
    respond(200);
    await headline(page, /^Yes$/);
    await headline(page, 'HTTP 200');
    await follow(page, 'Deliveries');
    await sees(page.getByRole('row').nth(1), 'Arrived');
  });
});

test('a delivery whose replay arrived links the replay, and is no longer missing', async () => {
  const tenant = await stage.addTenant();
  await tenant.addEndpoint({ policy: 'one-attempt', answers: [500, 200] });
  const delivery = await tenant.publish({}, { status: 'dead' });

  await stage.visit(`/deliveries?status=missed&tenant_id=${tenant.id}`, async (page) => {
    await follow(page, 'invoice.paid');
    await headline(page, /^No$/);
    await press(page, 'Replay');
    await sees(page, 'The receiver has acknowledged it');
    const replayUrl = page.url();
    await follow(page, delivery.id);
    await headline(page, /^Yes$/);
    await follow(page, 'a replay');
    expect(page.url()).toBe(replayUrl);
    await page.goto(`${stage.service.url}/deliveries?status=missed&tenant_id=${tenant.id}`);
    await sees(page, 'No delivery matches');
  });
});

test('a delivery of a paused or deleted endpoint says what will happen, and offers nothing that cannot work', async () => {
  const tenant = await stage.addTenant();
  const endpoint = await tenant.addEndpoint({ policy: 'officehero', answers: [500] });
  const delivery = await tenant.publish({}, { waiting_for: 'retry' });
  await stage.api.post(`/v1/webhook-endpoints/${endpoint.id}/pause`);
  expect(await stage.api.request('POST', `/v1/deliveries/${delivery.id}/retry`)).toMatchObject({
    status: 409,
    body: { code: 'endpoint_not_active', detail: 'The endpoint is paused. Resume it first.' },
  });

  await stage.visit(pathOf(delivery), async (page) => {
    await sees(page, 'it fails with no call when its next attempt comes up');
    await sees(page, 'Resume the endpoint first');
    expect(await offers(page)).not.toContain('Retry now');
    expect(await page.locator('main').innerText()).not.toMatch(/attempts left|Attempt 2/);

    await stage.api.delete(`/v1/webhook-endpoints/${endpoint.id}`);
    await sees(page, 'The endpoint was deleted, so nothing more can be sent');
    await headline(page, /^No$/);
    await page.reload();
    await sees(page, 'Deleted endpoint');
    expect(await page.locator('main').innerText()).not.toMatch(/resume|replay|retry now/i);
  });
  expect(endpoint.receiver.requests).toHaveLength(1);
});

test('a held delivery has no link to Temporal until it has a workflow', async () => {
  const tenant = await stage.addTenant();
  const endpoint = await tenant.addEndpoint();
  await stage.api.post(`/v1/webhook-endpoints/${endpoint.id}/pause`);
  await stage.visit(pathOf(await tenant.publish()), async (page) => {
    await headline(page, 'Held until resumed');
    expect(await offers(page)).not.toContain('History in Temporal');
    await stage.api.post(`/v1/webhook-endpoints/${endpoint.id}/resume`);
    await headline(page, /^Yes$/);
    await until(async () => (await offers(page)).includes('History in Temporal'));
  });
});
