const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const pino = require('pino');
const { startEmbeddedTemporal } = require('../../dist/runtime/embedded-temporal/embedded-temporal');
const { freePort } = require('./free-port');
const { until } = require('./until');

const SEARCH_ATTRIBUTES = ['TenantId', 'EndpointId', 'EventId', 'EventType'];

/**
 * Faults for the running Temporal server of a data folder, be it a service's embedded one or `startTemporalServer`'s.
 * Whoever supervises it brings it back, and `crash`, `wipe` and `restore` resolve once it answers again.
 */
function temporalFaults(dataDir) {
  const files = ['temporal.db', 'temporal.db-wal'].map((name) => path.join(dataDir, name));
  const readPid = () => Number(fs.readFileSync(path.join(dataDir, 'temporal.pid'), 'utf8'));

  /** Stops it in its tracks, with its connections open. */
  async function freeze() {
    const pid = await until(readPid);
    process.kill(pid, 'SIGSTOP');
    return { pid, thaw: () => void process.kill(pid, 'SIGCONT') };
  }

  async function crash(changeFiles = () => {}) {
    const { pid } = await freeze();
    changeFiles();
    process.kill(pid, 'SIGKILL');
    await until(() => ![0, pid].includes(readPid()));
  }

  function removeFiles() {
    for (const file of [...files, `${files[0]}-shm`]) fs.rmSync(file, { force: true });
  }

  /** Takes the copy that `restore` goes back to. */
  async function copy() {
    const { thaw } = await freeze();
    for (const file of files) fs.copyFileSync(file, `${file}.copy`);
    thaw();
  }

  function putCopyBack() {
    removeFiles();
    for (const file of files) fs.copyFileSync(`${file}.copy`, file);
  }

  return { freeze, copy, crash: () => crash(), wipe: () => crash(removeFiles), restore: () => crash(putCopyBack) };
}

/**
 * A Temporal server that no Hookline process owns, with the namespace `default`, and with `temporalFaults`' methods.
 * `kill()` leaves it down until `start()`; `stop()` also deletes its data.
 */
async function startTemporalServer({ searchAttributes = SEARCH_ATTRIBUTES } = {}) {
  const options = {
    program: process.env.TEMPORAL_CLI_PATH,
    dataDir: fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-temporal-')),
    port: await freePort(),
    uiPort: await freePort(),
    namespace: 'default',
    searchAttributes,
    log: pino({ level: 'silent' }),
  };
  let server;
  const start = async () => void (server = await startEmbeddedTemporal(options));
  const kill = () => server.stop();

  async function stop() {
    await kill();
    fs.rmSync(options.dataDir, { recursive: true, force: true });
  }

  await start();
  const { port, dataDir } = options;
  return { address: server.address, port, dataDir, ...temporalFaults(dataDir), start, kill, stop };
}

module.exports = { startTemporalServer, temporalFaults };
