// Starting a service costs seconds of CPU, so the test files that one Jest worker runs in turn share one.
const fs = require('node:fs');
const { apiClient } = require('./api');
const { freePort } = require('./free-port');
const { mailSettings, startMailServer } = require('./mail-server');
const { TEST_STORE, startService } = require('./service');
const { createStubResolver } = require('./stub-resolver');

const BUILT_IN_TENANTS = ['default', 'operator'];
let running;

async function startForWorker() {
  const names = createStubResolver();
  const mailPort = await freePort();
  const env = { ...names.env, ...mailSettings(mailPort) };
  const service = await startService({ store: TEST_STORE, nodeArgs: names.nodeArgs, env });
  service.unref();
  process.once('exit', () => {
    void service.kill();
    names.close();
    fs.rmSync(service.dataDir, { recursive: true, force: true, maxRetries: 5 });
  });
  return { service, names, mailPort };
}

/** Starts the service on first use, and again if it has died. Call it through `requireOnce`, which outlives a file. */
async function serviceOfWorker() {
  const isAlive = await running?.service.api.get('/healthz').catch(() => false);
  if (!isAlive) running = await startForWorker();
  return running;
}

/** Deletes what would go on sending, and so cost CPU and skew the metrics, while later files run. */
async function deleteTenantsAndEndpoints(api) {
  async function deleteAll(path, keptIds = []) {
    for (let cursor = ''; cursor !== null;) {
      const page = await api.get(`${path}?limit=250${cursor && `&cursor=${encodeURIComponent(cursor)}`}`);
      const doomed = page.data.filter(({ id }) => !keptIds.includes(id));
      for (const { id } of doomed) await api.request('DELETE', `${path}/${encodeURIComponent(id)}`);
      cursor = page.next_cursor;
    }
  }
  await deleteAll('/v1/tenants', BUILT_IN_TENANTS);
  await deleteAll('/v1/webhook-endpoints');
}

function refuseToStop() {
  throw new Error('Other test files share this service. To stop one, use `useScenarios({ isolated: true })`.');
}

/** Lends the worker's service to one file, with its stub resolver and a mail server, until `release()`. */
async function borrowSharedService() {
  const { service, names, mailPort } = await globalThis.requireOnce(__filename).serviceOfWorker();
  const mail = await startMailServer({ port: mailPort });
  // Clients made here parse JSON in the file's own realm, so that `toStrictEqual` and `instanceof` work on it.
  const apiAs = (key) => apiClient(service.url, key);
  const api = apiAs(service.adminKey);
  return {
    service: { ...service, api, apiAs, start: refuseToStop, kill: refuseToStop, stop: refuseToStop },
    names,
    mail,
    release: () => deleteTenantsAndEndpoints(api).finally(mail.stop),
  };
}

module.exports = { borrowSharedService, serviceOfWorker };
