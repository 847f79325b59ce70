const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { findChromium, findPostgresFolder, findTemporal } = require('../../scripts/programs');
const { startPostgres } = require('./postgres');
const { startTemporalServer } = require('./temporal-server');

/** A new file takes a start of Temporal's own to make, so the services that tests start begin with a copy of one. */
async function makeTemporalFile() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-blank-'));
  const server = await startTemporalServer();
  await server.kill();
  for (const name of ['temporal.db', 'temporal.db-wal'])
    fs.copyFileSync(path.join(server.dataDir, name), path.join(folder, name));
  await server.stop();
  return folder;
}

/** Jest's workers inherit the environment that is set here. */
module.exports = async function globalSetup() {
  process.env.TEMPORAL_CLI_PATH = await findTemporal();
  process.env.TEST_BLANK_DATA_DIR = await makeTemporalFile();

  const chromium = findChromium();
  if (chromium) process.env.CHROMIUM_PATH = chromium;

  if (findPostgresFolder()) {
    globalThis.sharedPostgres = await startPostgres();
    process.env.TEST_POSTGRES_URL = globalThis.sharedPostgres.url;
  }
};
