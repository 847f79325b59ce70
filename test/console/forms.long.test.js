// Forms send only what was edited, keep values exactly, and act once.
const { field, press, sees } = require('../support/browser');
const { setUpStage, stage, tearDownStage } = require('./stage');

beforeAll(setUpStage);
afterAll(tearDownStage);

const apiPathOf = ({ id }) => `/v1/webhook-endpoints/${id}`;
const rowsAt = async (path) => (await stage.api.get(path)).data;

/** Presses Save, and gives the body of the request that it makes. */
async function save(page) {
  const [request] = await Promise.all([page.waitForRequest((it) => it.method() !== 'GET'), press(page, 'Save')]);
  await sees(page, /saved$/i);
  return request.postData();
}

/** Lets the next POST reach the server, and loses its response. */
async function loseNextResponse(page) {
  let isLost = false;
  await page.route('**/v1/**', async (route) => {
    if (isLost || route.request().method() !== 'POST') return route.fallback();
    isLost = true;
    await route.fetch();
    await route.abort();
  });
}

test('event types with spaces stay whole, and their events arrive', async () => {
  const tenant = await stage.addTenant();
  const receiver = stage.receivers.add();
  await stage.api.put('/v1/event-types/Order%20Completed', { description: 'Paid and sent.' });
  await stage.visit(`/endpoints/new?tenant_id=${tenant.id}`, async (page) => {
    await field(page, 'URL').fill(receiver.url);
    await field(page, 'Receives').selectOption('Chosen event types');
    await page.getByRole('checkbox', { name: 'Order Completed' }).check();
    await field(page, 'Other types and patterns').fill('Order Refunded, invoice.*\na;b');
    await press(page, 'Add endpoint');
    await sees(page, 'Endpoint added');
  });
  expect(await rowsAt(`/v1/webhook-endpoints?tenant_id=${tenant.id}`)).toMatchObject([
    { event_types: ['Order Completed', 'Order Refunded', 'invoice.*', 'a;b'] },
  ]);
  await tenant.publish({ type: 'Order Completed' }, { status: 'delivered' });
});

test('a scoped key saves a description of two lines, and nothing else is sent', async () => {
  const tenant = await stage.addTenant();
  const scopes = ['Order Completed', 'zebra.*'];
  const { key } = await stage.api.post('/v1/api-keys', { role: 'tenant', tenant_id: tenant.id, scopes });
  const endpoint = await tenant.addEndpoint({ description: 'One\nTwo', event_types: scopes.toReversed() });
  async function journey(page) {
    expect(await save(page)).toBe('{}');
    await page.goBack();
    await field(page, 'Description').fill(`${await field(page, 'Description').inputValue()}!`);
    expect(await save(page)).toBe('{"description":"One\\nTwo!"}');
  }
  await stage.visit(`/endpoints/${endpoint.id}/edit`, journey, { key });
});

test('long numbers are shown and saved as written, and a repeated header keeps both values', async () => {
  const tenant = await stage.addTenant();
  const endpoint = await tenant.addEndpoint();
  await stage.api.patch(apiPathOf(endpoint), '{"metadata":{"account":1234567890123456789,"fee":10.50}}');
  await stage.visit(`/endpoints/${endpoint.id}/edit`, async (page) => {
    const metadata = field(page, 'Metadata, as JSON');
    await metadata.fill((await metadata.inputValue()).replace('fee', 'price'));
    await page.getByText('Sent with every request').click();
    await field(page, 'Headers, one a line').fill('X-Tag: a\nx-tag: b');
    await save(page);
    await sees(page, '{"account":1234567890123456789,"price":10.50}');
  });
  await tenant.publish({}, { status: 'delivered' });
  expect(endpoint.receiver.requests[0].headers['x-tag']).toBe('a, b');
});

