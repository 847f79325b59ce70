const { field, follow, press, sees } = require('../support/browser');
const { setUpStage, stage, tearDownStage } = require('./stage');

beforeAll(setUpStage);
afterAll(tearDownStage);

const open = (url, journey) => stage.browser.visit(url, {}, journey);
const pageOf = (link, path) => link.replace('#', `${path}#`);

/** A page of another site, which shows `url` in a frame. */
function siteFraming(url) {
  const body = `<!doctype html><link rel="icon" href="data:,"><iframe src="${url}" width="1100" height="650"></iframe>`;
  const site = stage.receivers.add({ status: 200, headers: { 'content-type': 'text/html' }, body });
  return site.url.replace('127.0.0.1', 'localhost');
}

test('a link made in the console opens one tenant, even where an admin is signed in', async () => {
  const [tenant, neighbour] = [await stage.addTenant(), await stage.addTenant()];
  await tenant.addEndpoint({ description: 'Our shop' });
  const theirs = await neighbour.addEndpoint({ description: 'Their shop' });

  await stage.visit(`/tenants/${tenant.id}`, async (page) => {
    await press(page, 'Make a portal link');
    await press(page, 'Make link');
    const link = await page.getByRole('group', { name: 'Portal link' }).textContent();
    await page.goto(link);
    await follow(page, 'Endpoints');
    await page.reload();
    await sees(page, 'Our shop');
    expect(await page.locator('body').innerText()).not.toMatch(/Their shop|Tenants|API keys|Temporal/);

    await page.goto(pageOf(link, `/endpoints/${theirs.id}`));
    await sees(page, 'Not found');
  });
});

test('embedded in another site, the portal shows the catalogue and adds an endpoint', async () => {
  const tenant = await stage.addTenant();
  const { url } = stage.receivers.add();
  await stage.api.put('/v1/event-types/order.paid', { description: 'The money came.', example: { total: 12 } });

  await open(siteFraming(await tenant.portalLink()), async (page) => {
    const portal = page.frameLocator('iframe');
    await follow(portal, 'Event types');
    await portal.getByRole('link', { name: 'order.paid' }).click();
    await sees(portal, '"total"');
    await follow(portal, 'Endpoints');
    await follow(portal, 'Add endpoint');
    await field(portal, 'URL').fill(url);
    await press(portal, 'Add endpoint');
    await press(portal, 'Reveal');
    await sees(portal, /^whsec_/);
  });
  expect((await stage.api.get(`/v1/webhook-endpoints?tenant_id=${tenant.id}`)).data).toMatchObject([{ url }]);
});

test('no site may frame the console', async () => {
  for (const path of ['/', '/keys', '/endpoints/new', '/docs']) {
    const { headers } = await fetch(stage.service.url + path);
    expect(headers.get('content-security-policy')).toMatch(/^default-src 'none';.*frame-ancestors 'none'/);
  }
});

test('a read-only link shows what happened, and offers no change and no secret', async () => {
  const tenant = await stage.addTenant();
  await tenant.addEndpoint({ description: 'Our shop', policy: 'hourly', answers: [503] });
  await tenant.publish({}, { waiting_for: 'retry' });

  await open(pageOf(await tenant.portalLink({ read_only: true }), '/endpoints'), async (page) => {
    const offers = () => page.locator('main').locator('a, button').allInnerTexts();
    const change = expect.stringMatching(/^(Add|Edit|Pause$|Recover|Send|Reveal|Rotate|Retry|Cancel|Replay)/);
    await sees(page, 'Read-only');
    for (const [link, text] of [
      ['Endpoints', 'Our shop'],
      ['Our shop', 'Signing'],
      ['invoice.paid', 'Response to attempt 1'],
    ]) {
      await follow(page, link);
      await sees(page, text);
      expect(await offers()).not.toContainEqual(change);
    }
  });
});

test('a link that expires says so, and a renewed one takes its place', async () => {
  const tenant = await stage.addTenant();
  await open(await tenant.portalLink({ expires_in: '2s' }), async (page) => {
    await sees(page, 'This link has expired');
    await page.evaluate((link) => location.assign(link), await tenant.portalLink());
    await sees(page, 'Receive your first webhook');
  });
});
