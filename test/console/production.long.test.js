// The pages as a company runs them: on PostgreSQL, under a path behind an HTTPS proxy, with mail and its own Temporal UI.
const https = require('node:https');
const { field, follow, press, sees } = require('../support/browser');
const { createAuthority } = require('../support/certificates');
const { freePort } = require('../support/free-port');
const { newContacts, startMailServer } = require('../support/mail-server');
const { startReceivers } = require('../support/receiver');
const { startReverseProxy } = require('../support/reverse-proxy');
const { addTokenServer } = require('../support/token-server');
const { setUpStage, stage, tearDownStage } = require('./stage');

const TEMPORAL_UI = 'https://temporal.company.example/ui';

let authority;
let mail;
let proxy;
/** HTTPS servers with the company's own CA: the site that may frame the portal, and everyone else. */
let site;
let others;

beforeAll(async () => {
  authority = createAuthority();
  const identity = authority.server();
  const secure = { createServer: (handle) => https.createServer(identity, handle), origin: 'https://localhost' };
  [site, others, mail] = await Promise.all([startReceivers(secure), startReceivers(secure), startMailServer()]);
  const port = await freePort();
  proxy = await startReverseProxy({ identity, prefix: '/hooks', upstreamPort: port });
  await setUpStage({
    store: 'postgres',
    env: {
      ...mail.env,
      HOOKLINE_PORT: port,
      HOOKLINE_PUBLIC_URL: proxy.url,
      HOOKLINE_FRAME_ANCESTORS: `https://localhost:${site.port}`,
      HOOKLINE_TEMPORAL_UI_URL: TEMPORAL_UI,
    },
  });
});

afterAll(() => Promise.all([tearDownStage(), mail.stop(), proxy.close(), site.close(), others.close()]));

const visit = (path, journey) => stage.browser.visit(proxy.url + path, { key: stage.service.adminKey }, journey);

function pageFraming(server, url) {
  const body = `<!doctype html><link rel="icon" href="data:,"><iframe src="${url}" width="1100" height="650"></iframe>`;
  return server.add({ status: 200, headers: { 'content-type': 'text/html' }, body }).url;
}

test('the console works under the proxy’s path, and links to the company’s Temporal UI', async () => {
  const tenant = await stage.addTenant();
  await tenant.addEndpoint({ policy: 'hourly', answers: [503, 200] });
  const delivery = await tenant.publish({}, { waiting_for: 'retry' });

  await visit('', async (page) => {
    await sees(page, 'Outcomes per');
    await follow(page, 'Deliveries');
    await follow(page, 'invoice.paid');
    await page.reload();
    expect(page.url()).toBe(`${proxy.url}/deliveries/${delivery.id}`);
    expect(await page.getByRole('link', { name: 'History in Temporal' }).getAttribute('href')).toBe(
      `${TEMPORAL_UI}/namespaces/default/workflows/delivery-${delivery.id}`,
    );
    await press(page, 'Retry now');
    await sees(page, 'The receiver has acknowledged it');

    await page.goto(await page.getByRole('link', { name: 'API reference' }).evaluate((link) => link.href));
    await page.locator('[data-path^="/v1/"]').first().waitFor();
  });
  await stage.visit('/deliveries', (page) => sees(page, 'invoice.paid'));
  expect(proxy.strays).toEqual([]);
});

test('only the named site may frame the portal, where a customer adds an https receiver behind OAuth2', async () => {
  const tenant = await stage.addTenant();
  const link = await tenant.portalLink();
  const tokens = addTokenServer(stage.receivers);
  const receiver = others.add(tokens.guard);
  expect(link.startsWith(`${proxy.url}/portal#`)).toBe(true);

  await stage.browser.visit('about:blank', { watched: false }, async (page) => {
    const refusal = page.waitForEvent('console', (message) => message.text().includes('frame-ancestors'));
    await page.goto(pageFraming(others, link));
    await refusal;
  });

  await stage.browser.visit(pageFraming(site, link), {}, async (page) => {
    const portal = page.frameLocator('iframe');
    const dialog = portal.getByRole('dialog');
    async function sendTest(expected) {
      await press(portal, 'Send a test');
      await press(dialog, 'Send test');
      await sees(dialog, expected);
      await press(dialog, 'Cancel');
    }
    async function edit(section, values) {
      await follow(portal, 'Edit');
      if (section) await portal.getByText(section).click();
      for (const [label, value] of Object.entries(values)) await field(portal, label).fill(value);
      await press(portal, 'Save');
    }

    await follow(portal, 'Add endpoint');
    await field(portal, 'URL').fill(receiver.url.replace('localhost', '127.0.0.1'));
    await press(portal, 'Add endpoint');
    await sendTest('TLS failed');
    await edit('A private CA, or', { 'CA certificate': authority.ca });
    await sendTest('HTTP 401');
    const { token_url, client_id, client_secret } = tokens.oauth2;
    await edit('A bearer token', { 'Token URL': token_url, 'Client id': client_id, 'Client secret': 'not the secret' });
    await sendTest('Could not get an OAuth2 token');
    await edit(null, { 'Client secret': client_secret });
    await sendTest('HTTP 204');
  });
  expect(receiver.requests.map(({ headers }) => headers.authorization)).toEqual([
    undefined,
    `Bearer ${tokens.tokens[0]}`,
  ]);
  expect(proxy.strays).toEqual([]);
});

test('contacts that are entered in the console get the mail, and each alert says what was mailed', async () => {
  const [address] = newContacts().technical;
  const tenant = await stage.addTenant();
  await tenant.addEndpoint({ event_types: ['order.gone'], answers: [410] });
  await tenant.addEndpoint({ event_types: ['order.lost'], answers: [500], policy: 'one-attempt' });

  await visit(`/tenants/${tenant.id}`, async (page) => {
    await press(page, 'Edit');
    await field(page, 'Technical contacts').fill(address);
    await press(page, 'Save');
    await sees(page, 'Saved');
    await tenant.publish({ type: 'order.gone' });
    await tenant.publish({ type: 'order.lost' });
    await page.goto(`${proxy.url}/alerts?tenant_id=${tenant.id}`);
    await sees(page, `Sent to ${address}`);
    await sees(page, 'No mail is sent for this kind of alert');
  });
  expect(mail.mailsTo(address)).toMatchObject([{ headers: { subject: expect.stringContaining('disabled') } }]);
});
