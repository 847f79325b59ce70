const { Socket } = require('node:net');
const { Deadline } = require('../../dist/core/destinations/network/deadline');
const { dial } = require('../../dist/core/destinations/network/dial');
const { createIdleConnections } = require('../../dist/core/destinations/http/idle-connections');
const { parseTarget } = require('../../dist/core/destinations/http/receiver-url');
const { directRoute } = require('../../dist/core/destinations/network/route');
const { until } = require('../support/until');
const { failure, httpReceivers, newCall, rawServer, receiverAt, stubResolver } = require('./calling');

const NO_CONTENT = 'HTTP/1.1 204 No Content\r\n\r\n';
const acknowledge = (socket) => socket.write(NO_CONTENT);

async function statusesOf(count, url, call = newCall()) {
  const statuses = [];
  while (statuses.length < count) statuses.push((await call(url)).result.status);
  return statuses;
}

describe('a kept-alive connection', () => {
  test('serves one call after another', async () => {
    const server = await rawServer(acknowledge);

    expect(await statusesOf(3, server.url)).toEqual([204, 204, 204]);
    expect(server.sockets).toHaveLength(1);
  });

  test.each([
    ['says Connection: close', (socket) => socket.write('HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n')],
    ['closes it after each answer, unannounced', (socket) => socket.end(NO_CONTENT)],
    ['sends a second answer that nobody asked for', (socket) => socket.write(`${NO_CONTENT}HTTP/1.1 500 No\r\n\r\n`)],
    ['sends a body with its 204', (socket) => socket.write('HTTP/1.1 204 No Content\r\nContent-Length: 2\r\n\r\nok')],
  ])('does no harm when the receiver %s', async (_, answer) => {
    const server = await rawServer(answer);

    expect(await statusesOf(3, server.url)).toEqual([204, 204, 204]);
  });

  test.each(['destroy', 'resetAndDestroy'])(
    'is replaced when the receiver drops it as a request goes out (%s)',
    async (drop) => {
      const server = await rawServer(acknowledge);
      const call = newCall();
      await call(server.url);

      server.sockets[0][drop]();

      expect((await call(server.url)).result.status).toBe(204);
      expect([server.sockets.length, server.requests()]).toEqual([2, 2]);
    },
  );

  test('is replaced once, not for ever', async () => {
    const server = await rawServer((socket, number) => (number === 1 ? acknowledge(socket) : socket.destroy()));
    const call = newCall();
    await call(server.url);

    expect((await call(server.url)).result).toEqual(failure('transport', 'no HTTP response'));
    expect(server.requests()).toBeLessThanOrEqual(3);
  });

  test('is not replaced once the receiver has begun to answer', async () => {
    const server = await rawServer((socket, number) => (number === 1 ? acknowledge(socket) : socket.end('HTT')));
    const call = newCall();
    await call(server.url);

    expect((await call(server.url)).result).toEqual(failure('transport', 'no HTTP response'));
    expect(server.requests()).toBe(2);
  });

  test('is left when the name moves to another address', async () => {
    const old = await rawServer(acknowledge);
    const moved = await rawServer(acknowledge, { host: '127.0.0.2', port: old.port });
    const names = { 'shop.example': ['127.0.0.1'] };
    stubResolver(names);
    const call = newCall();
    await call(`http://shop.example:${old.port}`);

    names['shop.example'] = ['127.0.0.2'];
    await call(`http://shop.example:${old.port}`);

    expect([old.requests(), moved.requests()]).toEqual([1, 1]);
    await until(() => old.sockets[0].destroyed);
  });

  test('outlasts the closing of the client only until its call has ended', async () => {
    const server = await rawServer(() => {});
    const call = newCall();
    const exchange = call(server.url);
    await until(() => server.requests() === 1);

    await call.close();
    acknowledge(server.sockets[0]);

    expect((await exchange).result.status).toBe(204);
    await until(() => server.sockets[0].destroyed);
  });
});

describe('a host with several addresses', () => {
  /** Dials a real server by a route that holds each address up until the test lets it through or fails it. */
  async function dialHeldUp(addresses) {
    const server = await rawServer(acknowledge);
    const held = {};
    const route = (address, port, signal) =>
      new Promise((resolve, reject) => {
        held[address] = { signal, reject, letThrough: () => resolve(directRoute('127.0.0.1', port, signal)) };
      });
    const deadline = new Deadline(60_000);
    const request = { route, target: parseTarget(server.url), addresses, connectTimeoutMs: 60_000, deadline };
    return { held, dialled: dial({ ...request, onReached() {} }).finally(() => deadline.cancel()) };
  }

  test('is reached at a distant first address, although the second was tried beside it', async () => {
    const { held, dialled } = await dialHeldUp(['first', 'second']);
    await until(() => held.second);

    held.first.letThrough();

    expect((await dialled).address).toBe('first');
    expect(held.second.signal.aborted).toBe(true);
  });

  test('is reached at the last when the first hangs and the second refuses', async () => {
    const { held, dialled } = await dialHeldUp(['first', 'second', 'third']);
    (await until(() => held.second)).reject(new Error('refused'));

    (await until(() => held.third)).letThrough();

    expect((await dialled).address).toBe('third');
    expect(held.first.signal.aborted).toBe(true);
  });
});

test('500 calls at once each get their own answer', async () => {
  const { url, requests } = (await httpReceivers()).add(({ body }) => ({ status: 200, body }));
  const bodies = Array.from({ length: 500 }, (_, at) => String(at));
  const [call, receiver] = [newCall(), receiverAt(url)];

  const exchanges = await Promise.all(bodies.map((body) => call(receiver, { body })));

  expect(exchanges.map(({ result }) => result.body)).toEqual(bodies);
  expect(requests).toHaveLength(500);
});

test('no more than 1,024 connections lie idle, and the earliest hosts lose theirs', () => {
  const idle = createIdleConnections();

  const sockets = Array.from({ length: 1030 }, (_, at) => {
    const socket = new Socket();
    const connection = { socket, address: '127.0.0.1', close: () => socket.destroy() };
    idle.track(`host ${at}`, connection);
    idle.put(`host ${at}`, connection);
    return socket;
  });

  expect(sockets.flatMap(({ destroyed }, at) => (destroyed ? [at] : []))).toEqual([0, 1, 2, 3, 4, 5]);
  expect(idle.take('host 6', ['127.0.0.1']).socket).toBe(sockets[6]);
});
