const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { spawnTethered } = require('../../dist/runtime/embedded-temporal/tethered-process');
const { findPgBouncer } = require('../../scripts/programs');
const { freePort } = require('./free-port');
const { unprivilegedUser, untilReady } = require('./postgres');

/**
 * Starts PgBouncer in transaction mode before a PostgreSQL server, as providers of managed databases do. Its `url` is the
 * server's with another port, and reaches every database there. `settings` adds to its configuration.
 */
async function startPgBouncer(serverUrl, settings = {}) {
  const program = findPgBouncer();
  if (!program) throw new Error('PgBouncer is not installed: put `pgbouncer` on PATH.');
  const url = new URL(serverUrl);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-pgbouncer-'));
  const all = {
    listen_addr: '127.0.0.1',
    listen_port: await freePort(),
    unix_socket_dir: '',
    auth_type: 'any',
    pool_mode: 'transaction',
    // Successive transactions get different backends, so code that counts on a session fails at once.
    server_round_robin: 1,
    max_client_conn: 500,
    server_idle_timeout: 10,
    log_connections: 0,
    log_disconnections: 0,
    ...settings,
  };
  const lines = Object.entries(all).map(([name, value]) => `${name} = ${value}`);
  const databases = `* = host=${url.hostname} port=${url.port} user=${url.username}`;
  const file = path.join(folder, 'pgbouncer.ini');
  fs.writeFileSync(file, ['[databases]', databases, '[pgbouncer]', ...lines].join('\n'));
  fs.chmodSync(folder, 0o755);

  const child = spawnTethered(program, [file], { ...unprivilegedUser(), cwd: folder, env: { PATH: process.env.PATH } });
  const closed = once(child, 'close');
  await untilReady(child, 'process up').finally(() => fs.rmSync(folder, { recursive: true }));
  url.port = all.listen_port;
  return {
    url: url.href,
    /** The same database, through this pooler. */
    before: (databaseUrl) => Object.assign(new URL(databaseUrl), { port: url.port }).href,
    stop: () => (child.kill('SIGKILL'), closed),
  };
}

module.exports = { startPgBouncer };
