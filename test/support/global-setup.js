const { findChromium, findPostgresFolder, findTemporal } = require('../../scripts/programs');
const { startPostgres } = require('./postgres');

/** Jest's workers inherit the environment that is set here. */
module.exports = async function globalSetup() {
  process.env.TEMPORAL_CLI_PATH = await findTemporal();

  const chromium = findChromium();
  if (chromium) process.env.CHROMIUM_PATH = chromium;

  if (findPostgresFolder()) {
    globalThis.sharedPostgres = await startPostgres();
    process.env.TEST_POSTGRES_URL = globalThis.sharedPostgres.url;
  }
};
