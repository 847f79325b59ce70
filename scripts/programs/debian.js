// Gets programs from Debian's packages.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { findOnPath } = require('../../dist/runtime/embedded-temporal/find-on-path');

const ERRORS_ONLY = ['ignore', 'ignore', 'inherit'];

function aptAsRoot(...args) {
  const asRoot = process.getuid() === 0 ? [] : ['sudo', '--non-interactive'];
  const [command, ...rest] = [...asRoot, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args];
  execFileSync(command, rest, { stdio: ERRORS_ONLY });
}

/** Runs `steps` with up-to-date lists of packages, if that needs no password, and says whether they succeeded. */
function withApt(doing, steps) {
  if (!findOnPath('apt-get')) return false;
  console.error(`${doing} with apt-get`);
  try {
    aptAsRoot('update');
    steps();
    return true;
  } catch {
    return false;
  }
}

const installFromDebian = (name) =>
  withApt(`Installing ${name}`, () => aptAsRoot('install', '--yes', '--no-install-recommends', name));

/**
 * Unpacks a package into `folder`, with those of its dependencies whose names start with `dependencyPrefix`.
 * Unlike installing, this adds no system service and starts none.
 */
const unpackFromDebian = (name, { dependencyPrefix, folder }) =>
  withApt(`Fetching ${name}`, () => {
    const others = ['recommends', 'suggests', 'conflicts', 'breaks', 'replaces', 'enhances'];
    const args = ['depends', '--recurse', ...others.map((relation) => `--no-${relation}`), name];
    const lines = execFileSync('apt-cache', args, { encoding: 'utf8', maxBuffer: Infinity }).split('\n');
    const dependencies = lines.filter((line) => line.startsWith(dependencyPrefix) && !line.includes(':'));

    fs.rmSync(folder, { recursive: true, force: true });
    fs.mkdirSync(folder, { recursive: true });
    const download = ['-qq', '-o', 'APT::Sandbox::User=root', 'download', name, ...dependencies];
    execFileSync('apt-get', download, { cwd: folder, stdio: ERRORS_ONLY });
    for (const archive of fs.readdirSync(folder)) {
      execFileSync('dpkg-deb', ['--extract', archive, '.'], { cwd: folder, stdio: ERRORS_ONLY });
      fs.rmSync(path.join(folder, archive));
    }
  });

module.exports = { installFromDebian, unpackFromDebian };
