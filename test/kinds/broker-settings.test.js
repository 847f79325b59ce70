// RabbitMQ and Kafka destinations through the API: what is stored, what is shown and what is refused.
const { execFileSync } = require('node:child_process');
const { useApiInProcess } = require('../accounts/api-in-process');

const startApi = useApiInProcess();
const ENDPOINTS = '/v1/webhook-endpoints';
const rabbitmq = { type: 'rabbitmq', url: 'amqp://user:secret@127.0.0.1:9' };
const kafka = { type: 'kafka', brokers: ['127.0.0.1:9'], topic: 'orders' };
let api;
beforeAll(async () => ({ api } = await startApi()));

test.each([
  [
    { type: 'rabbitmq', url: ' AMQPS://user:p@ss@127.0.0.1/%2F?heartbeat=30\u200b\n', exchange: ' events ' },
    { url: 'amqps://user:***@127.0.0.1/%2F', exchange: 'events' },
    { url: 'amqps://user:p%40ss@127.0.0.1/%2F' },
    'amqps://127.0.0.1:5671/%2F/events',
  ],
  [
    {
      ...kafka,
      brokers: 'SASL_SSL://127.0.0.1:9, 127.0.0.2,',
      sasl: { mechanism: 'SCRAM-SHA-512', username: 'user', password: 'secret' },
    },
    { brokers: ['127.0.0.1:9', '127.0.0.2:9092'], sasl: { mechanism: 'scram-sha-512', password: '***' } },
    { sasl: { password: 'secret' } },
    'kafka://127.0.0.1:9/orders',
  ],
])('%j is tidied and masked, and can be sent back as it is shown', async (destination, shown, stored, address) => {
  const created = await api.post(ENDPOINTS, { destination });
  expect(created).toMatchObject({ destination: shown, address });
  await api.patch(`${ENDPOINTS}/${created.id}`, { destination: created.destination });
  expect((await api.get(`${ENDPOINTS}/${created.id}/credentials`)).destination).toMatchObject(stored);
});

test.each([
  [{ ...rabbitmq, url: 'http://user:secret@127.0.0.1:9' }, '.url', 'must start with amqps://'],
  [{ ...rabbitmq, url: 'amqp://127.0.0.1:9' }, '.url', 'a user and a password'],
  [{ ...rabbitmq, url: 'amqp://user:12/secret@127.0.0.1:9' }, '.url', 'percent-encode'],
  [{ ...rabbitmq, url: 'amqp://user:secret@127.0.0.1:0' }, '.url', 'check its host and port'],
  [{ ...rabbitmq, exchange: 'é'.repeat(200) }, '.exchange', '255 bytes'],
  [{ ...rabbitmq, url: 'amqps://user:secret@[::1]' }, '', 'a loopback address'],
  [{ ...kafka, brokers: undefined }, '.brokers', 'is required'],
  [{ ...kafka, brokers: [] }, '.brokers', ''],
  [{ ...kafka, brokers: ['user:secret@127.0.0.1:9'] }, '.brokers', 'a host and a port'],
  [{ ...kafka, brokers: ['127.0.0.1:9', '[::1]:9'] }, '', 'a loopback address'],
  [{ ...kafka, topic: 'new orders' }, '.topic', 'letters, digits'],
  [{ ...kafka, sasl: { username: 'user' } }, '.sasl.password', 'is required'],
  [
    { ...kafka, sasl: { mechanism: 'gssapi', username: 'user', password: 'secret' } },
    '.sasl.mechanism',
    'scram-sha-256',
  ],
])('%j is refused', async (destination, field, words) => {
  const { body } = await api.request('POST', ENDPOINTS, { destination });
  expect(body).toMatchObject({
    status: 422,
    field: expect.stringContaining(`destination${field}`),
    detail: expect.stringContaining(words),
  });
  expect(body.detail).not.toContain('secret');
});

test("the brokers' clients are not loaded with the service", () => {
  const script = `require(${JSON.stringify(require.resolve('../../dist/runtime/service'))});
    console.log(Object.keys(require.cache).join('\\n'))`;
  const loaded = execFileSync(process.execPath, ['--eval', script], { encoding: 'utf8' });
  expect(loaded).toContain('rabbitmq/kind.js');
  expect(loaded).not.toMatch(/amqplib|@platformatic/);
});
