const { Hookline } = require('../../dist/client');
const { useApiInProcess } = require('../accounts/api-in-process');
const { addPollingEndpoint, idsOf } = require('./polling-endpoint');

const startApi = useApiInProcess();
let service;
beforeAll(async () => (service = await startApi()));

async function setUp(count, options) {
  const endpoint = await addPollingEndpoint(service);
  const { endpoints } = new Hookline({ url: service.url, apiKey: endpoint.poll_token, ...options });
  const backlog = async () => (await service.api.get(endpoint.path)).backlog;
  return { endpoint, ids: await endpoint.publish(count), follow: (how) => endpoints.follow(endpoint.id, how), backlog };
}

test('it yields every message in order, and acknowledges them all', async () => {
  const { ids, follow, backlog } = await setUp(250);
  const seen = [];
  for await (const message of follow({ untilEmpty: true })) seen.push(message);
  expect(idsOf(seen)).toEqual(ids);
  expect((await backlog()).pending).toBe(0);
});

test('when the loop throws, its message is not acknowledged and the rest of the page is released', async () => {
  const { endpoint, ids, follow, backlog } = await setUp(4);
  async function consume() {
    for await (const message of follow()) if (message.delivery_id === ids[1]) throw new Error('The handler failed');
  }
  await expect(consume()).rejects.toThrow('The handler failed');
  expect(await backlog()).toEqual({ pending: 3, queued: 2, in_flight: 1 });
  expect(await endpoint.poll()).toMatchObject(ids.slice(2).map((delivery_id) => ({ delivery_id, attempt: 1 })));
});

test('it waits for new messages, and a signal ends it after the one in hand', async () => {
  const { endpoint, follow, backlog } = await setUp(1);
  const stop = new AbortController();
  let count = 0;
  for await (const _ of follow({ signal: stop.signal })) {
    if (++count === 1) setImmediate(endpoint.publish, 2);
    else stop.abort();
  }
  expect(await backlog()).toEqual({ pending: 1, queued: 1, in_flight: 0 });
});

test('it goes on after an outage, and stops for a wrong token', async () => {
  let isDown = true;
  const flaky = (request) => (isDown ? Promise.resolve(new Response('', { status: 503 })) : fetch(request));
  const { endpoint, ids, follow } = await setUp(1, { fetch: flaky, maxRetries: 0 });
  const messages = follow({ onError: () => (isDown = false) });
  expect((await messages.next()).value.delivery_id).toBe(ids[0]);
  await service.api.post(`${endpoint.path}/poll-token/rotate`);
  await expect(messages.next()).rejects.toMatchObject({ code: 'unauthorized' });
});
