// Finds the programs that the tests, the benchmark and the chaos run drive, and installs a missing one where it can.
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { findOnPath } = require('../dist/runtime/embedded-temporal/find-on-path');
const { findTemporalProgram } = require('../dist/runtime/embedded-temporal/temporal-program');

const DEBIAN_POSTGRES = '/usr/lib/postgresql';
const HELM_PREFIX = path.join(__dirname, '../node_modules/.cache/helm');

/** Installs a Debian package if that needs no password, and says whether it did. */
function installFromDebian(name) {
  if (!findOnPath('apt-get')) return false;
  const asRoot = process.getuid() === 0 ? [] : ['sudo', '--non-interactive'];
  const apt = (...args) => {
    const [command, ...rest] = [...asRoot, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args];
    execFileSync(command, rest, { stdio: ['ignore', 'ignore', 'inherit'] });
  };
  console.error(`Installing ${name} with apt-get`);
  try {
    apt('update');
    apt('install', '--yes', '--no-install-recommends', name);
    return true;
  } catch {
    return false;
  }
}

function findTemporal() {
  return findTemporalProgram({ configuredPath: process.env.TEMPORAL_CLI_PATH || null, report: console.error });
}

/** The folder with PostgreSQL's server programs, or null. Debian keeps them off PATH, in a folder for each version. */
function findPostgresFolder() {
  const versions = fs.existsSync(DEBIAN_POSTGRES) ? fs.readdirSync(DEBIAN_POSTGRES).toSorted((a, b) => b - a) : [];
  const candidates = [...versions.map((version) => `${DEBIAN_POSTGRES}/${version}/bin/initdb`), findOnPath('initdb')];
  const initdb = candidates.find((file) => file && fs.existsSync(file));
  return initdb ? path.dirname(fs.realpathSync(initdb)) : null;
}

/** Debian puts it in /usr/sbin, which is not on every user's PATH. */
function findPgBouncer() {
  return findOnPath('pgbouncer') || ['/usr/sbin/pgbouncer'].find((file) => fs.existsSync(file)) || null;
}

/** The browser's path, or null. */
function findChromium() {
  return process.env.CHROMIUM_PATH || findOnPath('chromium');
}

/** Helm's path, or null. */
function findHelm() {
  const installed = path.join(HELM_PREFIX, 'bin/helm');
  return findOnPath('helm') ?? (fs.existsSync(installed) ? installed : null);
}

/** Debian has no Helm, so it comes from conda-forge, where a client for that is on PATH. */
function provideHelm() {
  const client = findOnPath('micromamba', 'mamba', 'conda');
  if (!findHelm() && client) {
    console.error('Installing Helm from conda-forge');
    const from = ['--override-channels', '--channel', 'conda-forge', 'kubernetes-helm'];
    spawnSync(client, ['create', '--yes', '--quiet', '--prefix', HELM_PREFIX, ...from], {
      stdio: ['ignore', 'ignore', 'inherit'],
    });
  }
  if (!findHelm()) console.error("The Helm chart's tests will be skipped: put `helm` on PATH.");
}

/** A program that stays missing fails only the tests that need it. */
function provideFromDebian({ find, debianPackage, advice }) {
  if (!find() && !installFromDebian(debianPackage)) console.error(advice);
}

const provide = {
  temporal: findTemporal,
  postgres: () =>
    provideFromDebian({
      find: findPostgresFolder,
      debianPackage: 'postgresql',
      advice: 'The tests on PostgreSQL will fail: install its server, and put `initdb` on PATH.',
    }),
  pgbouncer: () =>
    provideFromDebian({
      find: findPgBouncer,
      debianPackage: 'pgbouncer',
      advice: 'The tests through a connection pooler will fail: put `pgbouncer` on PATH.',
    }),
  helm: provideHelm,
  prometheus: () =>
    provideFromDebian({
      find: () => findOnPath('prometheus') && findOnPath('promtool'),
      debianPackage: 'prometheus',
      advice: 'The tests of the alert rules and the dashboard will fail: put `prometheus` and `promtool` on PATH.',
    }),
  chromium: () =>
    provideFromDebian({
      find: findChromium,
      debianPackage: 'chromium',
      advice: 'The browser tests will fail: put `chromium` on PATH, or name Chromium or Chrome in CHROMIUM_PATH.',
    }),
};

module.exports = { findChromium, findHelm, findPgBouncer, findPostgresFolder, findTemporal, provide };
