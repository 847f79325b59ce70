const { randomInt } = require('node:crypto');
const { once } = require('node:events');
const { createServer } = require('node:net');

// Both ranges lie below the ports that the kernel hands out by itself: from 32768 on Linux, from 49152 on macOS.
const FIRST_PORT = 12_000;
const PORT_COUNT = 10_000;

async function tryToListen(port) {
  const server = createServer((socket) => socket.destroy()).listen(port, '127.0.0.1');
  return once(server, 'listening').then(
    () => server,
    () => null,
  );
}

/**
 * A loopback port that is free, and that no other call gets while this process lives, in this process or any other.
 * The claim is a listener on the port's twin in a second range, so it holds while the port itself is closed, as between
 * a kill and a restart, and the kernel drops it however the process ends.
 */
async function freePort() {
  for (let tries = 0; tries < PORT_COUNT; tries++) {
    const port = FIRST_PORT + randomInt(PORT_COUNT);
    const claim = await tryToListen(port + PORT_COUNT);
    if (!claim) continue;
    claim.unref();
    const probe = await tryToListen(port);
    if (!probe) continue;
    await once(probe.close(), 'close');
    return port;
  }
  throw new Error(`No port from ${FIRST_PORT} to ${FIRST_PORT + PORT_COUNT - 1} is free.`);
}

module.exports = { freePort };
