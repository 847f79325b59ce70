const { findElasticMq } = require('../../scripts/programs');
const { freePort } = require('./free-port');
const { serverProcess } = require('./server-process');

/**
 * Starts ElasticMQ, which speaks SQS's API, on loopback. It checks no credentials, and keeps its queues in memory, so
 * `restart()` after `crash()` brings it back empty. It starts quickly at some cost in speed, unless `fullSpeed`.
 */
async function startElasticMq({ fullSpeed = false } = {}) {
  const classPath = findElasticMq();
  if (!classPath) throw new Error('ElasticMQ is not installed: run `node scripts/setup.js elasticmq`.');
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const settings = {
    'rest-sqs.bind-hostname': '127.0.0.1',
    'rest-sqs.bind-port': port,
    'rest-stats.enabled': false,
    'node-address.host': '127.0.0.1',
    'node-address.port': port,
  };
  const java = ['-cp', classPath, '-Xmx512m', '-XX:+UseSerialGC', ...(fullSpeed ? [] : ['-XX:TieredStopAtLevel=1'])];
  const server = serverProcess({
    program: 'java',
    args: [...java, ...Object.entries(settings).map((pair) => `-D${pair.join('=')}`), 'org.elasticmq.server.Main'],
    readyWords: ') started in',
  });
  await server.start();

  async function call(action, input) {
    const headers = { 'content-type': 'application/x-amz-json-1.0', 'x-amz-target': `AmazonSQS.${action}` };
    const response = await fetch(origin, { method: 'POST', headers, body: JSON.stringify(input) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${action} failed: ${text}`);
    return JSON.parse(text || '{}');
  }

  /** A queue that does not exist until `create()`. `messages()` gives all that it has been sent, oldest first. */
  function queue(name) {
    const QueueUrl = `${origin}/000000000000/${name}`;
    const taken = [];

    async function messages() {
      const wanted = { MaxNumberOfMessages: 10, MessageAttributeNames: ['All'], AttributeNames: ['All'] };
      const { Messages = [] } = await call('ReceiveMessage', { QueueUrl, ...wanted });
      for (const { Body, MessageAttributes, Attributes, ReceiptHandle } of Messages) {
        const headers = Object.entries(MessageAttributes).map(([header, { StringValue }]) => [header, StringValue]);
        taken.push({ body: Body, headers: Object.fromEntries(headers), attributes: Attributes });
        await call('DeleteMessage', { QueueUrl, ReceiptHandle });
      }
      return Messages.length > 0 ? messages() : taken;
    }

    return {
      destination: { type: 'sqs', queue_url: QueueUrl, access_key_id: 'AKIATEST', secret_access_key: 'test-secret' },
      create: () => call('CreateQueue', { QueueName: name, Attributes: { FifoQueue: `${name.endsWith('.fifo')}` } }),
      messages,
    };
  }

  return { ...server, origin, call, queue, restart: server.start, stop: server.crash };
}

module.exports = { startElasticMq };
