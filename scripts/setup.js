// Makes a clone ready to run: installs its packages and builds it, each only when needed, then finds or installs the
// programs that are named. usage: node scripts/setup.js [temporal] [postgres] [pgbouncer] [chromium] [prometheus] [helm]
// [svix-python] [elasticmq] [rabbitmq] [kafka]
// It starts before there is a node_modules, so it loads nothing from there until that is in order.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { build } = require('./build');

const root = path.join(__dirname, '..');

function packagesIn(lockFile) {
  const file = path.join(root, lockFile);
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')).packages : {};
}

/** Compares npm's own record of node_modules with the lock file. Optional packages are absent on other platforms. */
function isInstalled() {
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json'))
    .filter(([location]) => location !== '')
    .every(([location, { version, optional }]) =>
      location in installed ? installed[location].version === version : optional,
    );
}

async function setUp(programNames) {
  if (!isInstalled()) {
    console.error('Installing packages');
    execFileSync('npm', ['ci', '--include=dev', '--no-audit', '--no-fund'], {
      cwd: root,
      stdio: ['ignore', process.stderr, process.stderr],
    });
  }
  await build();
  for (const name of programNames) await require('./programs').provide[name]();
}

setUp(process.argv.slice(2)).catch((error) => {
  console.error(error.message ?? error);
  process.exitCode = 1;
});
