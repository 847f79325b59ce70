const { Resolver } = require('node:dns/promises');
const { once } = require('node:events');
const net = require('node:net');
const { createAddressGuard } = require('../../dist/core/destinations/network/address-guard');
const { startService } = require('../support/service');

describe('with no network allowed', () => {
  let service;
  const connected = jest.fn((socket) => socket.destroy());
  const listener = net.createServer(connected);

  beforeAll(async () => {
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    service = await startService({ env: { HOOKLINE_ALLOW_NETWORKS: undefined } });
  });
  afterAll(async () => {
    listener.close();
    await service?.stop();
  });

  test.each([
    '127.0.0.1',
    '[::ffff:127.0.0.1]',
    '2130706433',
    '0x7f.1',
    '0177.0.0.1',
    '127.1',
    '①②⑦.0.0.1',
    'LOCALHOST',
    'shop.example@127.0.0.1',
  ])('loopback written as %s is refused, naming the setting, and no connection is made', async (host) => {
    const url = `https://${host}:${listener.address().port}/`;
    const { status, body } = await service.api.request('POST', '/v1/webhook-endpoints', { url });
    expect([status, body.code, body.field]).toEqual([422, 'url_not_allowed', 'url']);
    expect(body.detail).toContain('HOOKLINE_ALLOW_NETWORKS');
    expect(connected).not.toHaveBeenCalled();
  });
});

// A service is never given a public address, even a stubbed one. The guard alone only judges, and connects to nothing.
describe('names with public addresses', () => {
  const PUBLIC = '93.184.215.14';
  function refusalOf(host, addresses) {
    jest.spyOn(Resolver.prototype, 'resolve4').mockResolvedValue(addresses);
    jest.spyOn(Resolver.prototype, 'resolve6').mockResolvedValue([]);
    return createAddressGuard({ allowNetworks: [], allowHttp: false, ownServices: [] }).refusalOf(`https://${host}/`);
  }
  afterEach(() => jest.restoreAllMocks());

  test.each(['fd-shop.example', 'fe80.example', '127.shop.example', 'localhost.shop.example'])(
    '%s is allowed',
    async (host) => {
      expect(await refusalOf(host, [PUBLIC])).toBeNull();
    },
  );

  test('one private address among them is refused', async () => {
    expect(await refusalOf('shop.example', [PUBLIC, '10.0.0.1'])).toMatch(/10\.0\.0\.1/);
  });
});
