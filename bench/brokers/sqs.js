const { SendMessageCommand, SQSClient } = require('@aws-sdk/client-sqs');
const { startElasticMq } = require('../../test/support/elasticmq');

module.exports = async function start(mostOpen) {
  const server = await startElasticMq({ fullSpeed: true });
  const { destination, create } = server.queue('bench');
  await create();
  const QueueUrl = destination.queue_url;
  const client = new SQSClient({
    endpoint: server.origin,
    region: 'us-east-1',
    credentials: { accessKeyId: destination.access_key_id, secretAccessKey: destination.secret_access_key },
    defaultsMode: 'standard',
    requestHandler: { httpAgent: { maxSockets: mostOpen } },
  });

  function send(MessageBody, headers) {
    const attributes = Object.entries(headers).map(([name, StringValue]) => [
      name,
      { DataType: 'String', StringValue },
    ]);
    return client.send(
      new SendMessageCommand({ QueueUrl, MessageBody, MessageAttributes: Object.fromEntries(attributes) }),
    );
  }
  const empty = () => server.call('PurgeQueue', { QueueUrl });
  return { name: 'SQS (ElasticMQ)', destination, send, empty, stop: server.stop };
};
