// Publishes one small event after another, and times each. It is a thread, so that the driver's load does not delay it.
const { setTimeout: sleep } = require('node:timers/promises');
const { parentPort, workerData } = require('node:worker_threads');
const { Client } = require('undici');
const { elapsedMs } = require('./timing');

const GAP_MS = 10;

const client = new Client(workerData.url);
const headers = { authorization: `Bearer ${workerData.key}` };

async function publish() {
  const request = { method: 'POST', path: '/v1/events', headers, body: '{"type":"load.test","data":{}}' };
  const { statusCode, body } = await client.request(request);
  await body.dump();
  if (statusCode !== 202) throw new Error(`The bystander's publish got ${statusCode}.`);
}

parentPort.on('message', async (forMs) => {
  const times = [];
  for (const endAt = performance.now() + forMs; performance.now() < endAt; await sleep(GAP_MS))
    times.push(await elapsedMs(publish));
  parentPort.postMessage(times);
});
