// `hookline start` on a PostgreSQL server of its own, which it reaches through a relay.
const { once } = require('node:events');
const net = require('node:net');
const { fillPostgres } = require('../chaos/full-store');
const { startPostgres } = require('../support/postgres');
const { useScenarios } = require('../support/scenario');
const { until } = require('../support/until');
const { holdCalls } = require('./held-call');

/** After `goSilent()` the connections that are open stay open and carry nothing, as when their host has vanished. */
async function startRelay(port) {
  const sockets = [];
  const server = net.createServer({ noDelay: true }, (near) => {
    const far = net.connect({ port, host: '127.0.0.1', noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.push(from);
      from.on('error', () => to.destroy()).pipe(to);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: server.address().port,
    goSilent: () => sockets.forEach((socket) => socket.unpipe()),
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

let postgres;
let relay;
let databaseUrl;

const scenario = useScenarios(async () => {
  postgres = await startPostgres();
  databaseUrl = await postgres.createDatabase();
  const url = new URL(databaseUrl);
  relay = await startRelay(Number(url.port));
  url.port = relay.port;
  return { env: { DATABASE_URL: url.href } };
});

afterAll(async () => {
  relay.close();
  await postgres.stop();
});

const statusOf = async (path) => (await fetch(scenario.service.url + path)).status;

async function tryToPublish({ api, tenantId: tenant_id }) {
  const answer = await api.request('POST', '/v1/events', { tenant_id, id: 'refused', type: 'a', data: {} });
  return [answer.status, answer.body.code];
}

async function expectAllWellAgain(held) {
  for (const call of held) await call.expectDeliveredAfter(1);
  const { deliveryId } = await until(() => held[0].publish({ id: 'refused' }));
  expect(await held[0].ended(deliveryId)).toMatchObject({ status: 'delivered', attempt_count: 1 });
}

test('while it is down a publisher gets 503, and answers that came meanwhile are recorded later', async () => {
  const held = await holdCalls(scenario);
  await postgres.crash();
  for (const call of held) call.answer(204);
  expect(await tryToPublish(held[0])).toEqual([503, 'unavailable']);
  expect([await statusOf('/healthz'), await statusOf('/readyz')]).toEqual([200, 503]);

  await postgres.restart();
  await expectAllWellAgain(held);
  expect(await statusOf('/readyz')).toBe(200);
});

test('while it is full a publisher gets 503, and the log can still be read', async () => {
  const held = await holdCalls(scenario);
  const makeRoom = await fillPostgres(databaseUrl);
  for (const call of held) call.answer(204);
  expect(await tryToPublish(held[0])).toEqual([503, 'unavailable']);
  expect((await held[0].api.get(`${held[0].path}/deliveries`)).data).toMatchObject([{ status: 'pending' }]);

  await makeRoom();
  await expectAllWellAgain(held);
});

test('when its connections go silent, as in a failover, a publisher gets 503 and new ones are made', async () => {
  const held = await holdCalls(scenario);
  relay.goSilent();
  for (const call of held) call.answer(204);
  expect(await tryToPublish(held[0])).toEqual([503, 'unavailable']);
  await expectAllWellAgain(held);
});
