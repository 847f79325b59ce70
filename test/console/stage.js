const { startBrowser } = require('../support/browser');
const { startReceivers } = require('../support/receiver');
const { startService } = require('../support/service');
const { until } = require('../support/until');

const POLICIES = {
  'one-attempt': { retry: { delays: [] }, while_inactive: 'fail' },
  'quick-then-hourly': { retry: { delays: ['1s', '1h'], jitter: 0 } },
  hourly: { retry: { delays: ['1h', '1h', '1h', '1h', '1h'], jitter: 0 }, disable: { consecutive_failures: 50 } },
};

/** What the journeys play on. Once it is set up, it also has `service`, `api`, `receivers` and `browser`. */
const stage = { addTenant, visit };
let tenantCount = 0;

/** `options` are those of `startService`. */
async function setUpStage(options = {}) {
  stage.receivers = await startReceivers();
  stage.browser = await startBrowser();
  stage.service = await startService(options);
  stage.api = stage.service.api;
  for (const [name, policy] of Object.entries(POLICIES)) await stage.api.put(`/v1/policies/${name}`, policy);
}

const tearDownStage = () => Promise.all([stage.browser?.close(), stage.receivers?.close(), stage.service?.stop()]);

/** Opens a path of the console, as the admin unless `options` name another key. */
function visit(path, journey, options = {}) {
  return stage.browser.visit(stage.service.url + path, { key: stage.service.adminKey, ...options }, journey);
}

async function addTenant(fields = {}) {
  const { api } = stage;
  const { id: tenant_id } = await api.post('/v1/tenants', { id: `tenant-${++tenantCount}`, ...fields });

  async function addEndpoint({ answers = [], ...settings } = {}) {
    const receiver = stage.receivers.add(...answers);
    return { ...(await api.post('/v1/webhook-endpoints', { tenant_id, url: receiver.url, ...settings })), receiver };
  }

  /** Gives the event's first delivery once that has the fields of `state`. */
  async function publish({ type = 'invoice.paid', dataText = '{}', ...event } = {}, state = {}) {
    const head = JSON.stringify({ tenant_id, type, ...event }).slice(0, -1);
    const { deliveries } = await api.post('/v1/events', `${head},"data":${dataText}}`);
    return until(async () => {
      const delivery = await api.get(`/v1/deliveries/${deliveries[0].id}`);
      expect(delivery).toMatchObject(state);
      return delivery;
    });
  }

  const portalLink = async (body = {}) => (await api.post(`/v1/tenants/${tenant_id}/portal-links`, body)).url;
  return { id: tenant_id, addEndpoint, publish, portalLink };
}

module.exports = { setUpStage, stage, tearDownStage };
