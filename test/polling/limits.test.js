const { verify } = require('../../dist/client/verify');
const { MINUTE } = require('../../dist/core/domain/duration');
const { useApiInProcess } = require('../accounts/api-in-process');
const { DIALECTS } = require('../store/stores');
const { until } = require('../support/until');
const { addPollingEndpoint, idsOf, passTime } = require('./polling-endpoint');

const startApi = useApiInProcess();

describe.each(DIALECTS)('%s', (dialect) => {
  let service;
  beforeAll(async () => (service = await startApi(dialect)));
  const add = (fields) => addPollingEndpoint(service, fields);
  const waitingFor = async (id) => (await service.api.get(`/v1/deliveries/${id}`)).waiting_for;

  test('consumers that share an endpoint never get the same message', async () => {
    const endpoint = await add();
    const ids = await endpoint.publish(300);
    const pages = await Promise.all(Array.from({ length: 8 }, () => endpoint.poll({ limit: 50 })));
    expect(idsOf(pages.flat()).toSorted()).toEqual(ids.toSorted());
  });

  test('max_in_flight counts what is not yet acknowledged', async () => {
    const endpoint = await add({ max_in_flight: 2 });
    const ids = await endpoint.publish(4);
    expect(idsOf(await endpoint.poll())).toEqual(ids.slice(0, 2));
    expect(await endpoint.poll()).toEqual([]);
    expect(await waitingFor(ids[2])).toBe('max_in_flight');
    expect(idsOf(await endpoint.poll({ ack: [ids[0]] }))).toEqual([ids[2]]);
  });

  test('the rate limit counts fetches, and a waiting poll goes on when it has room', async () => {
    const endpoint = await add({ rate_limit: { count: 2, per: '1m' } });
    const ids = await endpoint.publish(5);
    expect(idsOf(await endpoint.poll())).toEqual(ids.slice(0, 2));
    expect(await endpoint.poll({ ack: ids.slice(0, 2) })).toEqual([]);
    const waiting = endpoint.poll({ wait: 60 });
    await passTime(service, 1.1 * MINUTE);
    expect(idsOf(await waiting)).toEqual(ids.slice(2, 4));
  });

  test('an ordered endpoint gives one message of each key, however many are in the way', async () => {
    const endpoint = await add({ ordered: true });
    const ids = await endpoint.publish([...Array(450).fill({ ordering_key: 'a' }), { ordering_key: 'b' }]);
    const fetched = await endpoint.poll();
    fetched.push(...(await endpoint.poll({ wait: '60s' })));
    expect(idsOf(fetched)).toEqual([ids[0], ids[450]]);
    expect(await waitingFor(ids[1])).toBe('ordering');
    expect(idsOf(await endpoint.poll({ ack: [ids[0]] }))).toEqual([ids[1]]);
    await passTime(service, MINUTE);
    expect(idsOf(await endpoint.poll()).toSorted()).toEqual([ids[1], ids[450]]);
  });

  test('a paused endpoint gives nothing and takes acknowledgements; resuming it wakes a poll', async () => {
    const endpoint = await add();
    const ids = await endpoint.publish(2);
    await endpoint.poll({ limit: 1 });
    await service.api.post(`${endpoint.path}/pause`);
    expect(await endpoint.poll({ ack: [ids[0]] })).toEqual([]);
    expect((await service.api.get(`/v1/deliveries/${ids[0]}`)).status).toBe('delivered');
    const waiting = endpoint.poll({ wait: '60s' });
    await service.api.post(`${endpoint.path}/resume`);
    expect(idsOf(await waiting)).toEqual([ids[1]]);
  });

  test('the gates hold at the moment of the poll', async () => {
    const endpoint = await add({ pii_enabled: true });
    const [personal, plain] = await endpoint.publish([{ contains_pii: true }, {}]);
    await service.api.patch(endpoint.path, { pii_enabled: false });
    expect(idsOf(await endpoint.poll({ limit: 1 }))).toEqual([plain]);
    expect((await service.api.get(`/v1/deliveries/${personal}`)).error_class).toBe('pii_capability_blocked');
  });

  test('a response is bounded in bytes as it is written, and what does not fit uses no attempt', async () => {
    const endpoint = await add();
    // Each quote takes two bytes in the event, and four in the response.
    const ids = await endpoint.publish(Array(5).fill({ data: '"'.repeat(400_000) }));
    const pages = [];
    for (let count = 0; count < 3; count++)
      pages.push(await endpoint.consumer.request('POST', `${endpoint.path}/poll`, {}));
    expect(Math.max(...pages.map(({ text }) => text.length))).toBeLessThan(4 * 2 ** 20);
    const messages = pages.flatMap(({ body }) => body.data);
    expect(messages.map((it) => [it.delivery_id, it.attempt])).toEqual(ids.map((id) => [id, 1]));
  });

  test('a message is what the script made of it, and one that the script skips or fails on is not offered', async () => {
    const transform = `function handler(webhook) {
      if (webhook.payload.n === 1) throw new Error('No ones');
      return { ...webhook, cancel: webhook.payload.n === 0, payload: { text: 'Number ' + webhook.payload.n } };
    }`;
    const endpoint = await add({ transform });
    const ids = await endpoint.publish(3);
    const messages = await endpoint.poll({ limit: 1, wait: '60s' });
    expect(messages).toMatchObject([{ delivery_id: ids[2], body: '{"text":"Number 2"}' }]);
    expect(() => verify(messages[0].body, messages[0].headers, { secret: endpoint.secret })).not.toThrow();
    await endpoint.poll({ ack: [ids[2]] });
    expect(await Promise.all(ids.map((id) => service.api.get(`/v1/deliveries/${id}`)))).toMatchObject([
      { status: 'cancelled', error_class: 'skipped' },
      { status: 'failed', error_class: 'transform' },
      { status: 'delivered', request_body: messages[0].body },
    ]);
  });

  test('each of several waiting polls gets its share', async () => {
    const endpoint = await add();
    const waiting = Array.from({ length: 3 }, () => endpoint.poll({ wait: '60s', limit: 1 }));
    const ids = await endpoint.publish(3);
    expect(idsOf((await Promise.all(waiting)).flat()).toSorted()).toEqual(ids);
  });

  test('a test goes ahead of the backlog, in any status, and passes once it is acknowledged', async () => {
    const endpoint = await add({ policy: { extends: 'standard', timeout: '60s' } });
    await endpoint.publish();
    await service.api.post(`${endpoint.path}/pause`);
    const testing = service.api.post(`${endpoint.path}/test`);
    const messages = await endpoint.poll({ wait: '60s' });
    expect(messages).toMatchObject([{ event_type: 'hookline.test' }]);
    await endpoint.poll({ ack: idsOf(messages) });
    expect(await testing).toMatchObject({ error_class: null, request_body: messages[0].body });
  });

  test('a test that nobody fetches fails, and is withdrawn', async () => {
    const endpoint = await add({ policy: { extends: 'standard', timeout: '200ms', connect_timeout: '200ms' } });
    expect(await service.api.post(`${endpoint.path}/test`)).toMatchObject({ error_class: 'not_fetched' });
    expect(await endpoint.poll()).toEqual([]);
  });
});

