const { newContacts, startMailServer } = require('../support/mail-server');
const { useScenarios } = require('../support/scenario');
const { createStubResolver } = require('../support/stub-resolver');

/**
 * Starts a service on each store, and gives a row for `test.each` for each way to run a built-in policy on them.
 * A row's `scenario` takes the changes to that policy as `policy`, and makes a tenant that has `contacts`.
 */
function useVariants(base, stores = ['sqlite', 'postgres']) {
  let mail;
  let names;
  beforeAll(async () => {
    mail = await startMailServer();
    names = createStubResolver();
  });
  afterAll(async () => {
    await mail.stop();
    names.close();
  });

  return stores.flatMap((store) => {
    const shared = useScenarios(() => ({ store, nodeArgs: names.nodeArgs, env: { ...mail.env, ...names.env } }));
    return ['workflow', 'direct'].map((first_attempt) => ({
      name: `${store}, ${first_attempt}`,
      firstAttempt: first_attempt,
      async scenario({ policy, tenant, ...options } = {}) {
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

        return { ...made, contacts, mail, names, nameHost, service: shared.service };
      },
    }));
  });
}

module.exports = { useVariants };
