// What must hold for RabbitMQ and Kafka alike when something goes wrong, against the real server.
const { startProxy } = require('../support/proxy');
const { useScenarios } = require('../support/scenario');
const { until } = require('../support/until');
const { ACKNOWLEDGED, failure } = require('./direct-send');

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, n) => make(n)));

/**
 * `broker.server()` is the running server, and `broker.ca` its certificate authority. `broker.newInbox()` is as in
 * behaviours.js, takes messages of up to 100,000 bytes, and also has `destination({ host, secure, password })`.
 */
function describeBrokerTroubles(broker, { connect, sendOnce, listen, names }) {
  async function openInbox() {
    const inbox = broker.newInbox();
    await inbox.open();
    return inbox;
  }

  test('a wrong password is a refused login, and is not quoted', async () => {
    const inbox = await openInbox();
    const outcome = await sendOnce(inbox.destination({ password: 'not-the-password' }));
    expect(outcome).toMatchObject(failure('login_failed', 'refused the user or password'));
    expect(outcome.message).not.toContain('not-the-password');
  });

  test('a wrong password gets no use of the connection that the right one opened', async () => {
    const [inbox, sender] = [await openInbox(), connect()];
    expect(await sender.endpoint(inbox.destination())()).toMatchObject(ACKNOWLEDGED);
    expect((await sender.endpoint(inbox.destination({ password: 'wrong' }))()).errorClass).toBe('login_failed');
    expect(await inbox.messages()).toHaveLength(1);
  });

  test('messages that are too large or go nowhere fail alone, and the others arrive exactly once', async () => {
    const [inbox, sender] = [await openInbox(), connect()];
    const send = sender.endpoint(inbox.destination());
    const sendNowhere = sender.endpoint(broker.newInbox().destination());
    const rounds = await times(40, (n) =>
      Promise.all([send({ body: `${n}` }), send({ body: 'x'.repeat(110_000) }), sendNowhere()]),
    );

    const expected = [ACKNOWLEDGED, failure('message_too_large', 'larger than'), failure('unroutable', ' has no ')];
    for (const outcomes of rounds) expect(outcomes).toMatchObject(expected);
    const arrived = (await inbox.messages()).map(({ body }) => Number(body));
    expect(arrived.toSorted((a, b) => a - b)).toEqual([...rounds.keys()]);
  });

  test("TLS checks the broker's certificate against the endpoint's authority", async () => {
    const inbox = await openInbox();
    const destination = inbox.destination({ secure: true });
    const tls = { ca: broker.ca };
    expect(await sendOnce(destination, {}, { tls })).toMatchObject(ACKNOWLEDGED);
    expect(await sendOnce(destination)).toMatchObject(failure('tls', 'tls.ca'));
    names.set('other.test', '127.0.0.1');
    const underOtherName = inbox.destination({ secure: true, host: 'other.test' });
    expect(await sendOnce(underOtherName, {}, { tls })).toMatchObject(failure('tls', 'another host name'));
    expect(await inbox.messages()).toHaveLength(1);
  });

  test('a name is resolved once for a connection, which goes to the address that was checked', async () => {
    const inbox = await openInbox();
    const forbidden = await listen(null, { host: '127.0.0.2', port: broker.port() });
    let lookups = 0;
    names.set('moving.test', () => (lookups++ === 0 ? '127.0.0.1' : '127.0.0.2'));
    const destination = inbox.destination({ host: 'moving.test' });

    expect(await sendOnce(destination)).toMatchObject({ ...ACKNOWLEDGED, remoteIp: '127.0.0.1' });
    expect(await sendOnce(destination)).toMatchObject(failure('ssrf_rejected', 'resolves to 127.0.0.2'));
    expect(forbidden.sockets).toEqual([]);
  });

  test('endpoints with one login share one connection, which goes through the egress proxy', async () => {
    const proxy = await startProxy();
    try {
      const sender = connect({ proxyUrl: proxy.url });
      const sends = (await times(3, openInbox)).map((inbox) => sender.endpoint(inbox.destination()));
      for (const outcome of await times(300, (n) => sends[n % 3]())) expect(outcome).toMatchObject(ACKNOWLEDGED);
      expect(proxy.tunnels).toEqual([`127.0.0.1:${broker.port()}`]);

      await sender.close();
      proxy.answerWith(403);
      expect(await sends[0]()).toMatchObject(failure('connect_failed', 'egress proxy'));
    } finally {
      proxy.close();
    }
  });

  test('a broker that stands still times the send out, and takes the next once it goes on', async () => {
    const inbox = await openInbox();
    const send = connect().endpoint(inbox.destination());
    expect(await send()).toMatchObject(ACKNOWLEDGED);
    broker.server().freeze();
    try {
      expect(await send({ timeoutMs: 300 })).toMatchObject(failure('timeout', 'within 300 ms'));
      expect(await send({ timeoutMs: 300, body: 'late' })).toMatchObject(failure('connect_failed', '300 ms'));
    } finally {
      broker.server().thaw();
    }
    expect(await send({ body: 'after' })).toMatchObject(ACKNOWLEDGED);
    const bodies = (await inbox.messages()).map(({ body }) => body);
    expect(bodies).toContain('after');
    expect(bodies).not.toContain('late');
  });

  describe('with a service', () => {
    const scenario = useScenarios();

    test('when the broker dies in mid-send, nothing counts as delivered, and all arrives after its return', async () => {
      const inbox = await openInbox();
      const circuit_breaker = { after: 3, min_wait: '1s', max_wait: '1s' };
      const it = await scenario({
        policy: { first_attempt: 'direct', timeout: '60s', retry: { delays: Array(5).fill('1h') }, circuit_breaker },
        endpoint: { url: null, ...inbox.fields },
      });
      const before = await it.deliver();
      const send = connect().endpoint(inbox.destination());
      expect(await send({ body: 'before' })).toMatchObject(ACKNOWLEDGED);

      broker.server().freeze();
      const inFlight = await times(10, () => it.publish());
      let isSent = false;
      const cut = send({ onSent: () => (isSent = true) });
      await until(() => isSent);
      await broker.server().crash();
      expect(await cut).toMatchObject(failure('transport', 'The connection closed before'));
      expect(await send()).toMatchObject(failure('connect_failed', 'the connection was refused'));
      for (const { deliveryId } of inFlight) {
        const { status, error_class } = await it.deliveryWhen(deliveryId, ({ attempt_count }) => attempt_count > 0);
        expect([status, error_class]).toEqual(['pending', expect.stringMatching(/^(transport|connect_failed)$/)]);
      }
      await it.endpointWhen(({ circuit }) => circuit.state === 'open');

      await broker.server().restart();
      for (const { deliveryId } of inFlight) expect((await it.ended(deliveryId)).status).toBe('delivered');
      const arrived = (await inbox.messages()).map(({ headers }) => headers['webhook-id']);
      expect(arrived).toEqual(expect.arrayContaining([before.event_id, ...inFlight.map(({ id }) => id)]));
      const { password } = broker.server();
      const seen = JSON.stringify([
        scenario.service.output,
        await it.api.get(it.path),
        await it.ended(inFlight[0].deliveryId),
      ]);
      for (const spelling of [password, encodeURIComponent(password)]) expect(seen).not.toContain(spelling);
    });
  });
}

module.exports = { describeBrokerTroubles, times };
