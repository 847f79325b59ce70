const { randomBytes } = require('node:crypto');
const { startReceivers } = require('./receiver');
const { TEST_STORE, startService } = require('./service');
const { borrowSharedService } = require('./shared-service');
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

/** Fails with the service's last output if it has died. Otherwise its tests would say only that they cannot reach it. */
async function assertAlive(service) {
  await service.api.get('/healthz').catch((cause) => {
    throw new Error(`The service has died:\n${service.output.slice(-40).join('\n')}`, { cause });
  });
}

/** A service for one file. It has the same shape as `borrowSharedService`'s result. */
async function startIsolatedService(options) {
  const service = await startService({
    store: TEST_STORE,
    ...(typeof options === 'function' ? await options() : options),
  });
  return { service, release: service.stop };
}

/**
 * Gives the tests of a file, or of a `describe` block, a function that makes a scenario. Once the tests run, the function
 * also has `service` and `receivers`.
 *
 * With no argument it borrows the service that the files of one Jest worker share, and also has `mail` (that service's
 * SMTP server) and `names` (its stub resolver). With `startService`'s options, or a function that gives them, it starts
 * a service of its own. Pass `{ isolated: true }` for that if the tests stop the service or change what all tenants share.
 */
function useScenarios(serviceOptions) {
  const scenario = (options) => createScenario(scenario, options);
  beforeAll(async () => {
    scenario.receivers = await startReceivers();
    Object.assign(scenario, await (serviceOptions ? startIsolatedService(serviceOptions) : borrowSharedService()));
  });
  afterAll(async () => {
    try {
      if (scenario.service) await assertAlive(scenario.service).finally(scenario.release);
    } finally {
      scenario.receivers.close();
    }
  });
  return scenario;
}

module.exports = { createScenario, useScenarios };
