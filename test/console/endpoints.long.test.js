const { Webhook } = require('standardwebhooks');
const { accessibilityFaults, field, follow, press, sees } = require('../support/browser');
const { until } = require('../support/until');
const { setUpStage, stage, tearDownStage } = require('./stage');

beforeAll(setUpStage);
afterAll(tearDownStage);

const pathOf = ({ id }) => `/endpoints/${id}`;
const stored = ({ id }) => stage.api.get(`/v1/webhook-endpoints/${id}`);

test('a new endpoint takes a test that verifies with the revealed secret, also once rotated', async () => {
  const tenant = await stage.addTenant();
  const receiver = stage.receivers.add({ status: 200, body: 'Thank you' });
  await stage.api.put('/v1/event-types/order.shipped', { description: 'It left.', example: { parcel: 7 } });

  await stage.visit(`/endpoints/new?tenant_id=${tenant.id}`, async (page) => {
    const dialog = page.getByRole('dialog');
    const secret = page.getByText(/^whsec_/);
    async function sendVerifiedTest() {
      await press(page, 'Send a test');
      await press(dialog, 'Send test');
      await sees(dialog, 'HTTP 200 after');
      await sees(dialog, 'Thank you');
      await page.keyboard.press('Escape');
      const { body, headers } = receiver.requests.at(-1);
      return new Webhook(await secret.textContent()).verify(body, headers);
    }

    await field(page, 'URL').fill(` ${receiver.url} `);
    await field(page, 'Receives').selectOption('Chosen event types');
    await page.getByRole('checkbox', { name: 'order.shipped' }).check();
    await press(page, 'Add endpoint');
    await press(page, 'Reveal');
    expect(await sendVerifiedTest()).toMatchObject({ type: 'order.shipped', data: { parcel: 7 } });

    const oldSecret = await secret.textContent();
    await press(page, 'Rotate');
    await field(dialog, 'The old one goes on signing').selectOption('0s');
    await press(dialog, 'Rotate');
    await until(async () => (await secret.textContent()) !== oldSecret);
    expect(await sendVerifiedTest()).toMatchObject({ type: 'order.shipped' });
  });
});

test('a refusal is shown under the field at fault, in its opened section, and nothing typed is lost', async () => {
  const tenant = await stage.addTenant();
  const { url } = stage.receivers.add();
  await stage.visit(`/endpoints/new?tenant_id=${tenant.id}`, async (page) => {
    await field(page, 'URL').fill(url);
    await page.getByText('Only events whose data matches').click();
    await field(page, 'Filter, as JSON').fill('{"amount": {"$near": 1}}');
    await page.getByText('Only events whose data matches').click();
    await press(page, 'Add endpoint');

    await sees(page.getByRole('alert'), '$near');
    expect(await page.locator(':focus[aria-invalid=true]').getAttribute('name')).toBe('filter');
    expect(await field(page, 'URL').inputValue()).toBe(url);
  });
});

test('limits, order and a filter can be set and cleared, and credentials that are not shown stay', async () => {
  const tenant = await stage.addTenant();
  const tokens = stage.receivers.add({ status: 200, body: '{"access_token":"a-token","token_type":"Bearer"}' });
  const endpoint = await tenant.addEndpoint({
    headers: { 'X-Api-Key': 'a hidden value' },
    oauth2: { token_url: tokens.url, client_id: 'shop', client_secret: 'hidden' },
    filter: { amount: { $gte: 100 } },
  });

  await stage.visit(`${pathOf(endpoint)}/edit`, async (page) => {
    await field(page, 'Filter, as JSON').fill('');
    await page.getByText('Limits and order').click();
    await field(page, 'Most calls open at once').fill('4');
    await field(page, 'Most calls in a period').fill('30');
    await field(page, 'Period').selectOption('1 minute');
    await page.getByLabel('Deliver in order').check();
    await field(page, 'Headers, one a line').fill(
      `${await field(page, 'Headers, one a line').inputValue()}\nX-Region: eu`,
    );
    await field(page, 'Scope').fill('hooks');
    await press(page, 'Save');
    await sees(page, '30 calls per minute');
  });

  const rate_limit = { count: 30, per: '1m' };
  expect(await stored(endpoint)).toMatchObject({ max_in_flight: 4, rate_limit, ordered: true, filter: null });
  await tenant.publish({}, { status: 'delivered' });
  expect(endpoint.receiver.requests[0].headers).toMatchObject({ 'x-api-key': 'a hidden value', 'x-region': 'eu' });
  expect(tokens.requests[0].headers.authorization).toBe(`Basic ${btoa('shop:hidden')}`);
});

