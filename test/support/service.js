const { spawn } = require('node:child_process');
const { randomBytes } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { createInterface } = require('node:readline');
const { apiClient } = require('./api');
const { freePort } = require('./free-port');
const { createDatabase } = require('./postgres');
const { until } = require('./until');

const PROGRAM = path.join(__dirname, '../../dist/cli/main.js');
/** The store under tests that work on either. `npm run test:postgres` sets it, and adds PgBouncer. */
const TEST_STORE = process.env.TEST_STORE ?? 'sqlite';
const STOP_WITH_PARENT = path.join(__dirname, 'stop-with-parent.js');
/** Under Jest a service lives too briefly for V8's optimizing compiler and helper threads to repay their CPU. */
const V8_FLAGS = process.env.JEST_WORKER_ID ? ['--no-opt', '--max-lazy', '--single-threaded-gc'] : [];

function newDataFolder() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-'));
  if (process.env.TEST_BLANK_DATA_DIR) fs.cpSync(process.env.TEST_BLANK_DATA_DIR, folder, { recursive: true });
  return folder;
}

/**
 * Runs `hookline <command>` as a user would, on ports and in a folder of its own, and resolves once it is ready.
 * Loopback is allowed by the ordinary setting. `env` adds settings, or with `undefined` takes one away.
 * `kill(signal)` ends the process and keeps its data for `start()`; `stop()` also deletes the data.
 */
async function startService({ store = 'sqlite', program = PROGRAM, command = 'start', env = {}, nodeArgs = [] } = {}) {
  const settings = {
    PATH: process.env.PATH,
    HOME: process.env.HOME,
    TEMPORAL_CLI_PATH: process.env.TEMPORAL_CLI_PATH,
    HOOKLINE_DATA_DIR: env.HOOKLINE_DATA_DIR ?? newDataFolder(),
    HOOKLINE_PORT: await freePort(),
    HOOKLINE_TEMPORAL_PORT: await freePort(),
    HOOKLINE_TEMPORAL_UI_PORT: await freePort(),
    HOOKLINE_ADMIN_KEY: randomBytes(24).toString('hex'),
    HOOKLINE_ENCRYPTION_KEY: 'a key for tests, of 32 characters or more',
    HOOKLINE_ALLOW_NETWORKS: '127.0.0.0/8',
    DATABASE_URL: store === 'postgres' ? await createDatabase(process.env.TEST_POOLER_URL) : undefined,
    ...env,
  };
  const url = `http://127.0.0.1:${settings.HOOKLINE_PORT}`;
  const temporalAddress = settings.TEMPORAL_ADDRESS ?? `127.0.0.1:${settings.HOOKLINE_TEMPORAL_PORT}`;
  const output = [];
  let child;
  let closed;
  let temporalClient;

  async function start(changedEnv = {}) {
    const args = [...V8_FLAGS, '--require', STOP_WITH_PARENT, ...nodeArgs, program, command];
    child = spawn(process.execPath, args, { env: Object.assign(settings, changedEnv) });
    closed = once(child, 'close');
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on('line', (line) => output.push(line) > 20_000 && output.splice(0, 10_000));
    }
    const hasEnded = () => child.exitCode !== null || child.signalCode !== null;
    await until(async () => hasEnded() || (await fetch(`${url}/readyz`)).ok);
    if (!hasEnded()) return;
    await closed;
    throw new Error(`Hookline did not start:\n${output.slice(-20).join('\n')}`);
  }

  /** Resolves with the exit code. */
  async function kill(signal = 'SIGKILL') {
    child.kill(signal);
    return (await closed)[0];
  }

  async function stop() {
    await kill();
    await temporalClient?.connection.close();
    if (!env.HOOKLINE_DATA_DIR) fs.rmSync(settings.HOOKLINE_DATA_DIR, { recursive: true, force: true, maxRetries: 5 });
  }

  function temporal() {
    const { Client, Connection } = (globalThis.requireOnce ?? require)('@temporalio/client');
    return (temporalClient ??= new Client({ connection: Connection.lazy({ address: temporalAddress }) }));
  }

  await start().catch(async (error) => {
    await stop();
    throw error;
  });
  return {
    url,
    settings,
    adminKey: settings.HOOKLINE_ADMIN_KEY,
    dataDir: settings.HOOKLINE_DATA_DIR,
    temporalAddress,
    temporalUiUrl: `http://127.0.0.1:${settings.HOOKLINE_TEMPORAL_UI_PORT}`,
    api: apiClient(url, settings.HOOKLINE_ADMIN_KEY),
    apiAs: (key) => apiClient(url, key),
    /** The latest lines that it has printed. */
    output,
    pid: () => child.pid,
    /** Lets this process exit while the service runs. The service then ends with it. */
    unref: () => [child, ...child.stdio].forEach((handle) => handle.unref()),
    temporal,
    start,
    kill,
    stop,
  };
}

module.exports = { PROGRAM, TEST_STORE, startService };
