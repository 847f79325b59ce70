// What the pages say while a receiver is down, asks for a pause, or has been disabled, and when the trouble is ours.
const { follow, press, sees } = require('../support/browser');
const { startProxy } = require('../support/proxy');
const { until } = require('../support/until');
const { setUpStage, stage, tearDownStage } = require('./stage');

let proxy;

beforeAll(async () => {
  proxy = await startProxy();
  await setUpStage({ env: { HOOKLINE_PROXY_URL: proxy.url } });
});
afterAll(() => Promise.all([tearDownStage(), proxy.close()]));

const apiPathOf = ({ id }) => `/v1/webhook-endpoints/${id}`;

test('an open circuit shows on the overview, the endpoint and the delivery, until a test closes it', async () => {
  const circuit_breaker = { after: 2, min_wait: '1h', max_wait: '1h' };
  await stage.api.put('/v1/policies/breaker', { extends: 'hourly', circuit_breaker });
  const tenant = await stage.addTenant();
  const { receiver } = await tenant.addEndpoint({ description: 'Shop', policy: 'breaker', answers: [503] });
  await tenant.publish({}, { attempt_count: 1 });
  await tenant.publish({}, { waiting_for: 'circuit' });

  await stage.visit(`/?tenant_id=${tenant.id}`, async (page) => {
    await sees(page, '1 endpoint · 1 down');
    await follow(page, 'Shop');
    await sees(page, /HTTP 503.*The next probe is in (59m|1h)/);
    await follow(page, 'invoice.paid');
    await sees(page.locator('.headline'), 'Held for the next probe');
    expect(await page.locator('main').innerText()).not.toMatch(/attempts left|Attempt 2/);

    receiver.answerWith(200);
    await follow(page, 'Shop');
    await press(page, 'Send a test');
    await press(page, 'Send test');
    await sees(page, /^Active$/);
  });
  await receiver.received(5);
});

test('a 429 shows as a pause of the whole endpoint', async () => {
  const tenant = await stage.addTenant();
  const endpoint = await tenant.addEndpoint({ answers: [{ status: 429, headers: { 'retry-after': '1800' } }] });
  await tenant.publish({}, { error_class: 'rate_limited' });
  await tenant.publish({}, { waiting_for: 'retry_after' });
  await stage.visit(`/endpoints/${endpoint.id}`, async (page) => {
    await sees(page, /The next call is in (29|30)m/);
    await sees(page.getByRole('table'), 'Held until the pause ends');
  });
  expect(endpoint.receiver.requests).toHaveLength(1);
});

test('a disabled endpoint keeps what happened and its cause, whatever policy it is then given', async () => {
  await stage.api.put('/v1/policies/touchy', { retry: { delays: ['10ms'] }, disable: { consecutive_failures: 2 } });
  const tenant = await stage.addTenant();
  const endpoint = await tenant.addEndpoint({ policy: 'touchy', answers: [502] });
  await tenant.publish();
  await until(async () => (await stage.api.get(apiPathOf(endpoint))).status === 'disabled');
  await stage.api.patch(apiPathOf(endpoint), { policy: 'hourly' });
  await stage.visit(`/endpoints/${endpoint.id}`, async (page) => {
    await sees(page.locator('.notice'), /^2 attempts in a row have failed\. .*HTTP 502/);
    await sees(page, 'By a disabling rule');
  });
});

test('our own trouble is a banner for the operator, and is not blamed on the receiver', async () => {
  const tenant = await stage.addTenant();
  const { receiver } = await tenant.addEndpoint();
  await proxy.close();
  const delivery = await tenant.publish({}, { error_class: 'sender_unavailable' });

  await stage.visit(`/deliveries/${delivery.id}`, async (page) => {
    await sees(page.getByRole('alert'), /proxy/);
    await sees(page, '0 attempts so far');
  });
  const link = (await tenant.portalLink()).replace('#', `/deliveries/${delivery.id}#`);
  await stage.browser.visit(link, {}, async (page) => {
    await sees(page, 'The sender could not call');
    expect(await page.locator('body').innerText()).not.toMatch(/hookline|127\.0\.0\.1:\d+\b(?!\/r)/i);
    await page.locator('.page-head p a').click();
    await press(page, 'Send a test');
    await press(page, 'Send test');
    await sees(page, 'the trouble is with the sender');
  });
  expect(receiver.requests).toEqual([]);
});
