// What the tests of a call share. Whatever is opened here is closed after each test.
const { Resolver } = require('node:dns/promises');
const { once } = require('node:events');
const https = require('node:https');
const net = require('node:net');
const { createAddressGuard } = require('../../dist/core/destinations/network/address-guard');
const { createHttpClient } = require('../../dist/core/destinations/http/http-client');
const { signedMessage } = require('../../dist/core/destinations/signing/signer');
const { startReceivers } = require('../support/receiver');

const SECRET = `whsec_${Buffer.alloc(32, 7).toString('base64')}`;
/** For a limit that the test means to run out. Only a side that never answers meets it. */
const SHORT_MS = 300;
const MESSAGE = {
  wire: 'standard',
  eventId: 'evt_1',
  eventType: 'invoice.paid',
  deliveryId: 'dlv_1',
  body: '{"id":"evt_1"}',
  attemptNumber: 1,
  retryReason: null,
  traceparent: null,
  connectTimeoutMs: 60_000,
  timeoutMs: 60_000,
};

const opened = [];

afterEach(async () => {
  jest.restoreAllMocks();
  for (const thing of opened.splice(0)) await thing.close();
});

function closedAfterTest(thing) {
  opened.push(thing);
  return thing;
}

const guardWith = (options) => createAddressGuard({ allowNetworks: [], allowHttp: false, ownServices: [], ...options });

const receiverAt = (url, fields) => ({
  url,
  headers: {},
  secrets: [{ secret: SECRET, expiresAt: null }],
  oauth2: null,
  tls: null,
  ...fields,
});

/** Gives `call(receiver or URL, changes to the message)` of a new client that may reach loopback. */
function newCall({ proxyUrl = null, ...guardOptions } = {}) {
  const guard = guardWith({ allowNetworks: ['127.0.0.0/8'], ...guardOptions });
  const httpClient = closedAfterTest(createHttpClient({ guard, proxyUrl, userAgent: 'Hookline/test' }));
  const call = (to, changes) => {
    const receiver = typeof to === 'string' ? receiverAt(to) : to;
    return httpClient.call(receiver, signedMessage(receiver, { ...MESSAGE, ...changes }));
  };
  return Object.assign(call, { close: httpClient.close });
}

const httpReceivers = async () => closedAfterTest(await startReceivers());

async function httpsReceivers(tlsOptions) {
  const createServer = (handle) => https.createServer(tlsOptions, handle);
  return closedAfterTest(await startReceivers({ createServer, origin: 'https://127.0.0.1' }));
}

/** A TCP server that hands `onRequest` the socket, and the count of requests so far, as each one begins to arrive. */
async function rawServer(onRequest, { host = '127.0.0.1', port = 0 } = {}) {
  const sockets = [];
  let requests = 0;
  const server = net.createServer((socket) => {
    sockets.push(socket.on('error', () => socket.destroy()));
    socket.on('data', (chunk) => chunk.includes('POST /') && onRequest(socket, ++requests));
  });
  await once(server.listen(port, host), 'listening');
  return closedAfterTest({
    port: server.address().port,
    url: `http://${host}:${server.address().port}/`,
    sockets,
    requests: () => requests,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  });
}

/**
 * Takes the place of the name servers. `names` may be changed later, and gives each name its addresses, an error
 * code, or `'hang'`; any other name does not exist. Returns the names that were asked for.
 */
function stubResolver(names) {
  const asked = [];
  for (const family of [4, 6]) {
    jest.spyOn(Resolver.prototype, `resolve${family}`).mockImplementation(async (name) => {
      // This machine's search domains may be tried too.
      if (family === 4 && /\.example\.?$/.test(name)) asked.push(name);
      const found = names[name] ?? 'ENOTFOUND';
      await new Promise((resolve) => found !== 'hang' && setImmediate(resolve));
      if (typeof found === 'string') throw Object.assign(new Error(found), { code: found });
      return found.filter((address) => net.isIP(address) === family);
    });
  }
  return asked;
}

const failure = (errorClass, words) => ({ kind: 'failure', errorClass, message: expect.stringContaining(words) });

module.exports = {
  closedAfterTest,
  failure,
  guardWith,
  httpReceivers,
  httpsReceivers,
  newCall,
  rawServer,
  receiverAt,
  SECRET,
  SHORT_MS,
  stubResolver,
};
