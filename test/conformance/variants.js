const { newContacts } = require('../support/mail-server');
const { useScenarios } = require('../support/scenario');

/**
 * Gives a row for `test.each` for each `first_attempt` mode of a built-in policy. A row's `scenario` takes the changes to
 * that policy as `policy`, and makes a tenant that has `contacts`.
 */
function useVariants(base) {
  const shared = useScenarios();
  return ['workflow', 'direct'].map((first_attempt) => ({
    name: first_attempt,
    firstAttempt: first_attempt,
    async scenario({ policy, tenant, ...options } = {}) {
      const { service, mail, names } = shared;
      const contacts = newContacts();
      const made = await shared({
        ...options,
        policy: { extends: base, first_attempt, ...policy },
        tenant: { contacts, ...tenant },
      });

      /** Gives the endpoint a host name, and the function that sets what this name resolves to. */
      async function nameHost() {
        const host = `${made.tenantId}.test`;
        names.set(host, '127.0.0.1');
        await made.api.patch(made.path, { url: made.receiver.url.replace('127.0.0.1', host) });
        return (...addresses) => names.set(host, ...addresses);
      }

      return { ...made, contacts, mail, names, nameHost, service };
    },
  }));
}

module.exports = { useVariants };
