const { sees } = require('../support/browser');
const { until } = require('../support/until');
const { setUpStage, stage, tearDownStage } = require('./stage');

beforeAll(setUpStage);
afterAll(tearDownStage);

const TYPE = '<b>x</b> _y_ [z](/z) # ~~w~~';

test('it finds a delivery by its attributes, tells its story, and shows its event type as text', async () => {
  const [tenant, other] = [await stage.addTenant(), await stage.addTenant()];
  await other.addEndpoint();
  const unrelated = await other.publish({}, { status: 'delivered' });
  const endpoint = await tenant.addEndpoint({ policy: 'quick-then-hourly', answers: [503] });
  const delivery = await tenant.publish({ type: TYPE }, { attempt_count: 2, waiting_for: 'retry' });

  let historyUrl;
  await stage.visit(`/deliveries/${delivery.id}`, async (page) => {
    historyUrl = await page.getByRole('link', { name: 'History in Temporal' }).getAttribute('href');
  });
  const query = `TenantId="${tenant.id}" AND EndpointId="${endpoint.id}" AND EventId="${delivery.event_id}"`;
  // Temporal indexes a workflow a moment after it starts.
  await until(async () => (await stage.service.temporal().workflow.count(query)).count === 1);

  await stage.browser.visit(historyUrl, { watched: false }, async (page) => {
    await sees(page, /Attempt 1: HTTP 503\. Wait/);
    await sees(page, /Attempt 2: HTTP 503\. Wait (1 hour|59 minutes)/);

    await page.getByText('User Metadata').click();
    await sees(page.frameLocator('iframe').first(), `Deliver ${TYPE}`);

    await page.goto(historyUrl.replace(/\/[^/]+$/, `?${new URLSearchParams({ query })}`));
    await sees(page, delivery.workflow_id);
    expect(await page.getByText(unrelated.workflow_id).count()).toBe(0);
  });
});
