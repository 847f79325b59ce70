const { randomUUID } = require('node:crypto');
const { startReceivers } = require('../support/receiver');
const { startService } = require('../support/service');
const { until } = require('../support/until');
const { launchCli, runCli } = require('./run-cli');

const direct = (delays) => ({ retry: { delays, jitter: 0 }, first_attempt: 'direct' });
const POLICIES = { once: direct([]), quick: direct(['100ms', '100ms']), slow: direct(['1h', '2h']) };

/** One service for a test file. Gives a function that makes a tenant, with the CLI set up to reach that service. */
function shareService() {
  let service, receivers;
  beforeAll(async () => {
    [service, receivers] = await Promise.all([startService(), startReceivers()]);
    for (const [name, policy] of Object.entries(POLICIES)) await service.api.put(`/v1/policies/${name}`, policy);
  });
  afterAll(async () => {
    receivers?.close();
    await service?.stop();
  });

  return async function newTenant() {
    const { api } = service;
    const { id: tenant } = await api.post('/v1/tenants', { id: randomUUID() });
    const env = { HOOKLINE_URL: service.url, HOOKLINE_API_KEY: service.adminKey };
    const run = (args, options) => runCli(args, { ...options, env: { ...env, ...options?.env } });
    return {
      service,
      receivers,
      api,
      tenant,
      env,
      run,
      launch: (args) => launchCli(args, { env }),
      /** What a command that succeeds prints with `--json`. */
      async json(args) {
        const result = await run([...args, '--json']);
        expect(result).toMatchObject({ code: 0 });
        return JSON.parse(result.stdout);
      },
      async addEndpoint(policy, ...answers) {
        const receiver = receivers.add(...answers);
        return {
          ...(await api.post('/v1/webhook-endpoints', { tenant_id: tenant, url: receiver.url, policy })),
          receiver,
        };
      },
      /** Resolves with the event's first delivery, once that has had an attempt. */
      async publishAndTry(event = {}) {
        const { deliveries } = await api.post('/v1/events', { tenant_id: tenant, type: 'a.b', data: {}, ...event });
        return until(async () => {
          const delivery = await api.get(`/v1/deliveries/${deliveries[0].id}`);
          return delivery.attempts.length > 0 && delivery;
        });
      },
    };
  };
}

module.exports = { shareService };
