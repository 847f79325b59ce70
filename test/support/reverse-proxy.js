const { once } = require('node:events');
const http = require('node:http');
const https = require('node:https');

/**
 * An HTTPS server on loopback that passes what is under `prefix` to a loopback port, without the prefix and with the
 * upstream's own Host, as nginx does by default. Any other path gets a 404, and is kept in `strays`.
 */
async function startReverseProxy({ identity, prefix, upstreamPort }) {
  const strays = [];
  const server = https.createServer(identity, (request, response) => {
    if (!request.url.startsWith(prefix)) {
      strays.push(request.url);
      return void response.writeHead(404).end();
    }
    const options = {
      host: '127.0.0.1',
      port: upstreamPort,
      method: request.method,
      path: request.url.slice(prefix.length) || '/',
      headers: { ...request.headers, host: `127.0.0.1:${upstreamPort}` },
    };
    const upstream = http.request(options, (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers)));
    request.pipe(upstream.on('error', () => response.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `https://127.0.0.1:${server.address().port}${prefix}`;
  return { url, strays, close: () => server.close().closeAllConnections() };
}

module.exports = { startReverseProxy };
