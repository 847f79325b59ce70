const { PHONE, accessibilityFaults, field, sees } = require('../support/browser');
const { until } = require('../support/until');
const { setUpStage, stage, tearDownStage } = require('./stage');

beforeAll(setUpStage);
afterAll(tearDownStage);

const MARKUP = '<b>x</b>';
/** Long, and with nowhere to break a line. */
const LONG = 'w'.repeat(90);

/** Each page's path, and a text that shows it to have loaded. All hold users' text that looks like markup. */
let pages;
let delivery;

beforeAll(async () => {
  const text = (where) => `${MARKUP}${where}${LONG}`;
  const tenant = await stage.addTenant({ name: text('tenant') });
  const answer = (_request, response) => void response.writeHead(503, MARKUP, { 'x-note': MARKUP }).end(text('answer'));
  const endpoint = await tenant.addEndpoint({
    description: text('endpoint'),
    metadata: { note: MARKUP },
    policy: 'one-attempt',
    answers: [answer],
  });
  const type = text('type');
  await stage.api.put(`/v1/event-types/${encodeURIComponent(type)}`, { description: text('about'), example: MARKUP });
  await stage.api.post('/v1/api-keys', { role: 'tenant', tenant_id: tenant.id, name: text('key') });
  delivery = await tenant.publish({ type, dataText: JSON.stringify(text('data')) }, { status: 'dead' });
  await until(async () => (await stage.api.get('/v1/stats?range=1h')).totals.failed > 0);
  pages = {
    '/': 'Outcomes per',
    '/endpoints': text('endpoint'),
    '/endpoints/new': 'Limits and order',
    [`/endpoints/${endpoint.id}`]: 'Outcomes per',
    [`/endpoints/${endpoint.id}/edit`]: 'Stop sending to this endpoint',
    '/deliveries': type,
    [`/deliveries/${delivery.id}`]: text('answer'),
    '/events': type,
    [`/events/${delivery.event_id}`]: text('data'),
    '/event-types': text('about'),
    '/alerts': text('endpoint'),
    '/policies': 'Wait before it',
    '/tenants': text('tenant'),
    [`/tenants/${tenant.id}`]: text('endpoint'),
    '/keys': text('key'),
    '/audit': text('endpoint'),
    '/branding': 'Accent colour',
    '/recoveries': 'Recoveries',
    [`/endpoints/${endpoint.id}/policy`]: 'Wait before it',
    [`/search?q=${LONG}unknown`]: 'No such event',
  };
});

/** Shows every page in turn, as a link within the application would, and gathers what `inspect` finds. */
async function onEveryPage(options, inspect) {
  const findings = [];
  const journey = async (page) => {
    for (const [path, text] of Object.entries(pages)) {
      await page.evaluate((next) => history.pushState(null, '', next), path);
      await sees(page.locator('main'), text);
      await until(async () => (await page.getByRole('status', { name: 'Loading' }).count()) === 0);
      findings.push(...(await inspect(page)));
    }
  };
  await stage.visit('/', journey, options);
  return findings;
}

test('in light on a wide screen, every page passes the accessibility check and shows markup as text', async () => {
  const inspect = async (page) => [...(await accessibilityFaults(page)), ...(await page.locator('b').allInnerTexts())];
  expect(await onEveryPage({ colorScheme: 'light' }, inspect)).toEqual([]);
});

test('in dark on a phone, every page has enough contrast and fits the width', async () => {
  async function inspect(page) {
    const tooWide = await page.evaluate(() =>
      [document.documentElement, ...document.querySelectorAll('.table-frame, .card')]
        .filter(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth)
        .map(({ tagName, className }) => `${location.pathname}: ${tagName}.${className} scrolls sideways`),
    );
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(16, 18, 23)');
    return [...tooWide, ...(await accessibilityFaults(page, ['color-contrast']))];
  }
  expect(await onEveryPage({ viewport: PHONE, colorScheme: 'dark' }, inspect)).toEqual([]);
});

test('every page can be loaded by its address, under the content security policy', async () => {
  for (const path of Object.keys(pages)) {
    const { status, headers } = await fetch(stage.service.url + path);
    expect([path, status, headers.get('content-security-policy')]).toEqual([
      path,
      200,
      expect.stringContaining("script-src 'self';style-src 'self';"),
    ]);
  }
});

test('the keyboard alone finds a delivery, opens a dialog, and gets its place back', async () => {
  await stage.visit('/deliveries', async (page) => {
    const focused = () => page.evaluate(() => document.activeElement.textContent);
    const tabTo = (text) => until(async () => (await focused()) === text || page.keyboard.press('Tab'), { everyMs: 0 });

    await field(page, 'Find by id or tag').waitFor();
    await page.keyboard.press('/');
    await page.keyboard.type(`${delivery.id}\n`);
    await sees(page, 'Did it arrive?');
    await tabTo(delivery.event_id);
    await page.keyboard.press('Enter');
    await tabTo('Erase data');
    await page.keyboard.press('Enter');
    await page.locator('dialog :focus').waitFor();
    await page.keyboard.press('Escape');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    expect(await focused()).toBe('Erase data');
  });
});

test('the API’s reference page needs no key and nothing from another site', async () => {
  await stage.visit('/docs', (page) => page.locator('[data-path^="/v1/"]').first().waitFor(), { key: null });
});
