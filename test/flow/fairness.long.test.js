const { useScenarios } = require('../support/scenario');
const { until } = require('../support/until');

const scenario = useScenarios({ isolated: true });

/**
 * A tenant's endpoints are paused while their backlog is published, so all of it is waiting once they are resumed.
 * `sentBefore(time)` counts the calls that they had by then. Deleting the tenant ends the rest.
 */
async function backlog(mode, endpointCount, deliveryCount) {
  const busy = await scenario({ policy: { first_attempt: mode } });
  const endpoints = [busy];
  while (endpoints.length < endpointCount) endpoints.push(await busy.addEndpoint());
  const postToAll = (action) => Promise.all(endpoints.map(({ path }) => busy.api.post(`${path}/${action}`)));

  await postToAll('pause');
  const events = Array(Math.min(1000, deliveryCount / endpointCount)).fill({
    tenant_id: busy.tenantId,
    type: 'bulk',
    data: {},
  });
  for (let made = 0; made < deliveryCount; made += events.length * endpointCount) {
    await busy.api.post('/v1/events/batch', { events });
  }
  await postToAll('resume');
  const sentBefore = (time) =>
    endpoints.flatMap(({ receiver }) => receiver.requests).filter(({ at }) => at < time).length;
  await until(() => sentBefore(Infinity), { everyMs: 5 });
  return { ...busy, sentBefore, end: () => busy.api.delete(`/v1/tenants/${busy.tenantId}`) };
}

describe.each([
  ['workflow', 1000, 1],
  ['workflow', 1000, 20],
  ['direct', 5000, 1],
  ['direct', 10_000, 10],
])('with the first attempt %s, a backlog of %i over %i endpoints', (mode, size, endpointCount) => {
  test("goes before neither another tenant's events, nor the tenant's other endpoint, nor a replay", async () => {
    // An ordered endpoint's events always wait for their turn, where others may go straight from the publisher's commit.
    const other = await scenario({ policy: { first_attempt: mode } });
    const ordered = await other.addEndpoint({ endpoint: { ordered: true } });
    const busy = await backlog(mode, endpointCount, size);
    const sibling = await busy.addEndpoint();

    const [, { id }] = await Promise.all([other.publish(), busy.publish()]);
    await busy.api.post(`${busy.path}/deliveries/${id}/replay`);
    const askedAt = Date.now();
    const replay = await until(() => busy.receiver.requests.find(({ headers }) => headers['webhook-id'] === id));
    const firsts = await Promise.all([other, ordered, sibling].map(async (it) => (await it.receiver.received(1))[0]));
    await busy.end();

    const lastAt = Math.max(...[replay, ...firsts].map(({ at }) => at));
    expect(busy.sentBefore(askedAt)).toBeLessThan(size * 0.75);
    expect(busy.sentBefore(lastAt) - busy.sentBefore(askedAt)).toBeLessThan(size / 5);
  });
});
