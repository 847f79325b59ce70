const { once } = require('node:events');
const { spawnTethered } = require('../../dist/runtime/embedded-temporal/tethered-process');
const { openOutbox } = require('../support/outbox');
const { startPostgres } = require('../support/postgres');
const { PROGRAM } = require('../support/service');

const RELAYS = 2;

/** An application's database with an outbox, and two `hookline relay`s that publish from it to these services. */
async function startRelays(apis) {
  const postgres = await startPostgres();
  const outbox = await openOutbox(await postgres.createDatabase());

  function start(at) {
    const { url, adminKey } = apis[at % apis.length];
    const env = { PATH: process.env.PATH, HOOKLINE_URL: url, HOOKLINE_API_KEY: adminKey };
    const child = spawnTethered(process.execPath, [PROGRAM, 'relay', '--from', outbox.url], { env });
    for (const stream of [child.stdout, child.stderr]) stream.resume();
    const closed = once(child, 'close');
    return { kill: () => (child.kill('SIGKILL'), closed) };
  }
  const running = Array.from({ length: RELAYS }, (_, at) => start(at));

  return {
    outbox,
    count: RELAYS,
    async killAndRestart(at) {
      await running[at].kill();
      running[at] = start(at);
    },
    async stop() {
      await Promise.all(running.map((relay) => relay.kill()));
      await outbox.pool.end();
      await postgres.stop();
    },
  };
}

module.exports = { startRelays };