test("waiting polls have a limit of their own, and leave the tenant's other requests alone", async () => {
  const service = await startApi('sqlite', { limits: { atOnce: 2, perSecond: 200, pollsAtOnce: 3 } });
  const [endpoint, other] = [await addPollingEndpoint(service), await addPollingEndpoint(service)];
  const { key } = await service.api.post('/v1/api-keys', { role: 'tenant', tenant_id: endpoint.tenant_id });
  const polls = Array.from({ length: 4 }, () =>
    endpoint.consumer.request('POST', `${endpoint.path}/poll`, { wait: 60 }),
  );
  expect((await Promise.race(polls)).body).toMatchObject({
    status: 429,
    detail: expect.stringContaining('3 polls at once'),
  });
  expect((await service.apiAs(key).get(endpoint.path)).id).toBe(endpoint.id);
  expect(await other.poll()).toEqual([]);

  service.services.poller.endWaits();
  expect((await Promise.all(polls)).map(({ status }) => status).toSorted()).toEqual([200, 200, 200, 429]);
});

test('polls that return at once with nothing are held to the rate of requests', async () => {
  const service = await startApi('sqlite', { limits: { atOnce: 100, perSecond: 0.2, pollsAtOnce: 10 } });
  const endpoint = await addPollingEndpoint(service);
  await endpoint.publish(10);
  for (let count = 0; count < 10; count++) expect(await endpoint.poll({ limit: 1 })).toHaveLength(1);
  await until(async () => (await endpoint.consumer.request('POST', `${endpoint.path}/poll`, {})).status === 429);
});
