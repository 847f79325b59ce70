const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { startEmbeddedTemporal } = require('../../dist/runtime/embedded-temporal/embedded-temporal');
const { SEARCH_ATTRIBUTES } = require('../../dist/workflows/names');
const { freePort } = require('../support/free-port');

const { Client, Connection } = globalThis.requireOnce('@temporalio/client');

/** Gives each test an empty folder. `start(changes)` runs the embedded server in it, in place of any that runs. */
function useEmbeddedServer() {
  const server = {
    async start(changes) {
      await server.stop();
      const note = (...args) => server.warnings.push(args.at(-1));
      server.running = await startEmbeddedTemporal({ ...server.options, log: { warn: note, error: note }, ...changes });
      server.client = new Client({ connection: Connection.lazy({ address: server.running.address }) });
    },
    async stop() {
      await server.client?.connection.close();
      await server.running?.stop();
      server.client = server.running = undefined;
    },
  };
  beforeEach(async () => {
    const dataDir = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-temporal-'));
    server.file = path.join(dataDir, 'temporal.db');
    server.warnings = [];
    server.options = {
      program: process.env.TEMPORAL_CLI_PATH,
      dataDir,
      port: await freePort(),
      uiPort: await freePort(),
      namespace: 'default',
      searchAttributes: [...SEARCH_ATTRIBUTES],
    };
  });
  afterEach(async () => {
    await server.stop();
    fs.rmSync(server.options.dataDir, { recursive: true });
  });
  return server;
}

module.exports = { useEmbeddedServer };
