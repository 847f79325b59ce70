// Finds the programs that the tests, the benchmark and the chaos run drive, and installs a missing one where it can.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { findOnPath } = require('../dist/runtime/embedded-temporal/find-on-path');
const { findTemporalProgram } = require('../dist/runtime/embedded-temporal/temporal-program');
const { installFromDebian } = require('./programs/debian');
const { mavenProgram } = require('./programs/maven');
const { findRabbitMq, provideRabbitMq } = require('./programs/rabbitmq');

const DEBIAN_POSTGRES = '/usr/lib/postgresql';
const HELM_PREFIX = path.join(__dirname, '../node_modules/.cache/helm');
const SVIX_PYTHON_VERSIONS = ['1.99.1', '2.9.1'];

const kafka = mavenProgram({
  artifacts: ['org.apache.kafka:kafka_2.13:4.2.2', 'org.slf4j:slf4j-simple:1.7.36'],
  advice: 'The tests with Kafka will fail: put `mvn`, and `java` 17 or later, on PATH.',
});

const elasticMq = mavenProgram({
  artifacts: ['org.elasticmq:elasticmq-server_2.13:1.7.1'],
  advice: 'The tests with SQS will fail: put `mvn` and `java` on PATH.',
});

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

/** For each version of Svix's Python SDK that is tested, the Python of its own virtual environment. */
const svixPythons = () =>
  SVIX_PYTHON_VERSIONS.map((version) => {
    const folder = path.join(__dirname, '../node_modules/.cache', `svix-python-${version}`);
    return { version, folder, python: path.join(folder, 'bin/python') };
  });

function provideSvixPython() {
  const succeeds = (command, ...args) => spawnSync(command, args, { stdio: 'ignore' }).status === 0;
  for (const { version, folder, python } of svixPythons()) {
    if (succeeds(python, '-c', 'import svix')) continue;
    console.error(`Installing Svix's Python SDK ${version} with pip`);
    const makeEnvironment = () => succeeds('python3', '-m', 'venv', '--clear', folder);
    const isMade = makeEnvironment() || (installFromDebian('python3-venv') && makeEnvironment());
    if (!isMade || !succeeds(python, '-m', 'pip', 'install', `svix==${version}`))
      console.error("The tests with Svix's Python SDK will fail: they need `python3`, with its modules venv and pip.");
  }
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
  elasticmq: elasticMq.provide,
  helm: provideHelm,
  kafka: kafka.provide,
  rabbitmq: provideRabbitMq,
  'svix-python': provideSvixPython,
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

module.exports = {
  findChromium,
  findElasticMq: elasticMq.find,
  findHelm,
  findKafka: kafka.find,
  findPgBouncer,
  findPostgresFolder,
  findRabbitMq,
  findTemporal,
  provide,
  svixPythons,
};
