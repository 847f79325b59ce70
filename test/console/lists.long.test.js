// Filters, paging, searching and figures, as someone in Los Angeles sees them.
const { PHONE, field, follow, press, sees } = require('../support/browser');
const { until } = require('../support/until');
const { setUpStage, stage, tearDownStage } = require('./stage');

beforeAll(setUpStage);
afterAll(tearDownStage);

const timeZone = 'America/Los_Angeles';
const visit = (path, journey) => stage.visit(path, journey, { timeZone });
const rowsOf = (page) => page.locator('tbody tr');
const hasRows = (page, count) => until(async () => (await rowsOf(page).count()) === count);
/** The date, and the time to the minute. */
const localPartsOf = (at) => new Date(at).toLocaleString('sv', { timeZone }).slice(0, 16).split(' ');

test('a period covers its last minute or day whole, and survives being typed in', async () => {
  const tenant = await stage.addTenant();
  await tenant.addEndpoint();
  const [day, minute] = localPartsOf((await tenant.publish({}, { status: 'delivered' })).created_at);

  await visit(`/deliveries?tenant_id=${tenant.id}`, async (page) => {
    const bound = (name) => new URL(page.url()).searchParams.get(name);
    await press(page, 'Any time');
    await field(page, 'To').fill('2020-07-01');
    await sees(page, 'No delivery matches');
    expect(bound('until')).toBe('2020-07-02T06:59:59.999Z');

    await field(page, 'To').fill(day);
    await field(page, 'To time').fill(minute);
    await field(page, 'From').fill(day);
    await field(page, 'From time').fill(minute);
    await hasRows(page, 1);
    expect(Date.parse(bound('until')) - Date.parse(bound('since'))).toBe(59_999);

    const bookmarked = bound('since');
    await page.reload();
    await field(page, 'From').press('0');
    expect(bound('since')).toBe(bookmarked);
    await page.keyboard.type('2');
    expect(localPartsOf(bound('since'))[0].slice(5, 7)).toBe('02');
  });
});

test('Back finds a long list where it was left, and a list that is held says so', async () => {
  const tenant = await stage.addTenant();
  const events = Array.from({ length: 110 }, () => ({ tenant_id: tenant.id, type: 'invoice.paid', data: {} }));
  await stage.api.post('/v1/events/batch', { events });

  await visit(`/events?tenant_id=${tenant.id}`, async (page) => {
    await sees(page, /^Live$/);
    await rowsOf(page).first().hover();
    await sees(page, 'Not updating since');
    for (const count of [100, 110]) {
      await press(page, 'Show older');
      await hasRows(page, count);
    }
    const link = rowsOf(page).nth(90).getByRole('link').first();
    await link.hover();
    const place = await link.boundingBox();
    await link.click();
    await sees(page, 'No endpoint matched');
    await page.goBack();
    await hasRows(page, 110);
    expect(await link.boundingBox()).toEqual(place);

    await press(page, 'Show newest');
    await hasRows(page, 50);
  });
});

test('the chart of 30 days ends with the reader’s own day', async () => {
  const tenant = await stage.addTenant();
  const endpoint = await tenant.addEndpoint();
  const { ended_at } = await tenant.publish({}, { status: 'delivered' });
  await visit(`/endpoints/${endpoint.id}?range=30d`, async (page) => {
    await page.locator('.recharts-bar-rectangle path').hover();
    const day = new Date(ended_at).toLocaleString('en', { timeZone, month: 'short', day: 'numeric' });
    await sees(page.locator('.chart-tip'), new RegExp(`^${day}$`));
  });
});

test('a search that finds nothing says so', async () => {
  await visit('/', async (page) => {
    for (const text of ['evt_unknown', 'inv-404', 'two words/and?more']) {
      await field(page, 'Find by id or tag').fill(text);
      await page.keyboard.press('Enter');
      await sees(page, text);
      await sees(page, 'No such event');
    }
  });
});

test('a long policy shows its true count and end', async () => {
  await stage.api.put('/v1/policies/minutely', { retry: { delays: ['1m'], window: '72h' } });
  await visit('/policies?name=minutely', async (page) => {
    await sees(page, 'Up to 4,321 attempts over 3d');
    await sees(page.getByRole('table', { name: 'Schedule' }), '2 to 4,321');
  });
});

test('keys’ names, roles and tenants can be read, also on a phone', async () => {
  const name = 'Northwind International Trading Company.';
  const { id: tenant_id } = await stage.addTenant({ name });
  await stage.api.post('/v1/api-keys', { role: 'publisher', tenant_id, name: 'Billing service, production' });
  await visit('/', async (page) => {
    await follow(page, 'API keys');
    for (const viewport of [{ width: 1100, height: 700 }, PHONE]) {
      await page.setViewportSize(viewport);
      for (const text of ['Billing service, production', 'Publisher', name]) await sees(page.getByRole('table'), text);
      const cut = await page
        .locator('td')
        .evaluateAll((cells) => cells.filter((it) => it.scrollWidth > it.clientWidth));
      expect(cut).toEqual([]);
    }
  });
});
