const { Resolver } = require('node:dns/promises');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { createDestination } = require('../../dist/core/destinations/create-destination');
const { Deadline } = require('../../dist/core/destinations/network/deadline');
const { createLookUp } = require('../../dist/core/destinations/network/name-lookup');
const { freePort } = require('../support/free-port');
const { startNameServer } = require('../support/name-server');
const { until } = require('../support/until');
const { closedAfterTest, guardWith, rawServer, receiverAt, stubResolver } = require('./calling');

const KUBERNETES = 'search shop.svc.cluster.local svc.cluster.local cluster.local\noptions ndots:5 # the default\n';

/** A lookup that has these two files, and asks only a name server of the test's own. */
async function machineWith(addressesOf, { hosts = '', resolvConf = '' } = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-names-'));
  const files = { hostsFile: path.join(folder, 'hosts'), resolvConf: path.join(folder, 'resolv.conf') };
  fs.writeFileSync(files.hostsFile, hosts);
  fs.writeFileSync(files.resolvConf, resolvConf);
  const server = closedAfterTest(await startNameServer(addressesOf));
  const resolver = new Resolver();
  resolver.setServers([server.address]);
  closedAfterTest({ close: () => resolver.cancel() });
  closedAfterTest({ close: () => fs.rmSync(folder, { recursive: true }) });
  const lookUp = createLookUp({ ...files, newResolver: () => resolver });

  function addresses(host) {
    const deadline = new Deadline(60_000);
    return lookUp(host, deadline).finally(() => deadline.cancel());
  }
  return { addresses, asked: server.asked, hostsFile: files.hostsFile };
}

test('a healthy name resolves while 150 others still wait for their name server', async () => {
  const { addresses, asked } = await machineWith((name) => (name.startsWith('silent') ? 'hang' : ['127.0.0.7']));
  const ended = jest.fn();
  for (let number = 0; number < 150; number++) {
    addresses(`silent-${number}.example`).then(ended, ended);
    await until(() => asked.length > number, { everyMs: 1 });
  }

  expect(await addresses('shop.example')).toEqual(['127.0.0.7']);
  expect(ended).not.toHaveBeenCalled();
});

test('a name server that ignores IPv6 queries does not hold up the IPv4 addresses', async () => {
  const { addresses } = await machineWith((_, isIpv4) => (isIpv4 ? ['127.0.0.7'] : 'hang'));

  expect(await addresses('shop.example')).toEqual(['127.0.0.7']);
});

test('the hosts file comes first, and its changes are followed', async () => {
  const hosts =
    '127.0.0.1\tlocalhost\r\n::1 localhost ip6-localhost\n# 127.0.0.9 db\n127.0.0.5 DB db.internal # ours\n';
  const { addresses, asked, hostsFile } = await machineWith(() => ['127.0.0.7'], { hosts });

  expect(await addresses('localhost')).toEqual(['127.0.0.1', '::1']);
  expect([await addresses('db'), await addresses('db.internal.')]).toEqual([['127.0.0.5'], ['127.0.0.5']]);
  expect(asked).toEqual([]);

  fs.writeFileSync(hostsFile, '127.0.0.6 db');
  await until(async () => (await addresses('db'))[0] === '127.0.0.6');
});

test.each(['localhost', 'shop.localhost'])('%s is loopback even with no hosts file', async (name) => {
  const { addresses, asked } = await machineWith(() => ['127.0.0.7']);

  expect([await addresses(name), asked]).toEqual([['127.0.0.1'], []]);
});

test.each([
  ['orders', KUBERNETES, ['orders.shop.svc.cluster.local']],
  ['orders.shop', KUBERNETES, ['orders.shop.shop.svc.cluster.local', 'orders.shop.svc.cluster.local']],
  ['shop.example.', KUBERNETES, ['shop.example']],
  ['shop.example', 'search corp.example', ['shop.example']],
  ['shop.example', 'search corp.example\noptions ndots:2', ['shop.example.corp.example', 'shop.example']],
  ['receiver', 'search corp.example\noptions ndots:0', ['receiver']],
])('%s is searched for as resolv.conf says (%#)', async (host, resolvConf, expected) => {
  const known = ['orders.shop.svc.cluster.local', 'shop.example', 'receiver'];
  const { addresses, asked } = await machineWith((name) => (known.includes(name) ? ['127.0.0.7'] : null), {
    resolvConf,
  });

  expect(await addresses(host)).toEqual(['127.0.0.7']);
  expect([...new Set(asked)]).toEqual(expected);
});

test('a name that is in no search domain is reported as it was written', async () => {
  const { addresses } = await machineWith(() => null, { resolvConf: KUBERNETES });

  await expect(addresses('shop.example')).rejects.toThrow('Could not resolve shop.example: no such name');
});

test('reaching a receiver says how far a connection gets, and sends nothing', async () => {
  const server = await rawServer(() => {});
  stubResolver({ 'shop.example': ['127.0.0.1'] });
  const destination = createDestination({ guard: guardWith({ allowNetworks: ['127.0.0.1'] }), proxyUrl: null });
  const hosts = [
    `shop.example:${server.port}`,
    'other.example',
    `127.0.0.1:${await freePort()}`,
    `127.0.0.2:${server.port}`,
  ];

  const results = await Promise.all(hosts.map((host) => destination.reach(receiverAt(`https://${host}/`), 60_000)));

  expect(results).toEqual(['reached', 'dns', 'connect_failed', 'refused_by_guard']);
  await until(() => server.sockets[0]?.destroyed);
  expect(server.sockets[0].bytesRead).toBe(0);
});
