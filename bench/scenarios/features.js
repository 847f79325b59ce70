const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { pipeline } = require('node:stream');
const { createAuthority } = require('../../test/support/certificates');
const { startReceivers } = require('../../test/support/receiver');
const { startReceiver } = require('../receiver');
const { compareVariations } = require('../variations');

const SCHEMA = {
  type: 'object',
  required: ['seq', 'pad'],
  properties: { seq: { type: 'integer', minimum: 0 }, pad: { type: 'string', pattern: '^[a-z]*$' } },
};

/** An egress proxy that leads only to loopback. */
async function startProxy() {
  const proxy = http.createServer().on('connect', ({ url }, client) => {
    const upstream = net.connect({ host: '127.0.0.1', port: url.split(':').at(-1), noDelay: true });
    upstream.once('connect', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    pipeline(client, upstream, client, () => {});
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${proxy.address().port}`;
}

module.exports = async function* features(sized) {
  const { ca, server, client } = createAuthority();
  const overTls = await startReceiver({ tls: server() });
  const overMutualTls = await startReceiver({ tls: { ...server(), ca, requestCert: true } });
  const tokens = (await startReceivers()).add({ status: 200, body: '{"access_token":"token","expires_in":3600}' });

  yield* compareVariations(sized, [
    { name: 'None of these' },
    { name: 'TLS', traffic: { receiver: overTls, tls: { ca } } },
    { name: 'A client certificate', traffic: { receiver: overMutualTls, tls: { ca, ...client() } } },
    { name: 'OAuth2', traffic: { oauth2: { token_url: tokens.url, client_id: 'bench', client_secret: 'secret' } } },
    { name: 'ed25519 signatures', traffic: { signing: 'ed25519' } },
    { name: 'A filter', traffic: { filter: { seq: { $gte: 0 }, pad: { $exists: true } } } },
    {
      name: 'A JSON Schema',
      prepare: ({ api }) => api.put('/v1/event-types/load.checked', { description: 'Has a schema', schema: SCHEMA }),
      events: { type: 'load.checked' },
    },
    { name: 'A rate limit that is never reached', traffic: { rate_limit: { count: 10_000, per: '1s' } } },
    { name: '`ordered`, 100 keys an endpoint', traffic: { ordered: true }, events: { orderingKeys: 100 } },
    { name: '`ordered`, one key an endpoint', traffic: { ordered: true }, count: 3000 },
    { name: 'An egress proxy', env: { HOOKLINE_PROXY_URL: await startProxy() } },
  ]);
};
