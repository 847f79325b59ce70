const { createVerifier } = require('../../dist/client/verify');
const { DAY, MINUTE, SECOND } = require('../../dist/core/domain/duration');
const { reviewHealth } = require('../../dist/core/operations/endpoints/health');
const { heartbeat } = require('../../dist/core/operations/upkeep/heartbeat');
const { expireLeases } = require('../../dist/core/store/queries/deliveries/deliveries');
const { readOverview } = require('../../dist/core/store/queries/upkeep/overview');
const { sql } = require('../../dist/core/store/sql');
const { useApiInProcess } = require('../accounts/api-in-process');
const { DIALECTS, write } = require('../store/stores');
const { addPollingEndpoint, idsOf, passTime } = require('./polling-endpoint');

const startApi = useApiInProcess();

describe.each(DIALECTS)('%s', (dialect) => {
  let service;
  beforeAll(async () => (service = await startApi(dialect)));
  const add = (fields) => addPollingEndpoint(service, fields);
  const pass = (ms) => passTime(service, ms);
  const delivery = (id) => service.api.get(`/v1/deliveries/${id}`);

  test.each(['workflow', 'direct'])(
    'under %s, a message waits, is fetched, verifies and is acknowledged',
    async (first_attempt) => {
      const endpoint = await add({ policy: { extends: 'standard', first_attempt }, headers: { 'X-Key': 'hidden' } });
      const [id] = await endpoint.publish([{ data: { name: 'Zoë 🙂' } }]);
      expect(await delivery(id)).toMatchObject({
        waiting_for: 'poll',
        workflow_id: null,
        verdict: { arrived: 'not_yet', next: { step: 'wait', summary: 'Waiting to be fetched' } },
      });

      const [message, ...others] = await endpoint.poll();
      expect(others).toEqual([]);
      expect(message).toMatchObject({
        delivery_id: id,
        event_type: 'invoice.paid',
        attempt: 1,
        headers: { 'x-key': 'hidden' },
      });
      expect(() => createVerifier({ secret: endpoint.secret })(message.body, message.headers)).not.toThrow();
      expect((await delivery(id)).verdict.next.summary).toBe('Awaiting acknowledgement');
      expect(await endpoint.poll()).toEqual([]);

      await endpoint.poll({ ack: [id, id] });
      await endpoint.poll({ ack: [id, 'dlv_unknown'], release: [id] });
      expect(await delivery(id)).toMatchObject({
        status: 'delivered',
        attempt_count: 1,
        request_body: message.body,
        attempts: [{ number: 1, error_class: null, request_headers: { ...message.headers, 'x-key': '***' } }],
      });
      expect(await service.store.db.all(sql`select * from fetches where delivery_id = ${id}`)).toEqual([]);
    },
  );

  test('what is not acknowledged is a failed attempt, and comes again on the schedule', async () => {
    const endpoint = await add();
    const [id] = await endpoint.publish();
    const [first] = await endpoint.poll({ ack_within: '2m' });
    await pass(MINUTE);
    expect(await endpoint.poll()).toEqual([]);
    await pass(MINUTE);
    expect(await delivery(id)).toMatchObject({
      error_class: 'unacknowledged',
      error_message: 'A consumer fetched it, and did not acknowledge it within 2 minutes.',
      has_workflow: false,
      verdict: {
        next: { step: 'retry', summary: 'Offered again' },
        cause: { advice: expect.stringContaining('consumer') },
      },
    });
    expect((await service.api.get(endpoint.path)).consecutive_failures).toBe(1);
    await pass(7 * SECOND);
    expect(await endpoint.poll()).toMatchObject([{ delivery_id: id, attempt: 2, body: first.body }]);
    await endpoint.poll({ ack: [id] });
    expect((await delivery(id)).attempts.map((it) => it.error_class)).toEqual(['unacknowledged', null]);
    expect((await service.api.get(endpoint.path)).consecutive_failures).toBe(0);
  });

  test.each([
    ['waits for its retry', ['1h'], 'pending'],
    ['has run out of attempts', [], 'dead'],
  ])('a late acknowledgement counts for a delivery that %s', async (_, delays, status) => {
    const endpoint = await add({ policy: { extends: 'standard', retry: { delays } } });
    const [id] = await endpoint.publish();
    await endpoint.poll();
    await pass(16 * SECOND);
    expect((await delivery(id)).status).toBe(status);
    await endpoint.poll({ ack: [id] });
    await endpoint.poll({ ack: [id] });
    const attempts = [
      { number: 1, error_class: 'unacknowledged' },
      { number: 1, error_class: null, destination_type: 'poll' },
    ];
    expect(await delivery(id)).toMatchObject({ status: 'delivered', attempt_count: 1, attempts });
    expect((await service.api.get(endpoint.path)).backlog.pending).toBe(0);
  });

  test("an acknowledgement of what was never fetched, or is another endpoint's, changes nothing", async () => {
    const [one, other] = [await add(), await add()];
    const [fetched, unfetched] = await one.publish(2);
    await one.poll({ limit: 1 });
    await one.poll({ limit: 0, ack: [unfetched] });
    await other.poll({ ack: [fetched] });
    await other.poll({ release: [fetched] });
    expect(idsOf(await one.poll())).toEqual([unfetched]);
    expect((await delivery(fetched)).status).toBe('pending');
  });

  test.each(['standard', 'omi', 'officehero', 'svix'])(
    'under %s, a consumer that crashes and is away for 20 days loses nothing',
    async (policy) => {
      const endpoint = await add({ policy });
      const ids = await endpoint.publish(70);
      await endpoint.poll({ limit: 60 });
      await pass(MINUTE);
      await pass(20 * DAY);
      expect(await reviewHealth(service.store, endpoint.id)).toMatchObject({
        verdict: null,
        outage: null,
        wait_ms: null,
      });
      const { backlog } = await readOverview(service.store.db, { tenant_id: endpoint.tenant_id });
      expect(backlog).toMatchObject({ queued: 70, oldest_queued_at: null });

      // It crashes once more, long after any retry window has passed.
      await endpoint.poll();
      await pass(MINUTE);
      await pass(10 * MINUTE);
      expect(idsOf(await endpoint.poll()).toSorted()).toEqual(ids.toSorted());
      await endpoint.poll({ ack: ids });
      expect(await service.api.get(endpoint.path)).toMatchObject({ status: 'active', backlog: { pending: 0 } });
    },
  );

  test('a delivery that nobody fetches fails after 30 days, and a replay offers it again', async () => {
    const endpoint = await add();
    const [old] = await endpoint.publish(250);
    await pass(2 * DAY);
    const [newer] = await endpoint.publish();
    await pass(28 * DAY + MINUTE);
    const failed = await delivery(old);
    expect(failed).toMatchObject({ status: 'failed', error_class: 'not_fetched', attempts: [] });
    const replay = await service.api.post(`${endpoint.path}/deliveries/${failed.event_id}/replay`);
    expect(idsOf(await endpoint.poll())).toEqual([replay.id, newer]);
  });

  test('a released message keeps its place and its attempt', async () => {
    const endpoint = await add();
    const ids = await endpoint.publish(3);
    await endpoint.poll({ limit: 2 });
    const again = await endpoint.poll({ release: [ids[0]] });
    expect(again).toMatchObject([{ delivery_id: ids[0], attempt: 1 }, { delivery_id: ids[2] }]);
  });

  test('a restart leaves a consumer its lease', async () => {
    const endpoint = await add();
    await endpoint.publish();
    await endpoint.poll();
    await write(service.store.db, expireLeases);
    await pass(0);
    expect(await service.api.get(endpoint.path)).toMatchObject({ consecutive_failures: 0, backlog: { in_flight: 1 } });
  });

  test('a lease that runs out while Hookline is stopped uses no attempt', async () => {
    const endpoint = await add();
    const [id] = await endpoint.publish();
    await pass(0);
    await endpoint.poll();
    service.skip(MINUTE);
    await heartbeat(service.store, null);
    await pass(0);
    expect(await endpoint.poll()).toMatchObject([{ delivery_id: id, attempt: 1 }]);
  });

  test('a cancelled or erased delivery is not offered again', async () => {
    const endpoint = await add();
    const [cancelled, erased] = await endpoint.publish(2);
    const messages = await endpoint.poll();
    await service.api.post(`/v1/deliveries/${cancelled}/cancel`);
    await service.api.delete(`/v1/events/${messages[1].event_id}/content`);
    await pass(MINUTE);
    await pass(MINUTE);
    expect(await endpoint.poll()).toEqual([]);
    expect(await delivery(erased)).toMatchObject({ status: 'cancelled' });
    expect((await delivery(erased)).attempts.map((it) => it.request_headers)).toEqual([{}]);
    expect((await service.api.get(endpoint.path)).backlog).toEqual({ pending: 0, queued: 0, in_flight: 0 });
  });
});
