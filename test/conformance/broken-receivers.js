const { once } = require('node:events');
const https = require('node:https');
const net = require('node:net');
const { Worker } = require('node:worker_threads');
const { createAuthority } = require('../support/certificates');
const { freePort } = require('../support/free-port');

const NEVER_ACCEPT = `
  const { parentPort } = require('node:worker_threads');
  const server = require('node:net').createServer().listen(0, '127.0.0.1', 1, () => {
    parentPort.postMessage(server.address().port);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  });`;

/** A listener whose thread stands still. Once its short queue is full, the kernel leaves new connections unanswered. */
async function startUnaccepting() {
  const thread = new Worker(NEVER_ACCEPT, { eval: true });
  const [port] = await once(thread, 'message');
  const fillers = Array.from({ length: 4 }, () => net.connect(port, '127.0.0.1').on('error', () => {}));
  await Promise.any(fillers.map((socket) => once(socket, 'connect')));
  async function close() {
    for (const socket of fillers) socket.destroy();
    await thread.terminate();
  }
  return { port, close };
}

/** Gives an object that, while the tests run, holds a URL for each way to get no HTTP answer. */
function useBrokenReceivers() {
  const urls = { unknownName: 'https://nowhere.test/' };
  const servers = [];
  let unaccepting;

  async function portOf(server) {
    servers.push(server);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return server.address().port;
  }
  const onRequest = (act) => net.createServer((socket) => socket.on('error', () => {}).once('data', () => act(socket)));

  beforeAll(async () => {
    unaccepting = await startUnaccepting();
    const untrusted = https.createServer(createAuthority().server(), (_, response) => response.end());
    Object.assign(urls, {
      refusing: `http://127.0.0.1:${await freePort()}/`,
      unaccepting: `http://127.0.0.1:${unaccepting.port}/`,
      untrusted: `https://127.0.0.1:${await portOf(untrusted)}/`,
      resetting: `http://127.0.0.1:${await portOf(onRequest((socket) => socket.resetAndDestroy()))}/`,
      notHttp: `http://127.0.0.1:${await portOf(onRequest((socket) => socket.end('220 ready\r\n')))}/`,
    });
  });
  afterAll(async () => {
    for (const server of servers) server.close();
    await unaccepting.close();
  });
  return urls;
}

const tooMany = (retryAfter) => ({ status: 429, headers: { 'retry-after': retryAfter } });

module.exports = { tooMany, useBrokenReceivers };
