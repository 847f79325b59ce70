// Finding by tag, who did what, what a viewer is offered, and what a customer reads.
const { accessibilityFaults, field, follow, press, sees } = require('../support/browser');
const { until } = require('../support/until');
const { setUpStage, stage, tearDownStage } = require('./stage');

beforeAll(setUpStage);
afterAll(tearDownStage);

const LOGO = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><circle cx="4" cy="4" r="4"/></svg>';

const open = (url, journey) => stage.browser.visit(url, {}, journey);
const pageOf = (link, path) => link.replace('#', `${path}#`);

/** Shows a page within the open application, and gives its text and its links and buttons once it has loaded. */
async function read(page, address, awaitedText) {
  await page.evaluate((next) => history.pushState(null, '', next), address);
  await sees(page.locator('main'), awaitedText);
  await until(async () => (await page.getByRole('status', { name: 'Loading' }).count()) === 0);
  const offers = await page.locator('main').locator('a, button').allInnerTexts();
  return { text: await page.locator('body').textContent(), offers };
}

test('a customer keeps an endpoint to a tag, and finds the event by it', async () => {
  const tenant = await stage.addTenant();
  const endpoint = await tenant.addEndpoint();
  await open(pageOf(await tenant.portalLink(), `/endpoints/${endpoint.id}/edit`), async (page) => {
    await page.getByText('Only events that have one of these tags').click();
    await field(page, 'Tags').fill('invoice in_123');
    await press(page, 'Save');
    await sees(page, 'With a tag of');
    await stage.api.post('/v1/events', { tenant_id: tenant.id, type: 'invoice.paid', tags: ['other'], data: {} });
    await tenant.publish({ id: 'wanted', tags: ['invoice in_123'] }, { status: 'delivered' });

    await field(page, 'Find by id or tag').fill('invoice in_123');
    await page.keyboard.press('Enter');
    await page.waitForURL(/\/portal\/events\/wanted/);
    await sees(page, 'Delivered');
    await follow(page, 'invoice in_123');
    await until(async () => (await page.getByRole('table', { name: 'Events' }).locator('tbody tr').count()) === 1);
  });
  expect(endpoint.receiver.requests.map(({ headers }) => headers['webhook-id'])).toEqual(['wanted']);
});

test('the history names the portal’s user and the change, and her link can be revoked', async () => {
  const tenant = await stage.addTenant();
  const endpoint = await tenant.addEndpoint({ description: 'Old name' });
  let link;
  await stage.visit(`/tenants/${tenant.id}`, async (page) => {
    await press(page, 'Make a portal link');
    await field(page, 'Who it is for').fill('jo@shop.example');
    await press(page, 'Make link');
    link = await page.getByRole('group', { name: 'Portal link' }).textContent();
  });

  await open(pageOf(link, `/endpoints/${endpoint.id}/edit`), async (portal) => {
    await field(portal, 'Description').fill('New name');
    await press(portal, 'Save');
    for (const text of ['Description: Old name → New name', 'By jo@shop.example, in the portal', 'By the sender']) {
      await sees(portal, text);
    }
    await stage.visit(`/audit?tenant_id=${tenant.id}`, async (page) => {
      await sees(page, 'By jo@shop.example');
      await sees(page, 'By the admin key');
      await press(page, 'Revoke link');
      await sees(page, 'Portal link revoked');
    });
    await portal.reload();
    await sees(portal, 'This link has expired or was withdrawn');
  });
});

test('a viewer reads every page, and is offered no change and no secret', async () => {
  const tenant = await stage.addTenant();
  const endpoint = await tenant.addEndpoint({ policy: 'one-attempt', answers: [500] });
  const delivery = await tenant.publish({}, { status: 'dead' });
  await tenant.portalLink();
  await stage.api.put('/v1/event-types/invoice.paid', { description: 'The money came.' });
  const { key } = await stage.api.post('/v1/api-keys', { role: 'viewer', name: 'Support' });
  const pages = {
    '/': 'Out of retries',
    '/endpoints': 'Failing',
    [`/endpoints/${endpoint.id}`]: 'Endpoint created',
    [`/endpoints/${endpoint.id}/edit`]: 'There is no page for you',
    [`/deliveries/${delivery.id}`]: 'Did it arrive?',
    '/events': 'invoice.paid',
    [`/events/${delivery.event_id}`]: 'Occurred',
    '/event-types': 'The money came.',
    '/policies?name=hourly': 'Wait before it',
    '/tenants': tenant.id,
    [`/tenants/${tenant.id}`]: 'Quota',
    '/keys': 'Support',
    '/audit': 'Portal link created',
    '/branding': 'Not shown',
  };
  const change =
    /^(Acknowledge$|Add|Cancel|Delete$|Edit|Erase|Make|Pause$|Publish|Recover$|Replay|Resume|Retry|Reveal|Revoke|Rotate|Save|Send)/;
  async function journey(page) {
    for (const [path, text] of Object.entries(pages)) {
      const { offers } = await read(page, path, text);
      expect([path, offers.filter((offer) => change.test(offer))]).toEqual([path, []]);
    }
  }
  await stage.visit('/', journey, { key });
});

