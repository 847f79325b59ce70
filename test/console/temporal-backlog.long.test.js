// The API runs with a worker's heartbeat and nothing that starts workflows, as when Temporal has no capacity left.
const { checkSending } = require('../../dist/cli/doctor/sending-check');
const { heartbeat } = require('../../dist/core/operations/upkeep/heartbeat');
const { startLoop } = require('../../dist/workers/loop');
const { useApiInProcess } = require('../accounts/api-in-process');
const { sees, startBrowser } = require('../support/browser');
const { until } = require('../support/until');

const startApi = useApiInProcess();
const WAYS_OUT = /first_attempt: direct.*HOOKLINE_MAX_WORKFLOW_STARTS.*cluster/;

test('the console, the metrics and doctor say that Temporal holds deliveries back, and a tenant is not told', async () => {
  const { url, api, apiAs, store, location, skip } = await startApi('postgres');
  skip(-60_000);
  await api.post('/v1/webhook-endpoints', { url: 'http://127.0.0.1:9/' });
  await api.post('/v1/events/batch', { events: Array(3).fill({ type: 'a', data: {} }) });
  skip(60_000);
  const admin = await api.post('/v1/api-keys', { role: 'admin' });
  const tenant = await api.post('/v1/api-keys', { role: 'tenant' });

  const browser = await startBrowser();
  const beats = startLoop({ name: 'heartbeat', log: console, everyMs: 200, round: () => heartbeat(store, null) });
  try {
    await until(async () => /^hookline_temporal_backlog 3$/m.test((await api.request('GET', '/metrics')).text));
    // A heartbeat that is late on a busy machine is reported instead, for a moment.
    const finding = await until(() => checkSending(location).then((it) => it.detail.startsWith('Temporal') && it));
    expect(finding).toEqual({
      status: 'warning',
      detail: expect.stringContaining('holds back 3 deliveries'),
      fix: expect.stringMatching(WAYS_OUT),
    });
    await browser.visit(url, { key: admin.key }, async (page) => {
      await sees(page, 'Deliveries are waiting for Temporal');
      await sees(page, WAYS_OUT);
    });
    expect((await apiAs(tenant.key).get('/v1/stats')).temporal_backlog).toBeNull();
  } finally {
    await Promise.all([beats.stop(), browser.close()]);
  }
});
