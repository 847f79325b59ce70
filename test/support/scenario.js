const { randomBytes } = require('node:crypto');
const { startReceivers } = require('./receiver');
const { startService } = require('./service');
const { until } = require('./until');

/**
 * Makes a tenant of its own on a running service, with one receiver and one endpoint. Every option may be left out.
 *
 * - `policy`: a policy's name, or a definition, which is stored under the tenant's id.
 * - `answers`: the receiver's, as `receivers.add` takes them.
 * - `tenant`, `endpoint`: further fields to create them with.
 * - `ownerKey`: fields of a tenant key, which then makes the endpoint and so owns it.
 */
async function createScenario({ service, receivers }, options = {}) {
  const { api } = service;
  const { policy, answers = [], ownerKey } = options;
  const tenantId = `t${randomBytes(6).toString('hex')}`;
  if (typeof policy === 'object') await api.put(`/v1/policies/${tenantId}`, policy);
  const policyName = typeof policy === 'object' ? tenantId : policy;
  await api.post('/v1/tenants', { id: tenantId, default_policy: policyName, ...options.tenant });
  const key = ownerKey && (await api.post('/v1/api-keys', { role: 'tenant', tenant_id: tenantId, ...ownerKey }));

  /** Another endpoint of the tenant, with a receiver of its own. */
  async function addEndpoint({ answers: its = [], endpoint: fields } = {}) {
    const receiver = receivers.add(...its);
    const maker = key ? service.apiAs(key.key) : api;
    const endpoint = await maker.post('/v1/webhook-endpoints', { tenant_id: tenantId, url: receiver.url, ...fields });
    const path = `/v1/webhook-endpoints/${endpoint.id}`;
    return { receiver, endpoint, path, endpointWhen: (condition) => readWhen(path, condition) };
  }

  /** `condition` is a function, or fields that must be equal. */
  function readWhen(path, condition) {
    async function probe() {
      const found = await api.get(path);
      const holds =
        typeof condition === 'function'
          ? condition(found)
          : Object.entries(condition).every(([field, value]) => found[field] === value);
      if (holds) return found;
      const wanted = JSON.stringify(condition) ?? condition;
      throw new Error(`${path} never came to ${wanted}: ${JSON.stringify(found).slice(0, 2000)}`);
    }
    // Many tests poll one service at once, and would otherwise be most of its load.
    return until(probe, { everyMs: 150 });
  }

  const first = await addEndpoint({ answers, endpoint: options.endpoint });
  const deliveryWhen = (id, condition) => readWhen(`/v1/deliveries/${id}`, condition);
  const ended = (id) => deliveryWhen(id, ({ status }) => status !== 'pending');

  /** Gives the API's answer, and `deliveryId`: the delivery to the first endpoint. */
  async function publish(fields) {
    const event = await api.post('/v1/events', { tenant_id: tenantId, type: 'invoice.paid', data: {}, ...fields });
    return { ...event, deliveryId: event.deliveries.find(({ endpoint_id }) => endpoint_id === first.endpoint.id)?.id };
  }

  return {
    ...first,
    api,
    tenantId,
    policyName,
    key,
    addEndpoint,
    publish,
    deliveryWhen,
    /** Gives the delivery, with its attempts, once it is no longer pending. */
    ended,
    /** Publishes, and gives the delivery once it has ended. */
    deliver: async (fields) => ended((await publish(fields)).deliveryId),
  };
}

/**
 * Shares one service and one server of receivers among the tests of a file or a `describe` block. Gives a function
 * that makes a scenario on them, and that also has `service` and `receivers` once the tests run.
 * `serviceOptions` are those of `startService`, or a function that gives them.
 */
function useScenarios(serviceOptions) {
  const scenario = (options) => createScenario(scenario, options);
  beforeAll(async () => {
    scenario.receivers = await startReceivers();
    const options = typeof serviceOptions === 'function' ? await serviceOptions() : serviceOptions;
    scenario.service = await startService(options);
  });
  afterAll(async () => {
    const { service, receivers } = scenario;
    // Tests of a service that has died say only that they could not reach it.
    await service?.api.get('/healthz').catch(async () => {
      console.error(`The service ended with code ${await service.kill()}:\n${service.output.slice(-40).join('\n')}`);
    });
    await service?.stop();
    receivers.close();
  });
  return scenario;
}

module.exports = { createScenario, useScenarios };
