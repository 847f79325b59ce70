const { once } = require('node:events');
const net = require('node:net');

/** Gives an address that leads to a loopback port, but with this round-trip time, as if that were in another zone. */
async function distantAddress(port, roundTripMs) {
  function forward(from, to) {
    const afterDelay = (act) => setTimeout(act, roundTripMs / 2);
    from.on('data', (chunk) => afterDelay(() => to.write(chunk)));
    from.on('close', () => afterDelay(() => to.destroy()));
    from.on('error', () => from.destroy());
  }
  const server = net.createServer({ noDelay: true }, (client) => {
    const upstream = net.connect({ host: '127.0.0.1', port, noDelay: true });
    forward(client, upstream);
    forward(upstream, client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `127.0.0.1:${server.address().port}`;
}

module.exports = { distantAddress };
