const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { build } = require('../../scripts/build');

/** A new file takes a start of Temporal's own to make, so the services that tests start begin with a copy of one. */
async function makeTemporalFile() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-blank-'));
  const { startTemporalServer } = require('./temporal-server');
  const server = await startTemporalServer();
  await server.kill();
  for (const name of ['temporal.db', 'temporal.db-wal'])
    fs.copyFileSync(path.join(server.dataDir, name), path.join(folder, name));
  await server.stop();
  return folder;
}

/**
 * Builds what has changed, so that no test runs on a stale build. Jest's workers inherit the environment that is set
 * here. Setting TEST_POSTGRES_URL or TEST_BLANK_DATA_DIR beforehand saves the time that it takes to make them.
 */
module.exports = async function globalSetup() {
  await build();
  const { findChromium, findPostgresFolder, findTemporal } = require('../../scripts/programs');
  process.env.TEMPORAL_CLI_PATH = await findTemporal();
  process.env.TEST_BLANK_DATA_DIR ??= globalThis.blankDataDir = await makeTemporalFile();

  const chromium = findChromium();
  if (chromium) process.env.CHROMIUM_PATH = chromium;

  if (!process.env.TEST_POSTGRES_URL && findPostgresFolder()) {
    globalThis.sharedPostgres = await require('./postgres').startPostgres();
    process.env.TEST_POSTGRES_URL = globalThis.sharedPostgres.url;
  }
  if (process.env.TEST_STORE === 'postgres') {
    globalThis.sharedPooler = await require('./pgbouncer').startPgBouncer(process.env.TEST_POSTGRES_URL);
    process.env.TEST_POOLER_URL = globalThis.sharedPooler.url;
  }
};