test('an endpoint whose owner key was revoked says so, and delivers again under another', async () => {
  const tenant = await stage.addTenant();
  const newKey = (name) => stage.api.post('/v1/api-keys', { role: 'tenant', tenant_id: tenant.id, name });
  const [old] = [await newKey('Old'), await newKey('New')];
  const endpoint = await tenant.addEndpoint({ owner_key_id: old.id });
  await stage.api.delete(`/v1/api-keys/${old.id}`);

  await stage.visit(`/?tenant_id=${tenant.id}`, async (page) => {
    await sees(page, 'The API key that owns it was revoked');
    await page.locator('.entries .row-link').first().click();
    await press(page, 'Choose another owner');
    expect(await field(page, 'Owner key').locator('option:checked').textContent()).toBe('New (*)');
    await press(page, 'Save');
    await sees(page, /^Active$/);
  });
  await tenant.publish({}, { status: 'delivered' });
  expect(endpoint.receiver.requests).toHaveLength(1);
});

test('customers see the brand and their own rules, and nothing internal; the catalogue needs no key', async () => {
  await stage.api.put('/v1/policies/vip-plan', { extends: 'officehero', wire: 'standard', retry: { delays: ['7m'] } });
  await stage.api.put('/v1/event-types/order.paid', '{"example":{"id":1234567890123456789}}');
  const tenant = await stage.addTenant({ default_policy: 'vip-plan' });
  const endpoint = await tenant.addEndpoint();
  await stage.api.post(`/v1/webhook-endpoints/${endpoint.id}/disable`);
  await stage.visit('/catalog', (page) => sees(page, 'There is no public catalogue'), { key: null });

  await stage.visit('/branding', async (page) => {
    await field(page, 'Name').fill('Acme Pay');
    await field(page, 'Or a logo file').setInputFiles({
      name: 'a.svg',
      mimeType: 'image/svg+xml',
      buffer: Buffer.from(LOGO),
    });
    await field(page, 'Accent colour').fill('#ffd400');
    await page.getByLabel('Show a public catalogue').check();
    await press(page, 'Save');
    await sees(page, 'Open the public catalogue');
  });

  const link = await tenant.portalLink();
  await open(link, async (page) => {
    await sees(page.getByRole('banner'), 'Acme Pay');
    const pages = {
      '/alerts': 'No mail sent',
      [`/endpoints/${endpoint.id}`]: 'Up to 2 attempts over 7m',
      [`/endpoints/${endpoint.id}/policy`]: '50 failures in a row',
      '/audit': 'Endpoint disabled',
      '/policies': 'There is no page for you',
      '/endpoints': 'Add endpoint',
    };
    for (const [path, awaited] of Object.entries(pages)) {
      const { text } = await read(page, pageOf(link, path), awaited);
      expect(text).not.toMatch(/hookline|temporal|officehero|omicloud|vip-plan|hourly/i);
    }
    expect(await page.title()).toBe('Endpoints · Acme Pay');
    expect(await accessibilityFaults(page, ['color-contrast'])).toEqual([]);
  });
  const customer = stage.service.apiAs(link.split('#')[1]);
  expect((await customer.get('/v1/policies')).data).toMatchObject([
    { name: 'vip-plan', extends: null, definition: null },
  ]);

  await open(`${stage.service.url}/catalog?name=order.paid`, async (page) => {
    await sees(page, '1234567890123456789');
    await page.getByText('How to verify a request').click();
    await sees(page, 'webhook-signature');
    expect(await page.locator('.brand img').evaluate((image) => image.complete && image.naturalWidth > 0)).toBe(true);
    expect(await accessibilityFaults(page)).toEqual([]);
  });
});
