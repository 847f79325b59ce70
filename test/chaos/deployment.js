const { startCluster } = require('../support/cluster');
const { startMailServer } = require('../support/mail-server');
const { startPostgres } = require('../support/postgres');
const { startProxy } = require('../support/proxy');
const { startService } = require('../support/service');
const { createStubResolver } = require('../support/stub-resolver');
const { temporalFaults } = require('../support/temporal-server');
const { fillPostgres, fillSqlite } = require('./full-store');
const { startRelays } = require('./relays');

async function deployEmbedded({ env, nodeArgs }) {
  const service = await startService({ env, nodeArgs });
  return {
    apis: [service],
    workers: [service],
    temporalServer: temporalFaults(service.dataDir),
    fillStore: () => fillSqlite(service),
    stop: service.stop,
  };
}

/** Temporal has no search attributes at first, nor after a wipe: Hookline has to register them. */
async function deployCluster({ env, nodeArgs }) {
  const proxy = await startProxy();
  const postgres = await startPostgres();
  const DATABASE_URL = await postgres.createDatabase();
  const cluster = await startCluster({
    apis: 2,
    workers: 2,
    searchAttributes: [],
    nodeArgs,
    env: { ...env, DATABASE_URL, HOOKLINE_PROXY_URL: proxy.url },
  });
  return {
    ...cluster,
    postgres,
    proxy,
    fillStore: () => fillPostgres(DATABASE_URL),
    stop: () => cluster.stop().finally(postgres.stop).finally(proxy.close),
  };
}

/** Hookline with all that it depends on: one `hookline start` on SQLite, or two of each role on PostgreSQL and behind a proxy. */
async function deploy(store) {
  const mailServer = await startMailServer();
  const names = createStubResolver();
  const options = { env: { ...mailServer.env, ...names.env }, nodeArgs: names.nodeArgs };
  const parts = await (store === 'sqlite' ? deployEmbedded : deployCluster)(options);
  const relays = await startRelays(parts.apis);
  return {
    ...parts,
    relays,
    mailServer,
    names,
    api: parts.apis[0].api,
    temporal: parts.apis[0].temporal,
    stop: () => relays.stop().finally(parts.stop).finally(mailServer.stop).finally(names.close),
  };
}

module.exports = { deploy };
