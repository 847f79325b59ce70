// Two APIs and two workers, started at once on an empty database and a Temporal server with no search attributes.
const { races } = require('../chaos/races');
const { startCluster } = require('../support/cluster');
const { startReceivers } = require('../support/receiver');
const { createScenario } = require('../support/scenario');
const { until } = require('../support/until');
const { holdCalls, stopWithCallsOpen } = require('./held-call');

let cluster;
let receivers;
const scenario = (options) => createScenario({ service: cluster, receivers }, options);

beforeAll(async () => {
  receivers = await startReceivers();
  cluster = await startCluster({ apis: 2, workers: 2, searchAttributes: [] });
});

afterAll(async () => {
  await cluster?.stop();
  receivers.close();
});

/** Waits until a search in Temporal finds the workflow of a delivery, and gives its id. */
function searchFor({ tenant_id, endpoint_id, event_id, event_type }) {
  const values = { TenantId: tenant_id, EndpointId: endpoint_id, EventId: event_id, EventType: event_type };
  const query = Object.entries(values)
    .map(([name, value]) => `${name} = '${value}'`)
    .join(' AND ');
  return until(async () => {
    for await (const { workflowId } of cluster.temporal().workflow.list({ query })) return workflowId;
  });
}

test('registers the search attributes by which a delivery is found', async () => {
  const delivery = await (await scenario()).deliver();
  expect(await searchFor(delivery)).toBe(delivery.workflow_id);
});

describe.each(['workflow', 'direct'])('with first_attempt: %s', (firstAttempt) => {
  test.concurrent('an event that both APIs are given at once is stored once, and sent once', async () => {
    const { tenantId: tenant_id, receiver, ended } = await scenario({ policy: { first_attempt: firstAttempt } });
    const events = Array.from({ length: 30 }, (_, at) => ({ tenant_id, id: `e${at}`, type: 'a', data: {} }));
    const publishAll = ({ api }) => Promise.all(events.map((event) => api.post('/v1/events', event)));
    const [answers, otherAnswers] = await Promise.all(cluster.apis.map(publishAll));

    expect(otherAnswers).toEqual(answers);
    for (const { deliveries } of answers) await ended(deliveries[0].id);
    const arrived = receiver.requests.map(({ headers }) => headers['webhook-id']);
    expect(arrived.toSorted()).toEqual(events.map(({ id }) => id).toSorted());
  });

  test.concurrent.each(races.map((race) => [race.name, race]))(
    'the race %s has one right outcome',
    async (_name, race) => {
      await expect(
        race({ apis: cluster.apis.map(({ api }) => api), receivers, firstAttempt }),
      ).resolves.toBeUndefined();
    },
  );
});

describe('after a fault', () => {
  test('events that were accepted while Temporal was down go out, and direct ones did not wait', async () => {
    const [usual, direct] = await Promise.all([scenario(), scenario({ policy: { first_attempt: 'direct' } })]);
    await cluster.temporalServer.kill();
    const { deliveryId } = await usual.publish();
    expect(await direct.deliver()).toMatchObject({ status: 'delivered' });
    await until(async () => (await fetch(`${cluster.url}/readyz`)).status === 503);

    await cluster.temporalServer.start();
    expect(await usual.ended(deliveryId)).toMatchObject({ status: 'delivered', attempt_count: 1 });
    expect(usual.receiver.requests).toHaveLength(1);
  });

  test('a wiped Temporal server gets its search attributes again', async () => {
    const before = await scenario();
    await before.deliver();
    await cluster.temporalServer.wipe();
    const delivery = await before.deliver();
    expect(await searchFor(delivery)).toBe(delivery.workflow_id);
  });

  test('workers that got SIGTERM have recorded their open calls, and the next one takes what came since', async () => {
    const held = await holdCalls(scenario);
    expect(await stopWithCallsOpen(cluster.workers, held)).toEqual([0, 0]);
    for (const call of held) await call.expectDeliveredAfter(1);

    const { deliveryId } = await held[0].publish();
    await cluster.workers[0].start();
    expect(await held[0].ended(deliveryId)).toMatchObject({ status: 'delivered', attempt_count: 1 });
  });
});