test('health says how near a rule is, and a pause holds deliveries until the resume', async () => {
  const tenant = await stage.addTenant();
  const endpoint = await tenant.addEndpoint({ policy: 'hourly', answers: [500, 500, 200] });
  await tenant.publish({}, { attempt_count: 1 });
  await tenant.publish({}, { attempt_count: 1 });

  await stage.visit(pathOf(endpoint), async (page) => {
    await sees(page, '2 of 50 failures in a row');
    await press(page, 'Pause');
    await sees(page, 'Nothing is sent to it');
    await tenant.publish({}, { waiting_for: 'endpoint' });
    await sees(page, 'Held until resumed');
    await press(page, 'Resume only');
    await sees(page, '0 of 50 failures in a row');
    await endpoint.receiver.received(3);
  });
});

test('one dialog takes an endpoint from disabled to resumed and caught up, and counts first', async () => {
  const tenant = await stage.addTenant();
  const endpoint = await tenant.addEndpoint({ policy: 'one-attempt', answers: [410, 200] });
  await tenant.publish({ id: 'first' }, { error_class: 'gone' });
  await until(async () => (await stored(endpoint)).status === 'disabled');
  const missed = await tenant.publish({ id: 'second' }, { error_class: 'endpoint_disabled' });

  await stage.visit(`/deliveries/${missed.id}`, async (page) => {
    await follow(page, 'Resume the endpoint first');
    await sees(page, 'The receiver answered 410 Gone');
    await press(page, 'Resume and catch up');
    const dialog = page.getByRole('dialog');
    await sees(dialog, '2 events to replay');
    expect(await accessibilityFaults(page)).toEqual([]);
    expect(endpoint.receiver.requests).toHaveLength(1);

    await press(dialog, 'Resume and replay 2 events');
    await sees(dialog, '2 of 2 events replayed');
  });

  const replays = (await endpoint.receiver.received(3)).slice(1);
  expect(replays.map(({ headers }) => headers['webhook-id']).toSorted()).toEqual(['first', 'second']);
  expect((await stored(endpoint)).status).toBe('active');
});

test('a running recovery shows its progress, and can be cancelled', async () => {
  const tenant = await stage.addTenant();
  const rate_limit = { count: 1, per: '1h' };
  const endpoint = await tenant.addEndpoint({ policy: 'one-attempt', rate_limit, answers: [500] });
  const apiPath = `/v1/webhook-endpoints/${endpoint.id}`;
  await stage.api.post(`${apiPath}/pause`);
  for (let count = 0; count < 5; count++) await tenant.publish({}, { status: 'failed' });
  await stage.api.post(`${apiPath}/resume`);
  // The rate limit lets out one replay, and the recovery then waits.
  const { id } = await stage.api.post(`${apiPath}/recoveries`, { since: endpoint.created_at });

  await stage.visit(pathOf(endpoint), async (page) => {
    await sees(page, 'Running');
    await press(page, 'Cancel recovery');
    await sees(page, /^Cancelled$/);
  });
  expect((await stage.api.get(`/v1/recoveries/${id}`)).status).toBe('cancelled');
});

test('deleting an endpoint asks first', async () => {
  const endpoint = await (await stage.addTenant()).addEndpoint();
  const status = async () => (await stage.api.request('GET', `/v1/webhook-endpoints/${endpoint.id}`)).status;
  await stage.visit(`${pathOf(endpoint)}/edit`, async (page) => {
    await press(page, 'Delete');
    await sees(page, 'This cannot be undone');
    expect(await status()).toBe(200);
    await press(page, 'Delete endpoint');
    await sees(page, 'Endpoint deleted');
    expect(await status()).toBe(404);
  });
});
