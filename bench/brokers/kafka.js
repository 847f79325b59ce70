// The bare client is the library's own producer, called once for each record and waiting for all in-sync replicas.
const { ProduceAcks, Producer, stringSerializers } = require('@platformatic/kafka');
const { startKafka } = require('../../test/support/kafka');

const topic = 'bench';

module.exports = async function start(mostOpen) {
  const server = await startKafka({ fullSpeed: true });
  await server.createTopic(topic, { partitions: 3 });
  const brokers = [`127.0.0.1:${server.ports.plain}`];
  const producer = new Producer({
    clientId: 'bench',
    bootstrapBrokers: brokers,
    serializers: stringSerializers,
    maxInflights: mostOpen,
  });

  return {
    name: 'Kafka',
    destination: { type: 'kafka', brokers, topic },
    send: (value, headers) => producer.send({ messages: [{ topic, value, headers }], acks: ProduceAcks.ALL }),
    stop: () => producer.close().finally(server.stop),
  };
};
