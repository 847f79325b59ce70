const { quickRetries } = require('./timeline');

const keyPath = ({ key }) => `/v1/api-keys/${key.id}`;

/** Each way to stop a delivery between attempts: the `error_class` that it gives, and how to bring it about. */
const GATE_CLOSERS = {
  'is paused': ['endpoint_disabled', ({ api, path }) => api.post(`${path}/pause`)],
  'is disabled': ['endpoint_disabled', ({ api, path }) => api.post(`${path}/disable`)],
  'is deleted': ['endpoint_disabled', ({ api, path }) => api.delete(path)],
  'now resolves to a reserved address': ['ssrf_rejected', ({ resolveTo }) => resolveTo('::1')],
  'has its owner key revoked': ['api_key_inactive', (scenario) => scenario.api.delete(keyPath(scenario))],
  'has its owner key expire': [
    'api_key_inactive',
    (scenario) => scenario.api.patch(keyPath(scenario), { expires_at: new Date() }),
  ],
  "has its owner key lose the event's scope": [
    'api_key_scope_insufficient',
    (scenario) => scenario.api.patch(keyPath(scenario), { scopes: ['order.*'] }),
  ],
  'is no longer enabled for personal data': [
    'pii_capability_blocked',
    ({ api, path }) => api.patch(path, { pii_enabled: false }),
  ],
};

/**
 * Sends personal data to an endpoint that has an owner key and a host name. The receiver calls `close` before it
 * fails the first attempt, so the change always comes before the retry. Gives the scenario and the ended delivery.
 */
async function deliverWhileClosing(scenario, close, policy) {
  // The first attempt must not time out while a busy machine makes the change.
  const rules = { retry: quickRetries(3), timeout: '60s', ...policy };
  const made = await scenario({ policy: rules, ownerKey: { scopes: ['invoice.*'] } });
  made.resolveTo = await made.nameHost();
  await made.api.patch(made.path, { pii_enabled: true });
  made.receiver.answerWith(async () => {
    await close(made);
    return 500;
  }, 204);
  return { ...made, delivery: await made.deliver({ contains_pii: true }) };
}

module.exports = { deliverWhileClosing, GATE_CLOSERS };
