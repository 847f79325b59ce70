const { accessibilityFaults, follow, press, sees } = require('../support/browser');
const { until } = require('../support/until');
const { setUpStage, stage, tearDownStage } = require('./stage');

beforeAll(setUpStage);
afterAll(tearDownStage);

test("one dialog recovers a tenant's endpoints once, and says what arrived and what did not", async () => {
  const tenant = await stage.addTenant();
  const mended = await tenant.addEndpoint({ policy: 'one-attempt', answers: [500, 204], ordered: true });
  await tenant.addEndpoint({ policy: 'one-attempt', answers: [500] });
  await tenant.publish({ id: 'lost' });
  const missed = async () => (await stage.api.get(`/v1/deliveries?status=missed&tenant_id=${tenant.id}`)).data;
  await until(async () => (await missed()).length === 2);

  await stage.visit(`/recoveries?tenant_id=${tenant.id}`, async (page) => {
    const dialog = page.getByRole('dialog');
    await press(page, 'Recover');
    await sees(dialog, '2 events to replay, to 2 endpoints');
    await sees(dialog, '1 endpoint is ordered, but');
    expect(await accessibilityFaults(page)).toEqual([]);
    await dialog.getByRole('button', { name: 'Replay 2 events' }).dblclick();
    await sees(dialog, '2 of 2 events replayed: 1 arrived, 1 failed.');
    await press(dialog, 'Done');
    await sees(page, 'Some did not arrive');
    expect(await accessibilityFaults(page)).toEqual([]);
    await follow(page, 'See what is missed');
    await until(async () => (await page.getByRole('link', { name: 'invoice.paid' }).count()) === 1);
  });
  expect((await stage.api.get(`/v1/recoveries?tenant_id=${tenant.id}`)).data).toHaveLength(1);
  expect(mended.receiver.requests).toHaveLength(2);
});

test('resuming an endpoint that only holds deliveries says so, and starts no recovery', async () => {
  const tenant = await stage.addTenant();
  const endpoint = await tenant.addEndpoint({ policy: 'hourly', answers: [204] });
  await stage.api.post(`/v1/webhook-endpoints/${endpoint.id}/pause`);
  for (let count = 0; count < 4; count++) await tenant.publish();

  await stage.visit(`/endpoints/${endpoint.id}`, async (page) => {
    const dialog = page.getByRole('dialog');
    await press(page, 'Resume and catch up');
    await sees(dialog, 'Resuming also releases 4 held deliveries.');
    await press(dialog, 'Resume and catch up');
    await sees(dialog, 'No delivery to this endpoint is pending.');
  });
  expect(endpoint.receiver.requests).toHaveLength(4);
  expect((await stage.api.get(`/v1/recoveries?tenant_id=${tenant.id}`)).data).toEqual([]);
});
