const { randomUUID } = require('node:crypto');
const { createAuthority } = require('../support/certificates');
const { startKafka } = require('../support/kafka');
const { describeBehaviours } = require('./behaviours');
const { describeBrokerTroubles, times } = require('./broker-troubles');
const { ACKNOWLEDGED, failure, useDirectSend } = require('./direct-send');

const authority = createAuthority();
let server;
beforeAll(async () => (server = await startKafka({ tls: authority.server(), namedHost: 'named.test' })));
afterAll(() => server?.stop());

function newInbox() {
  const topic = randomUUID();
  let isOpen = false;
  const destination = ({ host = '127.0.0.1', secure = false, ...sasl } = {}) => ({
    type: 'kafka',
    brokers: [`${host}:${server.ports[secure ? 'tls' : 'sasl']}`],
    topic,
    tls: secure,
    sasl: { username: 'sender', password: server.password, ...sasl },
  });
  return {
    destination,
    fields: { destination: destination() },
    withoutLogin: (...ports) => ({ type: 'kafka', brokers: ports.map((port) => `127.0.0.1:${port}`), topic }),
    async open({ partitions, configs } = {}) {
      await server.createTopic(topic, { partitions, configs: { 'max.message.bytes': 100_000, ...configs } });
      isOpen = true;
    },
    messages: async () => (isOpen ? server.read(topic) : []),
  };
}

async function openInbox(options) {
  const inbox = newInbox();
  await inbox.open(options);
  return inbox;
}

describe('behaviours', () => {
  describeBehaviours({ failure: 'unroutable', newInbox });
});

describe('sending', () => {
  const direct = useDirectSend();
  const { connect, sendOnce, listen, names } = direct;

  test("the ordering key is the record's key, and picks the partition that Kafka's Java client would", async () => {
    const inbox = await openInbox({ partitions: 7 });
    const send = connect().endpoint(inbox.destination());
    for (const orderingKey of ['21', 'foobar', 'abc', '', null])
      expect(await send({ orderingKey })).toMatchObject(ACKNOWLEDGED);

    // Their hashes, as Kafka's own Utils.murmur2 gives them.
    const [of21, ofFoobar, ofAbc] = [-973932308, -790332482, 479470107].map((hash) => (hash & 0x7fffffff) % 7);
    const partitions = new Map((await inbox.messages()).map(({ key, partition }) => [key, partition]));
    expect(['21', 'foobar', 'abc'].map((key) => partitions.get(key))).toEqual([of21, ofFoobar, ofAbc]);
    expect([partitions.has(''), partitions.has(null)]).toEqual([true, true]);
  });

  test('records that fit one by one all arrive, though together they are more than the topic takes', async () => {
    const inbox = await openInbox({ configs: { 'max.message.bytes': 2000 } });
    const send = connect().endpoint(inbox.destination());
    for (const outcome of await times(30, () => send({ body: 'x'.repeat(1000) })))
      expect(outcome).toMatchObject(ACKNOWLEDGED);
    expect(await inbox.messages()).toHaveLength(30);
  });

  test('a compacted topic refuses a record with no key, and takes the one beside it', async () => {
    const inbox = await openInbox({ configs: { 'cleanup.policy': 'compact' } });
    const send = connect().endpoint(inbox.destination());
    const outcomes = await Promise.all([send(), send({ orderingKey: 'a' })]);
    expect(outcomes).toMatchObject([failure('message_refused', 'without key'), ACKNOWLEDGED]);
  });

  test.each(['plain', 'scram-sha-256', 'scram-sha-512'])(
    '%s logs in with the right password only',
    async (mechanism) => {
      const inbox = await openInbox();
      expect(await sendOnce(inbox.destination({ mechanism }))).toMatchObject(ACKNOWLEDGED);
      expect(await sendOnce(inbox.destination({ mechanism, password: 'wrong' }))).toMatchObject(
        failure('login_failed', mechanism),
      );
    },
  );

  test('a user without rights, and a login or TLS that the port does not expect, each say so', async () => {
    const inbox = await openInbox();
    const { plain, sasl, tls } = server.ports;
    expect(await sendOnce(inbox.withoutLogin(plain))).toMatchObject(ACKNOWLEDGED);
    expect(await sendOnce(inbox.destination({ username: 'stranger' }))).toMatchObject(
      failure('login_failed', 'may not write'),
    );
    expect(await sendOnce(inbox.withoutLogin(sasl))).toMatchObject(failure('login_failed', 'give sasl'));
    expect(await sendOnce(inbox.withoutLogin(tls))).toMatchObject(failure('connect_failed', 'set tls'));
    const needlessLogin = { ...inbox.destination(), ...inbox.withoutLogin(plain) };
    expect(await sendOnce(needlessLogin)).toMatchObject(failure('login_failed', 'no SASL login'));
  });

  test('a bootstrap server that is silent does not hold up the others', async () => {
    const [inbox, silent] = [await openInbox(), await listen()];
    expect(await sendOnce(inbox.withoutLogin(silent.port, server.ports.plain))).toMatchObject(ACKNOWLEDGED);
  });

  test('the address guard checks a broker that another broker names', async () => {
    const inbox = await openInbox();
    const forbidden = await listen(null, { host: '127.0.0.2', port: server.ports.named });
    const send = connect().endpoint(inbox.withoutLogin(server.ports.named));
    expect(await send()).toMatchObject(failure('dns', 'named.test'));
    names.set('named.test', '127.0.0.2');
    expect(await send()).toMatchObject(failure('ssrf_rejected', 'named.test resolves to 127.0.0.2'));
    names.set('named.test', '127.0.0.1');
    expect(await send()).toMatchObject(ACKNOWLEDGED);
    expect(forbidden.sockets).toEqual([]);
  });

  describeBrokerTroubles({ server: () => server, port: () => server.ports.sasl, ca: authority.ca, newInbox }, direct);
});
