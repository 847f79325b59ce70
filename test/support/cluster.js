const { randomBytes } = require('node:crypto');
const { createDatabase } = require('./postgres');
const { startService } = require('./service');
const { startTemporalServer } = require('./temporal-server');

/**
 * Starts `hookline api` and `hookline worker` processes all at once, on one PostgreSQL database and one Temporal
 * server. The database is a new one unless `env.DATABASE_URL` names another. With `searchAttributes: []` the Temporal
 * server has none registered. Each of `apis` and `workers` is what `startService` gives; the cluster's own `url`,
 * `api`, `apiAs` and `temporal` are those of the first API process.
 */
async function startCluster({ apis = 1, workers = 1, env = {}, nodeArgs, searchAttributes } = {}) {
  const databaseUrl = env.DATABASE_URL ?? (await createDatabase());
  const temporalServer = await startTemporalServer({ searchAttributes });
  const shared = {
    DATABASE_URL: databaseUrl,
    TEMPORAL_ADDRESS: temporalServer.address,
    HOOKLINE_ADMIN_KEY: randomBytes(24).toString('hex'),
    ...env,
  };
  const running = { api: [], worker: [] };

  /** Starts one more `api` or `worker`, which stops with the cluster. */
  async function add(command, ownEnv = {}) {
    const service = await startService({ command, nodeArgs, env: { ...shared, ...ownEnv } });
    running[command].push(service);
    return service;
  }

  async function stop() {
    await Promise.all([...running.api, ...running.worker].map((service) => service.stop()));
    await temporalServer.stop();
  }

  const commands = [...Array(apis).fill('api'), ...Array(workers).fill('worker')];
  const starts = await Promise.allSettled(commands.map((command) => add(command)));
  const failed = starts.find(({ status }) => status === 'rejected');
  if (failed) {
    await stop();
    throw failed.reason;
  }

  const { url, api, apiAs, temporal } = running.api[0] ?? {};
  return {
    url,
    api,
    apiAs,
    temporal,
    adminKey: shared.HOOKLINE_ADMIN_KEY,
    apis: running.api,
    workers: running.worker,
    databaseUrl,
    temporalServer,
    temporalAddress: temporalServer.address,
    add,
    stop,
  };
}

module.exports = { startCluster };
