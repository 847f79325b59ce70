const net = require('node:net');
const { Deadline } = require('../../dist/core/destinations/network/deadline');
const { freePort } = require('../support/free-port');
const { until } = require('../support/until');
const { failure, httpReceivers, newCall, rawServer, SHORT_MS, stubResolver } = require('./calling');

describe('dns', () => {
  test.each([
    ['ENOTFOUND', 'no such name (ENOTFOUND)'],
    ['ETIMEOUT', 'the name server did not respond'],
    [[], 'it has no address'],
    ['hang', `no response within ${SHORT_MS} ms`],
  ])('is a resolver that gives %j, and the next call asks again', async (found, cause) => {
    const url = (await httpReceivers()).add().url.replace('127.0.0.1', 'shop.example');
    const names = { 'shop.example': found };
    stubResolver(names);
    const call = newCall();

    const { result } = await call(url, found === 'hang' && { timeoutMs: SHORT_MS });
    expect(result).toEqual(failure('dns', `Could not resolve shop.example: ${cause}`));

    names['shop.example'] = ['127.0.0.1'];
    expect((await call(url)).result.status).toBe(204);
  });

  test('a burst of calls to one name shares a lookup', async () => {
    const asked = stubResolver({});
    const call = newCall();

    await Promise.all(Array.from({ length: 50 }, () => call('https://shop.example')));

    expect(asked).toEqual(['shop.example']);
  });
});

describe('connect_failed', () => {
  test('is a closed port', async () => {
    const port = await freePort();

    expect(await newCall()(`http://127.0.0.1:${port}`)).toMatchObject({
      result: failure('connect_failed', `127.0.0.1:${port}: the connection was refused`),
      sentAt: null,
    });
  });

  test.each(['connectTimeoutMs', 'timeoutMs'])('is a handshake that outlasts %s', async (limit) => {
    const server = await rawServer(() => {});

    const { result } = await newCall()(`https://127.0.0.1:${server.port}`, { [limit]: SHORT_MS });

    expect(result).toEqual(failure('connect_failed', 'in time'));
    await until(() => server.sockets[0].destroyed);
  });
});

describe('timeout', () => {
  const every20Ms = (text) => (socket) => {
    const timer = setInterval(() => socket.write(text), 20);
    socket.on('close', () => clearInterval(timer));
  };

  test.each([
    ['says nothing', () => {}],
    ['repeats 102 Processing', every20Ms('HTTP/1.1 102 Processing\r\n\r\n')],
    ['drips its headers', (socket) => socket.write('HTTP/1.1 200 OK\r\n', () => every20Ms('A: b\r\n')(socket))],
  ])('is a receiver that %s, and closes the connection', async (_, misbehave) => {
    const server = await rawServer(misbehave);

    const { result, remoteIp, durationMs } = await newCall()(server.url, { timeoutMs: SHORT_MS });

    expect(result).toEqual(failure('timeout', `no response within ${SHORT_MS} ms`));
    expect(remoteIp).toBe('127.0.0.1');
    expect(durationMs).toBeGreaterThan(SHORT_MS / 2);
    await until(() => server.sockets[0].destroyed);
  });

  test('is not an answer that came while this process stood still', async () => {
    const server = await rawServer((socket) => {
      socket.write('HTTP/1.1 204 No Content\r\n\r\n');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2 * SHORT_MS);
    });

    expect((await newCall()(server.url, { timeoutMs: SHORT_MS })).result.status).toBe(204);
  });

  test('ends a call that a long freeze caught before its request went out, and nothing is sent', async () => {
    const receiver = (await httpReceivers()).add();
    const call = newCall();
    await call(receiver.url);

    const caught = call(receiver.url, { timeoutMs: SHORT_MS });
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, SHORT_MS + 2100);
    expect(await caught).toMatchObject({ result: { kind: 'failure' }, sentAt: null });
    await call(receiver.url);
    expect(receiver.requests).toHaveLength(2);
  });

  test('cannot follow once its deadline is cancelled', async () => {
    const [cancelled, later] = [new Deadline(1), new Deadline(20)];
    cancelled.cancel();

    await until(() => later.expired);

    expect(cancelled.expired).toBe(false);
  });
});

describe('transport', () => {
  test.each([
    ['closes the connection', (socket) => socket.end(), 'other side closed'],
    ['resets the connection', (socket) => socket.resetAndDestroy(), 'the connection was reset'],
    ['speaks another protocol', (socket) => socket.write('SSH-2.0-OpenSSH_9.6\r\n'), 'HTTP/1.1 protocol'],
    ['switches protocol', (socket) => socket.write('HTTP/1.1 101 Go\r\nUpgrade: x\r\nConnection: upgrade\r\n\r\n'), ''],
    ['stops among its headers', (socket) => socket.end('HTTP/1.1 200 OK\r\nServer: a'), 'other side closed'],
    ['stops after a 100 Continue', (socket) => socket.end('HTTP/1.1 100 Continue\r\n\r\n'), 'other side closed'],
  ])('is a receiver that %s, and is sent once', async (_, misbehave, cause) => {
    const server = await rawServer(misbehave);

    expect((await newCall()(server.url)).result).toEqual(failure('transport', cause));
    expect(server.requests()).toBe(1);
  });
});

describe('our own trouble is thrown, not put down to the receiver', () => {
  test('when the resolver has no memory', async () => {
    stubResolver({ 'shop.example': 'ENOMEM' });

    await expect(newCall()('https://shop.example')).rejects.toMatchObject({
      name: 'OwnTrouble',
      cause_kind: 'resources',
    });
  });

  test('when the process has no file left for a socket', async () => {
    const { url } = (await httpReceivers()).add();
    const noFiles = Object.assign(new Error('connect EMFILE'), { code: 'EMFILE' });
    jest.spyOn(net, 'connect').mockImplementation(() => new net.Socket().destroy(noFiles));

    await expect(newCall()(url)).rejects.toMatchObject({
      cause_kind: 'resources',
      message: expect.stringContaining('run out of open files'),
    });
  });
});
