const { randomUUID } = require('node:crypto');
const { createAuthority } = require('../support/certificates');
const { startRabbitMq } = require('../support/rabbitmq');
const { until } = require('../support/until');
const { describeBehaviours } = require('./behaviours');
const { describeBrokerTroubles } = require('./broker-troubles');
const { ACKNOWLEDGED, failure, useDirectSend } = require('./direct-send');

const authority = createAuthority();
let server;
// With so few channels, busy connections run out of them.
beforeAll(async () => (server = await startRabbitMq({ tls: authority.server(), settings: { channel_max: 20 } })));
afterAll(() => server?.stop());

/** An exchange, and a queue of the same name that it routes invoices to. */
function newInbox() {
  const name = randomUUID();
  const taken = [];
  let isOpen = false;
  const destination = (options) => ({ type: 'rabbitmq', url: server.urlOf(options), exchange: name });
  return {
    name,
    destination,
    fields: { destination: destination() },
    async open(queueOptions) {
      await server.withChannel(async (channel) => {
        await channel.assertQueue(name, queueOptions);
        await channel.assertExchange(name, 'topic');
        await channel.bindQueue(name, name, 'invoice.*');
      });
      isOpen = true;
    },
    async messages() {
      for (const { content, fields, properties } of isOpen ? await server.take(name) : []) {
        taken.push({ body: content.toString(), ...fields, ...properties });
      }
      return taken;
    },
  };
}

describe('behaviours', () => {
  describeBehaviours({ failure: 'unroutable', newInbox });
});

describe('sending', () => {
  const direct = useDirectSend();
  const { connect, sendOnce } = direct;

  test("a message is persistent, and has the event's id and type", async () => {
    const inbox = newInbox();
    await inbox.open();
    expect(await sendOnce(inbox.destination())).toMatchObject(ACKNOWLEDGED);
    const event = { messageId: 'evt_1', type: 'invoice.paid', routingKey: 'invoice.paid' };
    expect(await inbox.messages()).toMatchObject([{ ...event, deliveryMode: 2, contentType: 'application/json' }]);
  });

  test("with no exchange, the routing key names a queue of the URL's virtual host", async () => {
    const vhost = 'other/host';
    const send = connect().endpoint({ type: 'rabbitmq', url: server.urlOf({ vhost }), routing_key: 'bücher' });
    expect(await send()).toMatchObject(failure('unroutable', 'no queue "bücher"'));
    await server.withChannel((channel) => channel.assertQueue('bücher'), { vhost });
    expect(await send()).toMatchObject(ACKNOWLEDGED);
    expect(await server.take('bücher', { vhost })).toHaveLength(1);
  });

  test('a message that no queue takes fails, beside one with the same id that is routed', async () => {
    const inbox = newInbox();
    await inbox.open();
    const send = connect().endpoint(inbox.destination());
    const outcomes = await Promise.all([send({ eventType: 'user.created' }), send()]);
    expect(outcomes).toMatchObject([failure('unroutable', 'for the routing key "user.created"'), ACKNOWLEDGED]);
  });

  test('a full queue that rejects messages, or a routing key that AMQP cannot hold, is a refusal', async () => {
    const inbox = newInbox();
    await inbox.open({ maxLength: 1, arguments: { 'x-overflow': 'reject-publish' } });
    const send = connect().endpoint(inbox.destination());
    expect(await send({ eventType: 'x'.repeat(256) })).toMatchObject(failure('message_refused', "AMQP's limits"));
    expect(await send()).toMatchObject(ACKNOWLEDGED);
    expect(await send()).toMatchObject(failure('message_refused', 'is full'));
  });

  test('a user without rights, a missing virtual host and a port that needs TLS each say so', async () => {
    const inbox = newInbox();
    await inbox.open();
    expect(await sendOnce(inbox.destination({ user: 'reader' }))).toMatchObject(
      failure('login_failed', 'may not publish'),
    );
    expect(await sendOnce(inbox.destination({ vhost: 'none' }))).toMatchObject(
      failure('login_failed', 'virtual host "none"'),
    );
    const url = server.urlOf({ secure: true }).replace('amqps', 'amqp');
    expect(await sendOnce({ type: 'rabbitmq', url })).toMatchObject(failure('connect_failed', 'use amqps://'));
  });

  test('while the broker is short of memory, sends fail with that reason and do not pile up', async () => {
    const inbox = newInbox();
    await inbox.open();
    const send = connect().endpoint(inbox.destination());
    await server.control('set_vm_memory_high_watermark', '0');
    try {
      await until(async () => (await send({ timeoutMs: 500 })).errorClass === 'broker_unavailable');
      expect(await send({ body: 'blocked' })).toMatchObject(failure('broker_unavailable', 'low on memory'));
    } finally {
      await server.control('set_vm_memory_high_watermark', '0.4');
    }
    await until(async () => (await send()).kind === 'acknowledged');
    expect((await inbox.messages()).map(({ body }) => body)).not.toContain('blocked');
  });

  describeBrokerTroubles({ server: () => server, port: () => server.port, ca: authority.ca, newInbox }, direct);
});
