const { gzipSync } = require('node:zlib');
const { until } = require('../support/until');
const { httpReceivers, newCall, rawServer } = require('./calling');

const OK = 'HTTP/1.1 200 OK\r\n';

async function resultOf(answer) {
  const { url, requests } = (await httpReceivers()).add(answer);
  const exchange = await newCall()(url);
  expect(requests).toHaveLength(1);
  return exchange.result;
}

async function rawResultOf(onRequest) {
  const server = await rawServer(onRequest);
  const exchange = await newCall()(server.url);
  expect(server.requests()).toBe(1);
  return exchange.result;
}

test.each([200, 201, 202, 204, 299, 400, 401, 410, 429, 503, 999])('HTTP %i is reported as it is', async (status) => {
  expect(await resultOf(status)).toMatchObject({ kind: 'response', status });
});

test.each([301, 302, 307, 308])('a %i is not followed', async (status) => {
  const elsewhere = (await httpReceivers()).add(200);

  expect(await resultOf({ status, headers: { location: elsewhere.url } })).toMatchObject({ status });
  expect(elsewhere.requests).toEqual([]);
});

describe('the logged body', () => {
  test.each([
    ['binary', Buffer.from([0x00, 0xff, 0xe2, 0x41]), {}, '���A'],
    ['terminal escapes', 'a\x1b[2J\tb\r\n', {}, 'a�[2J\tb\r\n'],
    ['gzip', gzipSync('fine'), { 'content-encoding': 'gzip' }, 'fine'],
    ['not the gzip that it claims to be', 'plain', { 'content-encoding': 'gzip' }, 'plain'],
    ['gzip of 10 MB', gzipSync(Buffer.alloc(10_000_000, 'a')), { 'content-encoding': 'gzip' }, 'a'.repeat(4096)],
    ['long, and cut inside a character', '日'.repeat(50_000), {}, '日'.repeat(1365)],
    ['long and binary', Buffer.alloc(5000), {}, '�'.repeat(1365)],
  ])('is readable and at most 4 KiB when the answer is %s', async (_, body, headers, logged) => {
    expect(await resultOf({ status: 200, headers, body })).toMatchObject({ status: 200, body: logged });
  });

  test('is what came of a body that is cut short', async () => {
    const result = await rawResultOf((socket) => socket.end(`${OK}Content-Length: 100\r\n\r\nhalf`));

    expect(result).toMatchObject({ status: 200, body: 'half' });
  });

  test('is what came before a malformed chunk', async () => {
    const result = await rawResultOf((socket) => socket.write(`${OK}Transfer-Encoding: chunked\r\n\r\n2\r\nok\r\nzz`));

    expect(result).toMatchObject({ status: 200, body: 'ok' });
  });

  test('runs to the close of an HTTP/1.0 connection', async () => {
    expect(await rawResultOf((socket) => socket.end('HTTP/1.0 200 OK\r\n\r\nold'))).toMatchObject({ body: 'old' });
  });

  test.each([
    ['drips', '.'],
    ['pours', '.'.repeat(50_000)],
  ])('ends, with its connection, though the answer %s for ever', async (_, chunk) => {
    const server = await rawServer((socket) => {
      const timer = setInterval(() => socket.write(chunk), 20);
      socket.on('close', () => clearInterval(timer)).write(`${OK}\r\n.`);
    });

    const { result } = await newCall()(server.url, { timeoutMs: 600_000 });

    expect(result).toMatchObject({ status: 200, body: expect.stringMatching(/^\.{1,4096}$/) });
    await until(() => server.sockets[0].destroyed);
  });
});

describe('the status is kept', () => {
  test.each([
    ['an unasked 100 Continue', `HTTP/1.1 100 Continue\r\n\r\n${OK}Content-Length: 0\r\n\r\n`],
    ['early hints', `HTTP/1.1 102 Processing\r\n\r\nHTTP/1.1 103 Hints\r\nLink: </a>\r\n\r\n${OK}\r\n`],
    ['no reason phrase', 'HTTP/1.1 200\r\nContent-Length: 0\r\n\r\n'],
    ['20 KiB of headers', `${OK}Set-Cookie: ${'a'.repeat(20_000)}\r\nContent-Length: 0\r\n\r\n`],
    ['200 KiB of headers', `${OK}Set-Cookie: ${'a'.repeat(200_000)}\r\nContent-Length: 0\r\n\r\n`],
    ['a malformed header', `${OK}Bad Name: 1\r\nContent-Length: 0\r\n\r\n`],
    ['two lengths', `${OK}Content-Length: 1\r\nContent-Length: 2\r\n\r\nab`],
    ['bare line feeds', 'HTTP/1.1 200 OK\nContent-Length: 0\n\n'],
    ['headers named like properties of an object', `${OK}constructor: a\r\n__proto__: b\r\nContent-Length: 0\r\n\r\n`],
  ])('with %s', async (_, text) => {
    const result = await rawResultOf((socket) => socket.end(text));

    expect(result).toMatchObject({ kind: 'response', status: 200 });
    expect(Object.values(result.headers).filter((value) => typeof value !== 'string')).toEqual([]);
  });

  test('when a 100 Continue and the answer come a byte at a time', async () => {
    const result = await rawResultOf(async (socket) => {
      socket.setNoDelay();
      for (const character of `HTTP/1.1 100 Continue\r\n\r\n${OK}Content-Length: 0\r\n\r\n`) {
        await new Promise((resolve) => socket.write(character, () => setImmediate(resolve)));
      }
    });

    expect(result).toMatchObject({ status: 200 });
  });

  test('when it comes before a large request has been read', async () => {
    const server = await rawServer((socket) => socket.pause().write('HTTP/1.1 413 Big\r\nContent-Length: 0\r\n\r\n'));

    expect((await newCall()(server.url, { body: 'a'.repeat(1_000_000) })).result).toMatchObject({ status: 413 });
  });
});

describe('the logged headers', () => {
  test('join one that is repeated', async () => {
    const { headers } = await resultOf({ status: 429, headers: { 'Retry-After': ['5', '7'] } });

    expect(headers['retry-after']).toBe('5, 7');
  });

  test.each(['X-Odd: a\x01b', 'X-Odd: a\0b\x7f', 'X Odd: 1', 'no colon', 'X-Odd: a\r\n folded'])(
    'are read, with the body, around the line %j',
    async (line) => {
      const text = `HTTP/1.1 429 Sl\x02ow\r\nA: 1\r\n${line}\r\nRetry-After: 7\r\nContent-Length: 2\r\n\r\nno`;

      const result = await rawResultOf((socket) => socket.write(text));

      expect(result).toMatchObject({ status: 429, headers: { a: '1', 'retry-after': '7' }, body: 'no' });
    },
  );

  test('are bounded, and keep Retry-After however late it comes', async () => {
    const filler = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`x-${at}`, 'a'.repeat(3000)]));

    const { headers } = await resultOf({ status: 429, headers: { ...filler, 'retry-after': '5' } });

    expect(headers['retry-after']).toBe('5');
    expect(JSON.stringify(headers).length).toBeLessThan(17_000);
  });
});
