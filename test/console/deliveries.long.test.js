const { execFile } = require('node:child_process');
const { promisify } = require('node:util');
const { field, follow, press, sees } = require('../support/browser');
const { until } = require('../support/until');
const { setUpStage, stage, tearDownStage } = require('./stage');

beforeAll(setUpStage);
afterAll(tearDownStage);

const pathOf = ({ id }) => `/deliveries/${id}`;
const rowsOf = (page) => page.locator('tbody tr');
const hasRows = (page, count) => until(async () => (await rowsOf(page).count()) === count);

test('a failing delivery says why and what is next, and Retry now delivers it', async () => {
  const tenant = await stage.addTenant();
  await tenant.addEndpoint({ policy: 'hourly', answers: [{ status: 503, body: 'Down for repairs' }, 200] });
  const delivery = await tenant.publish({}, { waiting_for: 'retry' });

  await stage.visit(pathOf(delivery), async (page) => {
    for (const text of [
      'Not yet',
      'HTTP 503',
      'Down for repairs',
      /^Retry in (59m|1h)/,
      '5 attempts left',
      'Attempt 4',
    ]) {
      await sees(page, text);
    }
    await press(page, 'Retry now');
    await sees(page, 'Response to attempt 2');
    await sees(page, 'The receiver has acknowledged it');

    await page.getByRole('button', { name: 'Attempt 1' }).click();
    await sees(page, 'Down for repairs');
  });
});

test('a delivery can be cancelled, and then replayed as a new one', async () => {
  const tenant = await stage.addTenant();
  const { receiver } = await tenant.addEndpoint({ policy: 'hourly', answers: [500, 200] });
  const delivery = await tenant.publish({}, { waiting_for: 'retry' });

  await stage.visit(pathOf(delivery), async (page) => {
    await press(page, 'Cancel delivery');
    await press(page, 'Stop sending it');
    await sees(page, 'It was cancelled');
    await press(page, 'Replay');
    await sees(page, 'The receiver has acknowledged it');
    await follow(page, delivery.id);
    await sees(page, 'It was cancelled');
  });
  expect(receiver.requests).toHaveLength(2);
});

test('the body is shown as it was published, and the copied curl command sends the same request', async () => {
  const dataText = String.raw`{"b":1,"10":2,"a":1.0,"n":9007199254740993,"x":1e400,"s":"it's $HOME 🎣 \u0000\\"}`;
  const tenant = await stage.addTenant();
  const { receiver } = await tenant.addEndpoint();
  const delivery = await tenant.publish({ dataText }, { status: 'delivered' });

  await stage.visit(pathOf(delivery), async (page) => {
    const body = page.getByRole('group', { name: 'Request body' });
    expect(await body.textContent()).toMatch(/"b": 1,\s+"10": 2,\s+"a": 1\.0,\s+"n": 9007199254740993,\s+"x": 1e400/);
    await press(page, 'Raw');
    expect(await body.textContent()).toBe(receiver.requests[0].body);

    await press(page, 'Copy as curl');
    await sees(page, 'Copied');
    const command = await page.evaluate(() => navigator.clipboard.readText());
    await promisify(execFile)('sh', ['-c', command], { env: { PATH: process.env.PATH } });
  });

  const [sent, copied] = receiver.requests;
  expect(copied.raw).toEqual(sent.raw);
  expect(copied.headers['webhook-signature']).toBe(sent.headers['webhook-signature']);
});

test('the table takes in new deliveries by itself, and its filters survive a reload', async () => {
  const tenant = await stage.addTenant();
  await tenant.addEndpoint({ policy: 'one-attempt', answers: [200, 500] });
  await tenant.publish({ type: 'order.paid' }, { status: 'delivered' });
  await tenant.publish({ type: 'order.lost' }, { status: 'dead' });

  await stage.visit(`/deliveries?tenant_id=${tenant.id}`, async (page) => {
    await hasRows(page, 2);
    await tenant.publish({ type: 'order.late' }, { status: 'dead' });
    await hasRows(page, 3);

    await press(page, 'Undelivered');
    await hasRows(page, 2);
    await field(page, 'Event type').fill('order.lost');
    await hasRows(page, 1);
    await page.reload();
    await hasRows(page, 1);
    expect(await rowsOf(page).textContent()).toMatch(/Dead.*order\.lost.*HTTP 500/);
  });
});

test('a waiting delivery says which limit it waits for', async () => {
  const limits = [
    [{ max_in_flight: 1, answers: ['hang'], policy: 'patient' }, 'max_in_flight', 'Waiting for a free slot'],
    [{ rate_limit: { count: 1, per: '1h' } }, 'rate_limit', 'Waiting for the rate limit'],
    [{ ordered: true, answers: [500], policy: 'hourly' }, 'ordering', 'Waiting for an earlier event'],
  ];
  await stage.api.put('/v1/policies/patient', { timeout: '2m' });
  const tenant = await stage.addTenant();
  for (const [settings, waiting_for] of limits) {
    const type = `limit.${waiting_for}`;
    const { receiver } = await tenant.addEndpoint({ ...settings, event_types: [type] });
    await tenant.publish({ type });
    await receiver.received(1);
    await tenant.publish({ type }, { waiting_for });
  }
  await stage.visit(`/deliveries?tenant_id=${tenant.id}`, async (page) => {
    for (const [, , words] of limits) await sees(page, words);
  });
});

test('the search box finds a delivery, an event, an endpoint, a workflow or a tenant by its id', async () => {
  const tenant = await stage.addTenant();
  const endpoint = await tenant.addEndpoint();
  const delivery = await tenant.publish({ id: 'order:1042' }, { status: 'delivered' });

  await stage.visit('/alerts', async (page) => {
    for (const [typed, path] of [
      [` "${delivery.id}", `, pathOf(delivery)],
      ['order:1042', '/events/order:1042'],
      [endpoint.id, `/endpoints/${endpoint.id}`],
      [delivery.workflow_id, pathOf(delivery)],
      [tenant.id, `/tenants/${tenant.id}`],
    ]) {
      await field(page, 'Find by id or tag').fill(typed);
      await page.keyboard.press('Enter');
      await page.waitForURL(({ pathname }) => pathname === path);
      await page.getByRole('heading', { name: 'Details' }).waitFor();
    }
  });
});

test('a failed load says so and can be tried again, and an unknown id is not found', async () => {
  await stage.visit('/deliveries/dlv_unknown', async (page) => {
    await sees(page, 'There is no delivery');
    await page.route('**/v1/events?*', (route) => route.abort());
    await follow(page, 'Events');
    await sees(page.getByRole('alert'), 'The server cannot be reached');
    await press(page, 'Try again');
    await page.unrouteAll();
    await sees(page, /^(Published|No events yet)$/);
  });
});
