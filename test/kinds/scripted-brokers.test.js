// RabbitMQ and Kafka destinations against servers that the test plays itself.
const fc = require('fast-check');
const { until } = require('../support/until');
const { ACKNOWLEDGED, failure, useDirectSend } = require('./direct-send');
const { responses, scriptedKafka } = require('./scripted-kafka');

const { connect, sendOnce, listen } = useDirectSend();
const kafkaAt = ({ port }, fields) => ({ type: 'kafka', brokers: [`127.0.0.1:${port}`], topic: 't', ...fields });
const rabbitMqAt = ({ port }) => ({ type: 'rabbitmq', url: `amqp://user:secret@127.0.0.1:${port}` });
const [NOT_LEADER, NOT_ENOUGH_REPLICAS] = [6, 19];
const someBytes = fc.uint8Array({ maxLength: 60 }).map((bytes) => Buffer.from(bytes));
const RUNS = { seed: 17, numRuns: 40 };

describe.each([
  ['rabbitmq', rabbitMqAt],
  ['kafka', kafkaAt],
])('%s', (_, destinationAt) => {
  test('a server that never responds fails the send at the connect timeout, and is left', async () => {
    const silent = await listen((socket) => socket.resume());
    expect(await sendOnce(destinationAt(silent), { connectTimeoutMs: 200 })).toMatchObject(
      failure('connect_failed', ''),
    );
    await until(() => silent.sockets.every((socket) => socket.destroyed));
  });

  test('a web server on the port is named as the wrong server, and is not quoted', async () => {
    const web = await listen((socket) => socket.resume().end('HTTP/1.1 400 Private\r\n\r\n'));
    const outcome = await sendOnce(destinationAt(web));
    expect(outcome).toMatchObject(failure('connect_failed', 'check the port'));
    expect(outcome.message).not.toContain('Private');
  });

  test('whatever bytes a server sends, the send fails and nothing throws', () =>
    fc.assert(
      fc.asyncProperty(someBytes, async (bytes) => {
        const server = await listen((socket) => socket.resume().end(bytes));
        expect((await sendOnce(destinationAt(server))).kind).toBe('failed');
      }),
      RUNS,
    ));
});

describe('kafka', () => {
  const scram = { sasl: { mechanism: 'scram-sha-256', username: 'user', password: 'secret' } };

  test('it asks for all in-sync replicas, and too few of them is a failure', async () => {
    const acks = [];
    function produce(request) {
      // The field follows the header, the client's id and a null transaction id.
      acks.push(request.readInt16BE(8 + 2 + 'hookline'.length + 2));
      return responses.produce(NOT_ENOUGH_REPLICAS);
    }
    const outcome = await sendOnce(kafkaAt(await listen(scriptedKafka({ produce }))));
    expect(outcome).toMatchObject(failure('broker_unavailable', 'Fewer replicas are in sync'));
    expect(acks).toEqual([-1]);
  });

  test('a send follows a leader that has stepped down or left, but only once', async () => {
    let leader;
    const produce = (self) => () => responses.produce(leader === self() ? 0 : NOT_LEADER);
    const first = await listen(scriptedKafka({ produce: produce(() => first) }));
    const second = await listen(scriptedKafka({ produce: produce(() => second) }));
    const sender = connect();
    const send = sender.endpoint(
      kafkaAt(await listen(scriptedKafka({ metadata: () => responses.metadata(leader.port) }))),
    );
    for (leader of [first, second]) expect(await send()).toMatchObject(ACKNOWLEDGED);

    await sender.close();
    second.close();
    leader = first;
    expect(await send()).toMatchObject(ACKNOWLEDGED);

    const refusals = jest.fn(() => responses.produce(NOT_LEADER));
    leader = await listen(scriptedKafka({ produce: refusals }));
    expect(await sendOnce(kafkaAt(leader))).toMatchObject(failure('broker_unavailable', 'no leader'));
    expect(refusals).toHaveBeenCalledTimes(2);
  });

  test.each([
    [0, '127.0.0.1'],
    [70_000, '127.0.0.1'],
    [null, ''],
    [null, 'a@127.0.0.1'],
  ])('a broker named by port %j and host %j is a failure', async (port, host) => {
    const server = await listen(scriptedKafka({ metadata: () => responses.metadata(port ?? server.port, host) }));
    expect(await sendOnce(kafkaAt(server))).toMatchObject(failure('broker_unavailable', 'malformed address'));
  });

  test('a connection is replaced before its session ends', async () => {
    const server = await listen(scriptedKafka({ saslAuthenticate: () => responses.saslAuthenticate('', 100) }));
    const send = connect().endpoint(kafkaAt(server, { sasl: { username: 'user', password: 'secret' } }));
    await until(async () => (await send()).kind === 'acknowledged' && server.sockets.length > 2);
    await until(() => server.sockets[0].destroyed);
    expect(await send()).toMatchObject(ACKNOWLEDGED);
  });

  test('a login that would cost too much, or whose challenge is malformed, fails', async () => {
    const challenged = async (challenge) => {
      const saslAuthenticate = (request) =>
        responses.saslAuthenticate(challenge(/r=[\w-]+/.exec(request.toString('latin1'))[0]));
      return sendOnce(kafkaAt(await listen(scriptedKafka({ saslAuthenticate })), scram));
    };
    expect(await challenged((nonce) => `${nonce},s=c2FsdA==,i=20000`)).toMatchObject(
      failure('login_failed', 'iterations'),
    );
    expect(await challenged(() => 'nonsense')).toMatchObject(failure('transport', 'as Kafka does'));
  });

  test('whatever the body of a response, the send ends and nothing throws', () =>
    fc.assert(
      fc.asyncProperty(
        fc.constantFrom('apiVersions', 'saslHandshake', 'saslAuthenticate', 'produce'),
        someBytes,
        async (name, body) => {
          const server = await listen(scriptedKafka({ [name]: () => body }));
          const fields = name.startsWith('sasl') ? scram : {};
          expect((await sendOnce(kafkaAt(server, fields))).kind).toBe('failed');
        },
      ),
      RUNS,
    ));
});
