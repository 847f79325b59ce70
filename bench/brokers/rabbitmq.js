// The bare client publishes persistent messages on one confirm channel, to a durable queue.
const { promisify } = require('node:util');
const amqp = require('amqplib');
const { startRabbitMq } = require('../../test/support/rabbitmq');

const QUEUE = 'bench';

module.exports = async function start() {
  const server = await startRabbitMq();
  const credentials = amqp.credentials.plain('sender', server.password);
  const connection = await amqp.connect({ hostname: '127.0.0.1', port: server.port }, { credentials, noDelay: true });
  const channel = await connection.createConfirmChannel();
  await channel.assertQueue(QUEUE, { durable: true });
  const publish = promisify(channel.publish.bind(channel));

  return {
    name: 'RabbitMQ',
    destination: { type: 'rabbitmq', url: server.urlOf(), routing_key: QUEUE },
    send: (body, headers) => publish('', QUEUE, Buffer.from(body), { headers, persistent: true, mandatory: true }),
    empty: () => channel.purgeQueue(QUEUE),
    stop: () => connection.close().finally(server.stop),
  };
};
