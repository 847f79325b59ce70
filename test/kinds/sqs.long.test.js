const { hash, randomUUID } = require('node:crypto');
const { verify } = require('../../dist/client/verify');
const { startElasticMq } = require('../support/elasticmq');
const { useScenarios } = require('../support/scenario');
const { describeBehaviours } = require('./behaviours');

let server;
beforeAll(async () => (server = await startElasticMq()));
afterAll(() => server?.stop());

describe('like every kind', () => {
  describeBehaviours({
    failure: 'unroutable',
    newInbox() {
      // Only a FIFO queue gives its messages back in order.
      const { destination, create, messages } = server.queue(`${randomUUID()}.fifo`);
      return { fields: { destination }, open: create, messages };
    },
  });
});

describe('SQS itself', () => {
  const scenario = useScenarios();

  async function start(suffix, endpoint, policy) {
    const queue = server.queue(randomUUID() + suffix);
    await queue.create();
    const it = await scenario({
      policy: { first_attempt: 'direct', retry: { delays: ['1h'] }, ...policy },
      endpoint: { url: null, destination: queue.destination, ...endpoint },
    });
    return { ...it, queue };
  }

  test.each([false, true])('a FIFO queue gets the ordering key and the event id (ordered: %s)', async (ordered) => {
    const it = await start('.fifo', { ordered });
    const ids = [];
    for (const ordering_key of ['order:7', 'Zoë 7', undefined]) ids.push((await it.deliver({ ordering_key })).event_id);

    const groups = (await it.queue.messages()).map(({ attributes: given }) => [
      given.MessageDeduplicationId,
      given.MessageGroupId,
    ]);
    const keyless = ordered ? hash('sha256', '') : ids[2];
    expect(Object.fromEntries(groups)).toEqual({
      [ids[0]]: 'order:7',
      [ids[1]]: hash('sha256', 'Zoë 7'),
      [ids[2]]: keyless,
    });
  });

  test('headers that cannot be attributes travel together, and the signature keeps its own', async () => {
    const plain = Array.from({ length: 12 }, (_, n) => [`x-${n}`, `${n}`]);
    const headers = { 'AWS.Name': 'a', 'odd!name': 'b', ...Object.fromEntries(plain) };
    const it = await start('', { headers });
    expect(await it.deliver()).toMatchObject({ status: 'delivered', attempts: [{ destination_type: 'sqs' }] });

    const [message] = await it.queue.messages();
    expect(Object.keys(message.headers)).toHaveLength(10);
    expect({ ...message.headers, ...JSON.parse(message.headers['other-headers']) }).toMatchObject(headers);
    expect(verify(message.body, message.headers, { secret: it.endpoint.secret }).payload.type).toBe('invoice.paid');
  });

  test('a message that is too large says so', async () => {
    const it = await start('');
    // The event is just under 1 MiB, and its envelope takes it over.
    const { deliveryId } = await it.publish({ data: { text: 'x'.repeat(1024 * 1024 - 100) } });
    expect((await it.deliveryWhen(deliveryId, { attempt_count: 1 })).error_class).toBe('message_too_large');
  });

  test('when the server dies in mid-send, nothing counts as delivered, and all arrives once it is back', async () => {
    const it = await start('', {}, { timeout: '2m' });
    await it.deliver();
    server.freeze();
    const published = await Promise.all([0, 1, 2].map(() => it.publish()));
    await it.endpointWhen(({ backlog }) => backlog.in_flight === 3);
    await server.crash();
    for (const { deliveryId } of published) {
      const { status, error_class } = await it.deliveryWhen(deliveryId, { attempt_count: 1 });
      expect([status, error_class]).toEqual(['pending', expect.stringMatching(/^(transport|connect_failed)$/)]);
    }
    expect((await it.api.post(`${it.path}/test`, {})).error_class).toBe('connect_failed');

    await server.restart();
    await it.queue.create();
    for (const { deliveryId } of published) {
      await it.api.post(`/v1/deliveries/${deliveryId}/retry`);
      expect((await it.ended(deliveryId)).status).toBe('delivered');
    }
    const arrived = (await it.queue.messages()).map(({ headers }) => headers['webhook-id']);
    expect(arrived.toSorted()).toEqual(published.map(({ id }) => id).toSorted());
  });
});
