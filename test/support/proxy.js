const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { freePort } = require('./free-port');

/**
 * An egress proxy on loopback, which tunnels to loopback and nowhere else. `tunnels` holds the `host:port` of each
 * CONNECT that had the right credentials. `answerWith(status)` turns the next ones down, `'hang'` leaves them
 * unanswered, and `200` lets them through again. `close()` cuts the tunnels and refuses connections, until `reopen()`.
 */
async function startProxy({ user, password } = {}) {
  const expected = user && `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
  const tunnels = [];
  const sockets = new Set();
  let answer = 200;

  const server = http.createServer().on('connect', ({ url, headers }, client) => {
    const refuse = (status) => client.end(`HTTP/1.1 ${status} ${http.STATUS_CODES[status]}\r\n\r\n`);
    sockets.add(client.on('error', () => client.destroy()));
    if (headers['proxy-authorization'] !== expected) return refuse(407);
    tunnels.push(url);
    const [, host, port] = /^(127\.\d+\.\d+\.\d+):(\d+)$/.exec(url) ?? [];
    if (answer === 'hang') return;
    if (answer !== 200 || !host) return refuse(host ? answer : 403);

    const upstream = net.connect(Number(port), host, () => {
      client.write('HTTP/1.1 200 Connection established\r\n\r\n');
      client.pipe(upstream).pipe(client);
    });
    upstream.on('error', () => (client.bytesWritten === 0 ? refuse(502) : client.destroy()));
    client.on('close', () => upstream.destroy());
  });
  const listenPort = await freePort();
  const listen = () => once(server.listen(listenPort, '127.0.0.1'), 'listening');
  await listen();

  const credentials = user ? `${encodeURIComponent(user)}:${encodeURIComponent(password)}@` : '';
  return {
    url: `http://${credentials}127.0.0.1:${listenPort}`,
    tunnels,
    answerWith: (next) => void (answer = next),
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
    reopen: listen,
  };
}

module.exports = { startProxy };
