// Sends to a destination with no service around it, through the real address guard, which allows 127.0.0.1 alone.
const { Resolver } = require('node:dns/promises');
const { once } = require('node:events');
const net = require('node:net');

// Kafka's client is an ES module, which Jest's own `require` cannot load.
const { createDestination } = requireOnce('../../dist/core/destinations/create-destination');
const { destinationSchema } = requireOnce('../../dist/core/destinations/kinds');
const { createAddressGuard } = requireOnce('../../dist/core/destinations/network/address-guard');

const SECRET = `whsec_${Buffer.alloc(24, 1).toString('base64')}`;
const AMPLE_MS = 100_000;

/**
 * `connect({ proxyUrl })` gives a sender with connections of its own, and its `endpoint(destination, { tls })` a function
 * that sends one message. `names` holds each name's loopback address, or a function that gives it; no other name exists.
 */
function useDirectSend() {
  const names = new Map();
  const closers = [];
  const notFound = () => Promise.reject(Object.assign(new Error('no such name'), { code: 'ENOTFOUND' }));
  beforeAll(() => {
    jest.spyOn(Resolver.prototype, 'resolve6').mockImplementation(notFound);
    jest.spyOn(Resolver.prototype, 'resolve4').mockImplementation(async (name) => {
      const address = names.get(name);
      return address ? [typeof address === 'function' ? address() : address] : notFound();
    });
  });
  afterAll(async () => {
    jest.restoreAllMocks();
    await Promise.all(closers.map((close) => close()));
  });

  function connect({ proxyUrl = null } = {}) {
    const guard = createAddressGuard({ allowNetworks: ['127.0.0.1'], allowHttp: false, ownServices: [] });
    const sender = createDestination({ guard, proxyUrl, userAgent: 'test' });
    closers.push(sender.close);

    function endpoint(destination, { tls = null } = {}) {
      const secrets = [{ secret: SECRET, expiresAt: null }];
      const receiver = {
        url: '',
        destination: destinationSchema.parse(destination),
        headers: {},
        secrets,
        oauth2: null,
        tls,
      };
      const event = { eventId: 'evt_1', eventType: 'invoice.paid', deliveryId: 'dlv_1', body: '{}' };
      const attempt = { wire: 'standard', attemptNumber: 1, retryReason: null, traceparent: null };
      return async (fields) => {
        const message = { ...event, ...attempt, connectTimeoutMs: AMPLE_MS, timeoutMs: AMPLE_MS, ...fields };
        const { outcome, remoteIp } = await sender.send(receiver, message);
        return { ...outcome, remoteIp };
      };
    }
    return { endpoint, close: sender.close };
  }

  /** A TCP server on loopback. `sockets` holds each connection that it has had. */
  async function listen(onConnection, { host = '127.0.0.1', port = 0 } = {}) {
    const sockets = [];
    const server = net.createServer((socket) => {
      sockets.push(socket.on('error', () => {}));
      onConnection?.(socket);
    });
    await once(server.listen(port, host), 'listening');
    function close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    }
    closers.push(close);
    return { port: server.address().port, sockets, close };
  }

  const sendOnce = (destination, fields, options) => connect().endpoint(destination, options)(fields);
  return { connect, sendOnce, listen, names };
}

const ACKNOWLEDGED = { kind: 'acknowledged' };
const failure = (errorClass, words) => ({ kind: 'failed', errorClass, message: expect.stringContaining(words) });

module.exports = { ACKNOWLEDGED, failure, useDirectSend };
