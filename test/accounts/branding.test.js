const { HOUR } = require('../../dist/core/domain/duration');
const { createAlertMail } = require('../../dist/core/operations/endpoints/alert-mail');
const { nextAlertToMail } = require('../../dist/core/store/queries/endpoints/alerts');
const { useApiInProcess } = require('./api-in-process');

const startApi = useApiInProcess();
const BRAND = { name: 'Acme', portal_url: 'https://app.acme.example/webhooks' };

test('what GET gives for the branding, PUT takes, and a bad value names its field', async () => {
  const { api } = await startApi();
  const blank = await api.get('/v1/branding');
  expect(await api.put('/v1/branding', { ...BRAND, accent_color: '0af' })).toMatchObject({ accent_color: '#00aaff' });
  for (const [field, value] of [
    ['name', 'Acme\r\nBcc: x@example.com'],
    ['logo', 'javascript:alert(1)'],
    ['portal_url', 'javascript:alert(1)'],
    ['accent_color', 'red; background: url(x)'],
  ]) {
    expect((await api.request('PUT', '/v1/branding', { ...BRAND, [field]: value })).body.field).toBe(field);
  }
  expect(await api.put('/v1/branding', blank)).toEqual(blank);
});

test('the catalogue is public only when the branding says so, and follows every change', async () => {
  const { api, apiAs } = await startApi();
  const read = () => apiAs(undefined).request('GET', '/catalog.json');
  expect((await read()).status).toBe(404);
  await api.put('/v1/branding', { ...BRAND, public_catalog: true });
  expect((await read()).body).toMatchObject({ branding: BRAND, wire: 'standard', event_types: [] });
  await api.put('/v1/event-types/invoice.paid', { description: 'Paid.', example: { amount: 1 } });
  expect((await read()).body.event_types).toEqual([
    { name: 'invoice.paid', description: 'Paid.', schema: null, example: { amount: 1 } },
  ]);
  await api.put('/v1/branding', BRAND);
  expect((await read()).status).toBe(404);
});

describe('the mail about a disabling', () => {
  async function endpointWithContact() {
    const { api, apiAs, store, skip } = await startApi();
    await api.patch('/v1/tenants/default', { contacts: { technical: ['ops@customer.example'] } });
    const { id } = await api.post('/v1/webhook-endpoints', { url: 'http://127.0.0.1:9/T0KEN' });
    const mails = [];
    const mailer = { send: async (mail) => (mails.push(mail), { kind: 'sent', detail: 'Sent.' }) };
    const mailNext = createAlertMail({ store, mailer, publicUrl: 'https://hooks.acme.example' });
    async function mailWhatIsDue() {
      while ((await nextAlertToMail(store.db, id))?.mail_due_at <= store.clock.now()) await mailNext(id);
      return mails;
    }
    const customer = apiAs((await api.post('/v1/api-keys', { role: 'tenant' })).key);
    return { api, customer, skip, path: `/v1/webhook-endpoints/${id}`, mailWhatIsDue };
  }

  test("bears the operator's name, and links to the operator's own page", async () => {
    const { api, path, mailWhatIsDue } = await endpointWithContact();
    await api.put('/v1/branding', BRAND);
    await api.post(`${path}/disable`);
    const [{ subject, text }] = await mailWhatIsDue();
    expect(subject).toBe('Your Acme webhook endpoint at 127.0.0.1:9 was disabled');
    expect(text).toMatch(/Ask Acme to resume it\.[^]*https:\/\/app\.acme\.example\/webhooks/);
    expect(text).not.toMatch(/hookline|hooks\.acme|T0KEN|Fix the receiver/i);
  });

  test.each([
    ['resumed', 'POST', '/resume'],
    ['deleted', 'DELETE', ''],
  ])('says so when the endpoint has been %s since', async (fate, method, action) => {
    const { customer, path, mailWhatIsDue } = await endpointWithContact();
    await customer.post(`${path}/disable`);
    await customer.request(method, path + action);
    const [{ text }] = await mailWhatIsDue();
    expect(text).toContain(`It has since been ${fate}`);
    expect(text).not.toMatch(/Resume it|are held/);
  });

  test('goes out three times for fifty disablings, and once more, later, for the one that still holds', async () => {
    const { customer, path, skip, mailWhatIsDue } = await endpointWithContact();
    for (let n = 0; n < 50; n++) {
      await customer.post(`${path}/resume`);
      await customer.post(`${path}/disable`);
      await mailWhatIsDue();
    }
    expect(await mailWhatIsDue()).toHaveLength(3);
    skip(HOUR);
    expect(await mailWhatIsDue()).toHaveLength(4);
  });
});
