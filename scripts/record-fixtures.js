// Records what this version leaves behind, for test/compatibility: a store, and histories of each workflow.
// usage: node scripts/record-fixtures.js
// It replaces the fixtures of the version in package.json. Those of a released version must never change.
const fs = require('node:fs');
const path = require('node:path');
const { version } = require('../package.json');
const { build } = require('./build');

async function record() {
  await build(['server', 'workflows']);
  process.env.TEMPORAL_CLI_PATH = await require('./programs').findTemporal();
  const { FIXTURES } = require('../test/compatibility/fixtures');
  const files = {
    ...(await require('../test/compatibility/record-store').recordStore()),
    ...(await require('../test/compatibility/record-histories').recordHistories()),
  };
  const folder = path.join(FIXTURES, version);
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), content);
  console.log(`Recorded ${Object.keys(files).length} files in ${path.relative('.', folder)}`);
}

record().catch((error) => {
  console.error(error);
  process.exit(1);
});
