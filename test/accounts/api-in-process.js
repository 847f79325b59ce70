const http = require('node:http');
const { once } = require('node:events');
const pino = require('pino');
const { createApi } = require('../../dist/api/app');
const { createDestination } = require('../../dist/core/destinations/create-destination');
const { createAddressGuard } = require('../../dist/core/destinations/network/address-guard');
const { createPoller } = require('../../dist/core/operations/polling/poller');
const { createPublish } = require('../../dist/core/operations/publishing/publish');
const { useStores } = require('../store/stores');
const { apiClient } = require('../support/api');

const ADMIN_KEY = 'the-admin-key-of-these-tests';

/**
 * Gives a function that serves the API in this process, on a new store and with no worker, so nothing is delivered.
 * It takes the dialect, and further options of `createApi`. `skip(ms)` moves the store's clock ahead.
 */
function useApiInProcess() {
  const stores = useStores();
  const servers = [];
  afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

  return async function startApi(dialect = 'sqlite', { site, ...options } = {}) {
    const location = await stores.newLocation(dialect);
    const store = await stores.store(location);
    let skippedMs = 0;
    store.clock = { now: () => Date.now() + skippedMs };
    const log = pino({ level: 'error' });
    const guard = createAddressGuard({ allowNetworks: ['127.0.0.0/8'], allowHttp: false, ownServices: [] });
    const destination = createDestination({ guard, proxyUrl: null, userAgent: 'Hookline' });
    const services = {
      store,
      publish: createPublish({ store, launcher: () => null }),
      guard,
      destination,
      poller: createPoller({ store, destination, log }),
      nudge: { delivery() {}, endpoint: async () => {} },
      site: { defaultPolicy: 'standard', publicUrl: null, temporalUiUrl: null, namespace: 'default', ...site },
    };
    const limits = { atOnce: 100, perSecond: 200, pollsAtOnce: 1024, limitPublishers: false };
    const given = {
      services,
      limits,
      oidc: null,
      adminKey: ADMIN_KEY,
      frameAncestors: [],
      whyNotReady: async () => null,
      log,
      ...options,
    };
    const server = http.createServer(createApi(given)).listen(0, '127.0.0.1');
    servers.push(server);
    await once(server, 'listening');
    const url = `http://127.0.0.1:${server.address().port}`;
    const apiAs = (key) => apiClient(url, key);
    const skip = (ms) => void (skippedMs += ms);
    return { url, store, stores, location, services, api: apiAs(ADMIN_KEY), apiAs, skip };
  };
}

module.exports = { useApiInProcess };
