const fs = require('node:fs');

module.exports = async function globalTeardown() {
  await globalThis.sharedPostgres?.stop();
  fs.rmSync(process.env.TEST_BLANK_DATA_DIR, { recursive: true });
};
