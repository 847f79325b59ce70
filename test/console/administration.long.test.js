const { accessibilityFaults, field, follow, press, sees } = require('../support/browser');
const { setUpStage, stage, tearDownStage } = require('./stage');

beforeAll(setUpStage);
afterAll(tearDownStage);

test('signing in refuses an unfit key, and an empty install leads to a first delivery', async () => {
  const receiver = stage.receivers.add();
  const journey = async (page) => {
    await field(page, 'API key').fill('not-a-key');
    await press(page, 'Sign in');
    await sees(page.getByRole('alert'), 'That key is not known');
    expect(await accessibilityFaults(page)).toEqual([]);
    await field(page, 'API key').fill((await stage.api.post('/v1/api-keys', { role: 'publisher' })).key);
    await press(page, 'Sign in');
    await sees(page.getByRole('alert'), 'A publisher key can only publish');
    await field(page, 'API key').fill(` Bearer ${stage.service.adminKey} `);
    await press(page, 'Sign in');

    await sees(page, 'Send your first webhook');
    await follow(page, 'Add endpoint');
    await field(page, 'URL').fill(receiver.url);
    await press(page, 'Add endpoint');
    await sees(page, 'Endpoint added');
    await page.goBack();
    await press(page, 'Publish an event');
    await press(page, 'Publish');
    await sees(page, 'Delivered');

    await page.getByRole('button', { name: 'Sign out' }).click();
    await sees(page, 'Sign in to Hookline');
  };
  await stage.visit('/?tenant_id=default', journey, { key: null });
  expect(receiver.requests).toHaveLength(1);
});

test('a new tenant gets a key, which is shown once and works until it is revoked', async () => {
  await stage.visit('/tenants', async (page) => {
    const dialog = page.getByRole('dialog');
    await press(page, 'Add tenant');
    await field(dialog, 'Id').fill('acme');
    await field(dialog, 'Technical contacts').fill('ops@acme.example; dev@acme.example,');
    await press(dialog, 'Add tenant');
    await sees(page, 'ops@acme.example, dev@acme.example');

    await follow(page, 'Keys');
    await press(page, 'Make a key');
    await press(dialog, 'Make key');
    const key = await dialog.getByRole('group', { name: 'API key' }).textContent();
    const holder = stage.service.apiAs(key);
    expect(await holder.get('/v1/me')).toMatchObject({ role: 'tenant', tenant_id: 'acme' });
    await press(dialog, 'Done');
    expect(await page.content()).not.toContain(key);

    await press(page, 'Revoke');
    await press(dialog, 'Revoke key');
    await sees(page, 'Key revoked');
    expect((await holder.request('GET', '/v1/me')).status).toBe(401);
  });
});

test('renaming a key leaves its expiry to the second, and rotating it ends the old text', async () => {
  const { id: tenant_id } = await stage.addTenant();
  const expires_at = '2099-01-01T00:00:42.000Z';
  const { id, key } = await stage.api.post('/v1/api-keys', { role: 'tenant', tenant_id, expires_at });
  await stage.visit(`/keys?tenant_id=${tenant_id}`, async (page) => {
    const dialog = page.getByRole('dialog');
    await press(page, 'Edit');
    await field(dialog, 'Name').fill('Billing');
    await press(dialog, 'Save');
    await sees(page.getByRole('table'), 'Billing');

    await press(page, 'Rotate');
    await press(dialog, 'Rotate key');
    const holder = stage.service.apiAs(await dialog.getByRole('group', { name: 'API key' }).textContent());
    expect(await holder.get('/v1/me')).toMatchObject({ key_id: id, expires_at });
  });
  expect((await stage.service.apiAs(key).request('GET', '/v1/me')).status).toBe(401);
});

test('someone whose key is revoked is asked to sign in again', async () => {
  const tenant = await stage.addTenant();
  const { id, key } = await stage.api.post('/v1/api-keys', { role: 'tenant', tenant_id: tenant.id });
  const journey = async (page) => {
    await sees(page, 'No deliveries yet');
    await stage.api.delete(`/v1/api-keys/${id}`);
    await sees(page, 'Your key or session has expired, or was rotated or revoked');
  };
  await stage.visit('/deliveries', journey, { key });
});

test('a policy’s schedule is drawn, for a built-in one and for one that is added', async () => {
  await stage.visit('/policies?name=omi', async (page) => {
    await sees(page, 'Up to 77 attempts over 2d 23h');
    await sees(page.getByRole('table', { name: 'Schedule' }), '8 to 77');

    await press(page, 'Add policy');
    await field(page, 'Name').fill('brisk');
    await field(page, 'Definition').fill('{"retry": {"delays": ["30s", "1h30m"]}, "timeout": "1m 30s"}');
    await press(page, 'Save');
    await sees(page, 'Up to 3 attempts over 1h 30m');
    await sees(page, '90 seconds in all');
  });
});

test('an alert says that no mail went out, and can be acknowledged', async () => {
  const tenant = await stage.addTenant({ contacts: { technical: ['ops@shop.example'] } });
  await tenant.addEndpoint({ answers: [410] });
  await tenant.publish();
  await stage.visit(`/alerts?tenant_id=${tenant.id}`, async (page) => {
    await sees(page, 'HOOKLINE_SMTP_URL');
    await press(page, 'Acknowledge');
    await sees(page, 'No open alerts');
    await press(page, 'Acknowledged');
    await sees(page, 'Endpoint disabled');
  });
});

test('an event’s data can be erased', async () => {
  const tenant = await stage.addTenant();
  await tenant.addEndpoint();
  const { event_id } = await tenant.publish({ dataText: '{"street":"1 High Street"}' }, { status: 'delivered' });
  await stage.visit(`/events/${event_id}`, async (page) => {
    await sees(page, '1 High Street');
    await press(page, 'Erase data');
    await press(page, 'Erase');
    await sees(page, 'This event’s data was erased');
    await follow(page, 'invoice.paid');
    await sees(page, 'The body was erased');
  });
});
