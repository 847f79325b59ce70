const { execFile, execFileSync } = require('node:child_process');
const { randomBytes } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { createInterface } = require('node:readline');
const { promisify } = require('node:util');
const { Client } = require('pg');
const { spawnTethered } = require('../../dist/runtime/embedded-temporal/tethered-process');
const { findPostgresFolder } = require('../../scripts/programs');
const { freePort } = require('./free-port');

const MISSING = 'PostgreSQL is not installed: install its server, and put `initdb` on PATH.';

/** PostgreSQL refuses to run as root. */
function unprivilegedUser() {
  if (process.getuid() !== 0) return null;
  const id = (flag) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

async function createDatabaseOn(serverUrl) {
  const name = `hookline_${randomBytes(6).toString('hex')}`;
  const client = new Client(serverUrl);
  await client.connect();
  await client.query(`CREATE DATABASE ${name}`).finally(() => client.end());
  return new URL(`/${name}`, serverUrl).href;
}

/** Resolves when the server says that it takes connections, which is after any recovery. */
function untilReady(server, words = 'ready to accept connections') {
  return new Promise((resolve, reject) => {
    let lastLines = [];
    createInterface({ input: server.stderr }).on('line', (line) => {
      lastLines = [...lastLines.slice(-4), line];
      if (line.includes(words)) resolve();
    });
    server.once('close', () => reject(new Error(`The server did not start:\n${lastLines.join('\n')}`)));
  });
}

/**
 * Starts a throw-away PostgreSQL server on loopback, which cannot outlive this process.
 * `crash()` ends it with no checkpoint, `restart()` brings it back at the same URL, and `stop()` also deletes its data.
 * It does not sync to disk unless `durable`: commits survive its crash either way, but a benchmark must pay for them.
 * With `tls`, a server's `{ cert, key }`, it also offers TLS.
 */
async function startPostgres({ durable = false, settings: more, tls } = {}) {
  const programs = findPostgresFolder();
  if (!programs) throw new Error(MISSING);
  const user = unprivilegedUser();
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-postgres-'));
  if (user) fs.chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { PATH: process.env.PATH, LC_ALL: 'C' } };

  const cluster = ['--username=hookline', '--auth=trust', '--encoding=UTF8', '--no-locale', '--no-sync'];
  await promisify(execFile)(path.join(programs, 'initdb'), [`--pgdata=${folder}`, ...cluster], options);

  const port = await freePort();
  const url = `postgres://hookline@127.0.0.1:${port}/postgres`;
  const settings = {
    port,
    listen_addresses: '127.0.0.1',
    unix_socket_directories: '',
    max_connections: 300,
    fsync: durable,
    ...more,
    ssl: tls !== undefined,
  };
  for (const [name, text] of tls ? Object.entries({ 'server.crt': tls.cert, 'server.key': tls.key }) : []) {
    fs.writeFileSync(path.join(folder, name), text, { mode: 0o600 });
    if (user) fs.chownSync(path.join(folder, name), user.uid, user.gid);
  }
  const args = ['-D', folder, ...Object.entries(settings).map(([name, value]) => `--${name}=${value}`)];
  let server;

  /** SIGQUIT is PostgreSQL's immediate shutdown: every backend dies at once, and the next start recovers from the WAL. */
  async function crash() {
    if (server?.kill('SIGQUIT')) await once(server, 'close');
  }

  async function restart() {
    await crash();
    server = spawnTethered(path.join(programs, 'postgres'), args, { ...options, orphanSignal: 'QUIT' });
    await untilReady(server);
  }

  async function stop() {
    await crash();
    fs.rmSync(folder, { recursive: true, force: true });
  }

  await restart();
  return { url, createDatabase: () => createDatabaseOn(url), crash, restart, stop };
}

/** The URL of a new, empty database on the server that the whole Jest run shares. `serverUrl` may name its pooler. */
async function createDatabase(serverUrl = process.env.TEST_POSTGRES_URL) {
  if (!serverUrl) throw new Error(MISSING);
  return createDatabaseOn(serverUrl);
}

module.exports = { createDatabase, startPostgres, unprivilegedUser, untilReady };
