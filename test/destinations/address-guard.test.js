// An address off loopback is only ever put to the guard itself, which opens no connection.
const fc = require('fast-check');
const { parseNetwork } = require('../../dist/core/destinations/network/ip-address');
const { failure, guardWith, httpReceivers, newCall, rawServer, stubResolver } = require('./calling');

const PUBLIC = '93.184.215.14';
const refusalOf = (host, options) => guardWith(options).refusalOf(`https://${host}/hook`);

describe('an address in a URL', () => {
  test.each([
    ['loopback', ['127.0.0.1', '127.1', '2130706433', '0x7f.1', '0177.0.0.1', '127.0.0.1.', '①②⑦.0.0.1', '[::1]']],
    ['loopback', ['[::ffff:127.0.0.1]', '[::ffff:7f00:1]', '[64:ff9b::7f00:1]', '[2002:7f00:1::]']],
    ['private', ['10.0.0.1', '172.16.0.1', '172.31.255.255', '192.168.1.1', '100.64.0.1', '[fd00::1]', '[fc00::1]']],
    ['link-local', ['169.254.1.1', '[fe80::1]']],
    ['multicast', ['224.0.0.1', '[ff02::1]']],
    ['reserved', ['0.0.0.0', '0', '0.1.2.3', '255.255.255.255', '240.0.0.1', '198.18.0.1', '192.0.0.1', '192.0.2.1']],
    ['reserved', ['[::]', '[fec0::1]', '[2001::1]', '[2001:db8::1]', '[64:ff9b:1::1]', '[::ffff:0:7f00:1]']],
  ])('is refused as %s: %j', async (kind, hosts) => {
    for (const host of hosts) {
      expect(await refusalOf(host)).toMatch(
        `a ${kind} address: to allow it, add its network to HOOKLINE_ALLOW_NETWORKS`,
      );
    }
  });

  test('is refused in the obsolete IPv4-compatible form', async () => {
    expect(await refusalOf('[::7f00:1]')).toMatch('HOOKLINE_ALLOW_NETWORKS');
  });

  test.each([PUBLIC, '172.32.0.1', '100.128.0.1', '[2606:4700::1]', `[::ffff:${PUBLIC}]`, `[64:ff9b::${PUBLIC}]`])(
    'is allowed when it is public: %s',
    async (host) => expect(await refusalOf(host)).toBeNull(),
  );

  test('gets the same verdict however an IPv4 address is written or wrapped', async () => {
    const guard = guardWith();
    const firstByte = fc.oneof(fc.constantFrom(0, 10, 100, 127, 169, 172, 192), fc.nat(255));
    const property = fc.asyncProperty(firstByte, fc.uint8Array({ minLength: 3, maxLength: 3 }), async (first, rest) => {
      const bytes = Buffer.from([first, ...rest]);
      const groups = bytes.toString('hex').replace(/^.{4}/, '$&:');
      const wrapped = [`[::ffff:${groups}]`, `[64:ff9b::${groups}]`, `[2002:${groups}::1]`];
      const hosts = [bytes.join('.'), bytes.readUInt32BE(), `0x${bytes.toString('hex')}`, ...wrapped];
      const verdicts = await Promise.all(hosts.map(async (host) => !(await guard.refusalOf(`https://${host}`))));
      expect(new Set(verdicts).size).toBe(1);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe('a name in a URL', () => {
  test('is judged by its addresses, not by its spelling', async () => {
    stubResolver({ 'fd-shop.example': [PUBLIC], 'shop.example': ['10.1.2.3'] });

    expect(await refusalOf('fd-shop.example')).toBeNull();
    expect(await refusalOf('shop.example')).toMatch('shop.example resolves to 10.1.2.3, a private address');
  });

  test('is refused if any one of its addresses is private', async () => {
    stubResolver({ 'mixed.example': [PUBLIC, 'fe80::1%eth0'] });

    expect(await refusalOf('mixed.example')).toMatch('link-local');
  });

  test('may be registered before it exists, with https alone', async () => {
    stubResolver({});

    expect(await refusalOf('soon.example')).toBeNull();
    expect(await guardWith().refusalOf('http://soon.example')).toMatch('HOOKLINE_ALLOW_HTTP');
  });
});

describe('the settings', () => {
  test('plain http needs HOOKLINE_ALLOW_HTTP for a public host, which opens no private one', async () => {
    expect(await guardWith().refusalOf(`http://${PUBLIC}`)).toMatch('HOOKLINE_ALLOW_HTTP=true');
    expect(await guardWith({ allowHttp: true }).refusalOf(`http://${PUBLIC}`)).toBeNull();
    expect(await guardWith({ allowHttp: true }).refusalOf('http://10.0.0.1')).toMatch('private');
  });

  test.each([
    ['10.1.0.0/16', '10.1.255.1', '10.2.0.1'],
    [' 10.1.2.3 ', '[::ffff:10.1.2.3]', '10.1.2.4'],
    ['fd00::/8', '[fd12::1]', '[fc00::1]'],
    ['::ffff:10.0.0.0/104', '10.9.9.9', '192.168.0.1'],
  ])('the network %j allows %s, over http too, and not %s', async (network, inside, outside) => {
    const guard = guardWith({ allowNetworks: [network] });

    expect(await guard.refusalOf(`http://${inside}`)).toBeNull();
    expect(await guard.refusalOf(`https://${outside}`)).toMatch('private');
  });

  test.each(['', 'localhost', '10.0.0.0/33', '10/8', '10.0.0.0/', 'fd00::/129'])('%j is no network', (text) => {
    expect(() => parseNetwork(text)).toThrow(`"${text}" is not a network`);
  });

  test("Hookline's own ports are refused by every way to this machine, whatever is allowed", async () => {
    stubResolver({ 'alias.example': ['127.0.0.1'] });
    const options = { allowNetworks: ['0.0.0.0/0', '::/0'], ownServices: [{ host: '127.0.0.1', port: 7233 }] };

    for (const host of ['127.0.0.1', '127.8.8.8', '0.0.0.0', '[::1]', '[::]', '[::ffff:127.0.0.1]', 'alias.example']) {
      expect(await refusalOf(`${host}:7233`, options)).toMatch("one of Hookline's own services");
    }
    expect(await refusalOf('127.0.0.1:7234', options)).toBeNull();
    expect(await refusalOf(`${PUBLIC}:7233`, options)).toBeNull();
  });

  test('a service on another machine stays refused while its name fails to resolve', async () => {
    const names = { 'temporal.example': ['10.0.0.5'] };
    stubResolver(names);
    const guard = guardWith({ allowNetworks: ['10.0.0.0/8'], ownServices: [{ host: 'temporal.example', port: 7233 }] });

    expect(await guard.refusalOf('http://10.0.0.5:7233')).toMatch('own services');
    names['temporal.example'] = 'ETIMEOUT';
    expect(await guard.refusalOf('http://10.0.0.5:7233')).toMatch('own services');
  });
});

describe('a call', () => {
  test('makes no connection if one address of the name is refused', async () => {
    const server = await rawServer(() => {});
    stubResolver({ 'shop.example': ['127.0.0.1', '127.0.0.2'] });

    const exchange = await newCall({ allowNetworks: ['127.0.0.1'] })(`http://shop.example:${server.port}`);

    expect(exchange).toMatchObject({ result: failure('ssrf_rejected', '127.0.0.2'), remoteIp: null, sentAt: null });
    expect(server.sockets).toEqual([]);
  });

  test('connects to the address that was checked, and checks again although its connection is open', async () => {
    const { url, requests } = (await httpReceivers()).add(204);
    const names = { 'shop.example': ['127.0.0.1'] };
    const asked = stubResolver(names);
    const call = newCall({ allowNetworks: ['127.0.0.1'] });
    const named = url.replace('127.0.0.1', 'shop.example');

    expect(await call(named)).toMatchObject({ result: { status: 204 }, remoteIp: '127.0.0.1' });
    expect(asked).toEqual(['shop.example']);

    names['shop.example'] = ['127.0.0.2'];
    expect((await call(named)).result).toEqual(failure('ssrf_rejected', 'loopback'));
    expect(requests.map(({ headers }) => headers.host)).toEqual([new URL(named).host]);
  });
});
