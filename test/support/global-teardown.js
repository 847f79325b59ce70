const fs = require('node:fs');

module.exports = async function globalTeardown() {
  await globalThis.sharedPooler?.stop();
  await globalThis.sharedPostgres?.stop();
  if (globalThis.blankDataDir) fs.rmSync(globalThis.blankDataDir, { recursive: true });
};
