const { startCluster } = require('../support/cluster');
const { until } = require('../support/until');
const { addPollingEndpoint, idsOf } = require('./polling-endpoint');

let cluster;
beforeAll(async () => (cluster = await startCluster({ apis: 2, workers: 1 })));
afterAll(() => cluster?.stop());

const pollAt =
  (at, { path, poll_token }) =>
  async (body) =>
    (await cluster.apis[at].apiAs(poll_token).post(`${path}/poll`, body)).data;

test('consumers at two API processes share an ordered endpoint, and one that crashes loses nothing', async () => {
  const policy = { extends: 'standard', retry: { delays: ['100ms', '100ms'] } };
  const endpoint = await addPollingEndpoint(cluster, { policy, ordered: true });
  const events = Array.from({ length: 60 }, (_, n) => ({ ordering_key: `key-${n % 6}`, data: { n } }));
  await endpoint.publish(events);
  expect(await pollAt(0, endpoint)({ limit: 2, ack_within: '1s' })).toHaveLength(2);

  const handled = [];
  /** It fetches at one process, and acknowledges at the other. */
  async function consume(at) {
    while (handled.length < events.length) {
      const messages = await pollAt(at, endpoint)({ limit: 2, wait: '1s', ack_within: '5m' });
      handled.push(...messages.map(({ body }) => JSON.parse(body).data.n));
      await pollAt(1 - at, endpoint)({ limit: 0, ack: idsOf(messages) });
    }
  }
  await Promise.all([consume(0), consume(1), consume(1)]);

  for (let key = 0; key < 6; key++) {
    expect(handled.filter((n) => n % 6 === key)).toEqual(Array.from({ length: 10 }, (_, at) => key + 6 * at));
  }
  expect((await cluster.api.get(endpoint.path)).backlog.pending).toBe(0);
  expect((await cluster.temporal().workflow.count('WorkflowType = "delivery"')).count).toBe(0);
});

test('a poll that waits at one process gets a test and an event from the other, and ends when its process stops', async () => {
  const endpoint = await addPollingEndpoint(cluster);
  const poll = pollAt(1, endpoint);
  const [tests, testing] = [poll({ wait: '60s' }), cluster.api.post(`${endpoint.path}/test`)];
  const waiting = poll({ wait: '60s', ack: idsOf(await tests) });
  expect((await testing).error_class).toBeNull();
  const ids = await endpoint.publish();
  expect(idsOf(await waiting)).toEqual(ids);

  // A stop that waited for the poll would cut its connection in the end.
  const last = poll({ wait: '60s', ack: ids });
  await until(async () => (await cluster.api.get(endpoint.path)).backlog.pending === 0);
  await cluster.apis[1].kill('SIGTERM');
  expect(await last).toEqual([]);
});
