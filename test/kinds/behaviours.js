// What every kind of endpoint must do alike. Each kind's test file calls `describeBehaviours` with its own adapter.
const { verify } = require('../../dist/client/verify');
const { useScenarios } = require('../support/scenario');
const { until } = require('../support/until');

/**
 * `adapter.failure` is the `error_class` of an attempt at an inbox that is closed. `adapter.policy`, if there is one,
 * holds policy fields that the kind needs. `adapter.hasNoCircuit` is for a kind that is never called.
 * `adapter.newInbox(receivers)` makes a queue, topic or receiver for one test:
 *
 * - `fields`: the endpoint's `url` or `destination`.
 * - `open()`: makes it take messages. Until then every attempt must fail, as it does for a queue that does not exist.
 * - `messages()`: all that it has taken so far, oldest first, each as `{ body, headers }` with text for values.
 * - `attach(endpoint, service)`, optional: told of the endpoint once that has been created.
 * - `close()`, optional: called after the last test.
 */
function describeBehaviours(adapter) {
  const scenario = useScenarios();
  const inboxes = [];
  afterAll(() => Promise.all(inboxes.map((inbox) => inbox.close?.())));

  describe.each(['workflow', 'direct'])('with first_attempt: %s', (first_attempt) => {
    async function start({ isOpen = true, policy, endpoint } = {}) {
      const inbox = await adapter.newInbox(scenario.receivers);
      inboxes.push(inbox);
      if (isOpen) await inbox.open();
      const it = await scenario({
        policy: { first_attempt, retry: { delays: ['1h'] }, circuit_breaker: null, ...adapter.policy, ...policy },
        endpoint: { url: null, ...inbox.fields, ...endpoint },
      });
      await inbox.attach?.(it.endpoint, scenario.service);

      /** Waits for so many messages, and gives all that there are, each with its `event` as the signature proves it. */
      async function arrived(count) {
        const messages = await until(async () => {
          const all = await inbox.messages();
          return all.length >= count && all;
        });
        const { secret } = it.endpoint;
        return messages.map((message) => ({ ...message, event: verify(message.body, message.headers, { secret }) }));
      }
      const arrivedData = async (count) => (await arrived(count)).map(({ event }) => event.payload.data);
      const failedOnce = (id) => it.deliveryWhen(id, { attempt_count: 1, error_class: adapter.failure });
      return { ...it, inbox, arrived, arrivedData, failedOnce };
    }

    test.concurrent('an event arrives signed, with the custom headers, and the log shows what was sent', async () => {
      const it = await start({ endpoint: { headers: { 'x-team': 'billing-team' } } });
      const data = { name: 'Zoë 日本 🎉', text: 'a\nb "c" <d>' };
      const delivery = await it.deliver({ data });
      const messages = await it.arrived(1);

      expect(messages).toHaveLength(1);
      expect(messages[0].event).toMatchObject({ id: delivery.event_id, payload: { type: 'invoice.paid', data } });
      expect(messages[0].headers['x-team']).toBe('billing-team');
      expect(delivery).toMatchObject({ status: 'delivered', attempt_count: 1, request_body: messages[0].body });
      expect(delivery.verdict).toMatchObject({ arrived: 'yes', cause: null });
      const request_headers = { 'webhook-signature': messages[0].headers['webhook-signature'], 'x-team': '***' };
      expect(delivery.attempts).toMatchObject([{ url: it.endpoint.address, error_class: null, request_headers }]);
    });

    test.concurrent("a script's body and headers are what arrives, is signed and is logged", async () => {
      const transform = `function handler(w) {
        w.cancel = w.payload.skip;
        w.headers['x-kind'] = w.eventType;
        w.payload = { n: w.payload.list.length };
        return w;
      }`;
      const it = await start({ endpoint: { transform } });
      const [skipped, failed] = await Promise.all([{ skip: true, list: [] }, {}].map((data) => it.deliver({ data })));
      expect([skipped.error_class, failed.error_class]).toEqual(['skipped', 'transform']);
      expect(await it.deliver({ data: { list: [1] } })).toMatchObject({
        request_body: '{"n":1}',
        attempts: [{ error_class: null, request_headers: { 'x-kind': 'invoice.paid' } }],
      });
      expect(await it.arrived(1)).toMatchObject([{ body: '{"n":1}', headers: { 'x-kind': 'invoice.paid' } }]);
    });

    test.concurrent('a failure has a cause and advice, and is retried until it arrives', async () => {
      const it = await start({ isOpen: false });
      const { deliveryId } = await it.publish();
      const { verdict } = await it.failedOnce(deliveryId);
      const cause = { code: adapter.failure, detail: expect.stringMatching(/\w/), advice: expect.stringMatching(/\w/) };
      expect(verdict).toMatchObject({ arrived: 'not_yet', cause });

      await it.inbox.open();
      await it.api.post(`/v1/deliveries/${deliveryId}/retry`);
      expect(await it.ended(deliveryId)).toMatchObject({ status: 'delivered', attempt_count: 2 });
      expect(await it.arrived(1)).toHaveLength(1);
    });

    test.concurrent('a delivery that runs out of retries is sent again by a replay', async () => {
      const it = await start({ isOpen: false, policy: { retry: { delays: ['1s'] } } });
      const missed = await it.deliver();
      expect(missed).toMatchObject({ attempt_count: 2, error_class: adapter.failure, verdict: { arrived: 'no' } });

      await it.inbox.open();
      const replay = await it.api.post(`${it.path}/deliveries/${missed.event_id}/replay`);
      expect(await it.ended(replay.id)).toMatchObject({ status: 'delivered', replay_of: missed.id });
      expect((await it.arrived(1)).map(({ event }) => event.id)).toEqual([missed.event_id]);
      await it.deliveryWhen(missed.id, { recovered_by: replay.id });
    });

    const ifItHasACircuit = adapter.hasNoCircuit ? () => {} : test.concurrent;
    ifItHasACircuit('an outage opens the circuit, and a probe that succeeds brings out what was held', async () => {
      const circuit_breaker = { after: 2, min_wait: '1s', max_wait: '1s' };
      const it = await start({ isOpen: false, policy: { circuit_breaker } });
      const ids = [];
      for (const n of [0, 1, 2]) {
        ids.push((await it.publish({ data: { n } })).deliveryId);
        await it.failedOnce(ids[n]);
      }
      await it.endpointWhen(({ circuit }) => circuit.state === 'open' && circuit.cause);

      await it.inbox.open();
      for (const id of ids) expect((await it.ended(id)).status).toBe('delivered');
      expect((await it.arrivedData(3)).map(({ n }) => n).toSorted()).toEqual([0, 1, 2]);
      expect((await it.api.get(it.path)).circuit.state).toBe('closed');
    });

    test.concurrent('on an ordered endpoint, a failure holds up its own key and no other', async () => {
      const it = await start({ isOpen: false, endpoint: { ordered: true } });
      const publish = async (key, n) => (await it.publish({ ordering_key: key, data: { key, n } })).deliveryId;
      const first = await publish('a', 0);
      await it.failedOnce(first);
      await it.inbox.open();
      const later = [await publish('a', 1), await publish('a', 2)];
      await it.ended(await publish('b', 0));
      for (const id of later) await it.deliveryWhen(id, { waiting_for: 'ordering' });

      await it.api.post(`/v1/deliveries/${first}/retry`);
      const ofFirstKey = (await it.arrivedData(4)).filter(({ key }) => key === 'a');
      expect(ofFirstKey.map(({ n }) => n)).toEqual([0, 1, 2]);
    });

    test.concurrent('a rate limit holds back what is over it', async () => {
      const it = await start({ endpoint: { rate_limit: { count: 2, per: '1h' } } });
      for (const n of [0, 1]) await it.deliver({ data: { n } });
      await it.deliveryWhen((await it.publish()).deliveryId, { waiting_for: 'rate_limit' });
      expect(await it.arrived(2)).toHaveLength(2);
    });

    test.concurrent('with max_in_flight of 1, a backlog goes out one at a time', async () => {
      const it = await start({ endpoint: { max_in_flight: 1, status: 'paused' } });
      const published = await Promise.all([0, 1, 2, 3].map((n) => it.publish({ data: { n } })));
      expect(await it.inbox.messages()).toEqual([]);
      await it.api.post(`${it.path}/resume`);

      const ended = await Promise.all(published.map(({ deliveryId }) => it.ended(deliveryId)));
      const calls = ended
        .flatMap(({ attempts }) => attempts)
        .map(({ started_at, duration_ms }) => ({ from: Date.parse(started_at), duration_ms }))
        .toSorted((a, b) => a.from - b.from);
      // Both figures are rounded to a millisecond.
      const overlapping = calls.slice(1).filter(({ from }, at) => from + 1 < calls[at].from + calls[at].duration_ms);
      expect(overlapping).toEqual([]);
      expect(await it.arrived(4)).toHaveLength(4);
    });

    test.concurrent('a test send reports a failure, or arrives signed', async () => {
      const it = await start({ isOpen: false });
      const sendTest = () => it.api.post(`${it.path}/test`, { type: 'invoice.paid', data: { n: 1 } });
      expect(await sendTest()).toMatchObject({ error_class: adapter.failure, error_message: expect.any(String) });

      await it.inbox.open();
      expect(await sendTest()).toMatchObject({ error_class: null, url: it.endpoint.address });
      expect(await it.arrivedData(1)).toEqual([{ n: 1 }]);
    });
  });
}

module.exports = { describeBehaviours };