test('a blank quota is the default, and a publisher key made from a tenant’s page is kept to it', async () => {
  const { id } = await stage.addTenant({ id: 'auth0|5f7c/8e%c7', endpoint_quota: 5 });
  await stage.visit(`/tenants/${encodeURIComponent(id)}`, async (page) => {
    await press(page, 'Edit');
    await field(page, 'Most active endpoints').fill('');
    expect(await save(page)).toBe('{"endpoint_quota":100}');

    await page.getByRole('link', { name: 'Keys', exact: true }).click();
    await press(page, 'Make a key');
    await sees(page, /cancels and replays.*erases/);
    await field(page, 'Role').selectOption('Publisher');
    await field(page, 'Scopes').fill('Order Completed');
    await press(page, 'Make key');
    await sees(page, 'Copy this key now');
  });
  expect(await rowsAt(`/v1/api-keys?tenant_id=${encodeURIComponent(id)}`)).toMatchObject([
    { role: 'publisher', tenant_id: id, scopes: ['Order Completed'] },
  ]);
});

test('a refusal is worded with the form’s own labels', async () => {
  const tenant = await stage.addTenant();
  await stage.visit(`/endpoints/new?tenant_id=${tenant.id}`, async (page) => {
    await field(page, 'URL').fill(stage.receivers.add().url);
    await page.getByText('Your own notes').click();
    await field(page, 'Metadata, as JSON').fill('[1]');
    await press(page, 'Add endpoint');
    await sees(page.getByRole('alert'), /^Metadata must be a JSON object\.$/);
  });
});

test.each([
  ['after a lost response', true],
  ['by a double click', false],
])('what is submitted twice, %s, is done once', async (_how, isLost) => {
  const tenant = await stage.addTenant();
  const scope = `tenant_id=${tenant.id}`;
  const receiver = stage.receivers.add();

  await stage.visit(`/endpoints/new?${scope}`, async (page) => {
    const open = (path) => page.evaluate((next) => history.pushState(null, '', next), path);
    async function submitTwice(name, doneText) {
      const button = page.getByRole('button', { name, exact: true });
      if (isLost) {
        await loseNextResponse(page);
        await button.click();
        await sees(page, 'The server cannot be reached');
      }
      await button.click(isLost ? {} : { clickCount: 2, delay: 60 });
      await sees(page, doneText);
    }

    await field(page, 'URL').fill(receiver.url);
    await submitTwice('Add endpoint', 'Endpoint added');
    await open(`/events?${scope}`);
    await press(page, 'Publish an event');
    await field(page, 'Data').waitFor();
    await submitTwice('Publish', 'Event published');
    await sees(page, 'Delivered');
    await page.locator('.row-link').click();
    await submitTwice('Replay', 'Replayed as a new delivery');
    await open(`/keys?${scope}`);
    await press(page, 'Make a key');
    await submitTwice('Make key', 'Copy this key now');
    const key = await page.getByRole('group', { name: 'API key' }).textContent();
    expect(await stage.service.apiAs(key).get('/v1/me')).toMatchObject({ tenant_id: tenant.id });
  });

  const counts = {};
  for (const kind of ['webhook-endpoints', 'events', 'deliveries', 'api-keys']) {
    counts[kind] = (await rowsAt(`/v1/${kind}?${scope}`)).length;
  }
  expect(counts).toEqual({ 'webhook-endpoints': 1, events: 1, deliveries: 2, 'api-keys': 1 });
});

test('a rotated key is shown even if its dialog was cancelled meanwhile', async () => {
  const { id: tenant_id } = await stage.addTenant();
  const { id } = await stage.api.post('/v1/api-keys', { role: 'tenant', tenant_id });
  await stage.visit(`/keys?tenant_id=${tenant_id}`, async (page) => {
    const slowed = new Promise((resolve) => page.route('**/rotate', resolve));
    await press(page, 'Rotate');
    await press(page, 'Rotate key');
    await press(page, 'Cancel');
    await (await slowed).continue();
    const key = await page.getByRole('group', { name: 'API key' }).textContent();
    expect(await stage.service.apiAs(key).get('/v1/me')).toMatchObject({ key_id: id });
  });
});
