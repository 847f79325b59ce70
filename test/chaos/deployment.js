const { startCluster } = require('../support/cluster');
const { startMailServer } = require('../support/mail-server');
const { startPostgres } = require('../support/postgres');
const { startService } = require('../support/service');
const { temporalFaults } = require('../support/temporal-server');
const { fillPostgres, fillSqlite } = require('./full-store');
const { startRelays } = require('./relays');

async function deployEmbedded(env) {
  const service = await startService({ env });
  return {
    apis: [service],
    workers: [service],
    temporalServer: temporalFaults(service.dataDir),
    fillStore: () => fillSqlite(service),
    stop: service.stop,
  };
}

/** Temporal has no search attributes at first, nor after a wipe: Hookline has to register them. */
async function deployCluster(env) {
  const postgres = await startPostgres();
  const DATABASE_URL = await postgres.createDatabase();
  const cluster = await startCluster({ apis: 2, workers: 2, searchAttributes: [], env: { ...env, DATABASE_URL } });
  return {
    ...cluster,
    postgres,
    fillStore: () => fillPostgres(DATABASE_URL),
    stop: () => cluster.stop().finally(postgres.stop),
  };
}

/** Hookline with all that it depends on: one `hookline start` on SQLite, or two of each role on PostgreSQL. */
async function deploy(store) {
  const mailServer = await startMailServer();
  const parts = await (store === 'sqlite' ? deployEmbedded : deployCluster)(mailServer.env);
  const relays = await startRelays(parts.apis);
  return {
    ...parts,
    relays,
    mailServer,
    api: parts.apis[0].api,
    temporal: parts.apis[0].temporal,
    stop: () => relays.stop().finally(parts.stop).finally(mailServer.stop),
  };
}

module.exports = { deploy };
