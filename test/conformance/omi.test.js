// Each statement of OmiCloud's retry rules, as a receiver written for them sees Hookline under the policy `omi`.
const { setTimeout: sleep } = require('node:timers/promises');
const { MINUTE } = require('../../dist/core/domain/duration');
const { until } = require('../support/until');
const { tooMany, useBrokenReceivers } = require('./broken-receivers');
const { areSignedAfresh, headerOfEach } = require('./signatures');
const {
  attemptOnce,
  endOf,
  quickRetries,
  replay,
  retryNow,
  skipThroughWaits,
  startOf,
  waitsOf,
} = require('./timeline');
const { useVariants } = require('./variants');

const variants = useVariants('omi');
const broken = useBrokenReceivers();

test.concurrent.each(variants)('no answer in 10 seconds is retried as a timeout [$name]', async ({ scenario }) => {
  const s = await scenario({ policy: { retry: quickRetries(1) }, answers: ['hang', 204] });
  const { status, attempts } = await s.deliver();
  expect([status, attempts[0].error_class]).toEqual(['delivered', 'timeout']);
  expect(attempts[0].error_message).toContain('10000 ms');
  expect(attempts[0].duration_ms).toBeGreaterThan(9900);
  expect(headerOfEach(s.receiver, 'omi-retry-reason')).toEqual([undefined, 'timeout']);
});

test.concurrent.each(variants)('any 2xx in time acknowledges, a slow one too [$name]', async ({ scenario }) => {
  const s = await scenario({ answers: [() => sleep(3000, 200), 201, 202, 204, 299] });
  const deliveries = await Promise.all(Array.from({ length: 5 }, () => s.deliver()));
  expect(deliveries).toMatchObject(Array(5).fill({ status: 'delivered', attempt_count: 1, next_attempt_at: null }));
  expect(s.receiver.requests).toHaveLength(5);
});

test.concurrent.each(variants)('waits double from 1 to 32 minutes, then are an hour [$name]', async ({ scenario }) => {
  const s = await scenario({ answers: [500] });
  const { waits, delivery } = await skipThroughWaits(s, 8);
  expect(waits.map((ms) => ms / MINUTE)).toEqual([1, 2, 4, 8, 16, 32, 60, 60]);
  expect(delivery).toMatchObject({ status: 'pending', attempt_count: 9 });
});

test.concurrent.each(variants)(
  'a delivery is planned to have 77 attempts in its 72 hours [$name]',
  async ({ scenario }) => {
    const { attempts, upcoming } = await attemptOnce(await scenario({ answers: [500] }));
    expect(upcoming.at(-1).number).toBe(77);
    expect(Date.parse(upcoming.at(-1).at) - endOf(attempts[0])).toBe((71 * 60 + 3) * MINUTE);
  },
);

async function downtimeMsOf({ api }) {
  const { text } = await api.request('GET', '/metrics');
  return 1000 * Number(/^hookline_downtime_seconds_total (.+)$/m.exec(text)[1]);
}

test.concurrent.each(variants)(
  'at the end of the window it is exhausted, with an alert [$name]',
  async ({ scenario }) => {
    const s = await scenario({ policy: { retry: { delays: ['200ms', '1s'], window: '5s' } }, answers: [503] });
    const delivery = await s.deliver();
    const { attempts } = delivery;
    const nextWouldBeAt = attempts.map((attempt, at) => endOf(attempt) + (at ? 1000 : 200) - startOf(attempts[0]));
    expect(nextWouldBeAt.at(-1)).toBeGreaterThan(5000);
    // On a busy machine the service can stall, and that time is no part of the window.
    await until(async () => (nextWouldBeAt.at(-2) ?? 0) <= 5000 + (await downtimeMsOf(s)));
    expect(waitsOf(delivery).filter((ms, at) => ms < (at ? 1000 : 200))).toEqual([]);
    expect(delivery).toMatchObject({ status: 'exhausted', next_attempt_at: null });
    expect(s.receiver.requests).toHaveLength(attempts.length);
    expect((await s.api.get(`/v1/alerts?tenant_id=${s.tenantId}`)).data).toMatchObject([
      { kind: 'delivery_exhausted', endpoint_id: s.endpoint.id, count: 1 },
    ]);
  },
);

test.concurrent.each(variants)(
  'every 4xx and 5xx is retried, with a count and a reason [$name]',
  async ({ scenario }) => {
    const s = await scenario({
      policy: { retry: quickRetries(5) },
      answers: [401, 410, tooMany('3600'), 500, 503, 200],
    });
    const { status, attempts } = await s.deliver();
    expect(status).toBe('delivered');
    expect(attempts.slice(0, 3).map(({ error_class }) => error_class)).toEqual(Array(3).fill('http_4xx'));
    expect(headerOfEach(s.receiver, 'omi-retry-count')).toEqual([undefined, '1', '2', '3', '4', '5']);
    expect(headerOfEach(s.receiver, 'omi-retry-reason')).toEqual([
      undefined,
      ...[401, 410, 429, 500, 503].map((code) => `http_${code}`),
    ]);
  },
);

test.concurrent.each(variants)('a redirect is retried and not followed [$name]', async ({ scenario }) => {
  const s = await scenario({ policy: { retry: quickRetries(1) } });
  s.receiver.answerWith({ status: 308, headers: { location: `${s.receiver.url}/moved` } }, 200);
  await s.deliver();
  expect(s.receiver.requests.map(({ url }) => url)).toEqual(Array(2).fill(new URL(s.receiver.url).pathname));
  expect(headerOfEach(s.receiver, 'omi-retry-reason')).toEqual([undefined, 'http_308']);
});

test.concurrent.each(variants)(
  'a TLS or connection failure is retried as connect_failed [$name]',
  async ({ scenario }) => {
    const s = await scenario({ policy: { retry: { delays: ['1h'] } } });
    for (const url of [broken.untrusted, broken.refusing]) {
      await s.api.patch(s.path, { url });
      const waiting = await attemptOnce(s);
      await s.api.patch(s.path, { url: s.receiver.url });
      await retryNow(s, waiting);
    }
    expect(headerOfEach(s.receiver, 'omi-retry-reason')).toEqual(['connect_failed', 'connect_failed']);
  },
);

test.concurrent.each(variants)(
  'a retry has the same body and id, and a fresh signature [$name]',
  async ({ scenario }) => {
    const s = await scenario({ policy: { retry: { delays: ['1100ms'] } }, answers: [500, 200] });
    const { event_id, attempts } = await s.deliver({ data: { amount: 12.5, payer: 'Zoë' } });
    const [first, second] = s.receiver.requests;
    expect(second.raw).toEqual(first.raw);
    expect([JSON.parse(first.body).id, ...headerOfEach(s.receiver, 'omi-event-id')]).toEqual(Array(3).fill(event_id));
    expect(areSignedAfresh('omi', s, attempts)).toEqual([true, true]);
  },
);

test.concurrent.each(variants)('a failing endpoint does not hold up another [$name]', async ({ scenario }) => {
  const s = await scenario({ answers: [500], endpoint: { max_in_flight: 1 } });
  const healthy = await s.addEndpoint();
  const events = [await s.publish(), await s.publish(), await s.publish()];
  await healthy.receiver.received(3);
  expect(headerOfEach(healthy.receiver, 'omi-event-id').toSorted()).toEqual(events.map(({ id }) => id));
  expect((await s.api.get(`${s.path}/deliveries?status=pending`)).data).toHaveLength(3);
});

test.concurrent.each(variants)('a newer event passes one that waits for its retry [$name]', async ({ scenario }) => {
  const s = await scenario({ policy: { retry: { delays: ['1h'] } }, answers: [500, 200] });
  const older = await attemptOnce(s, { id: 'older' });
  expect(await s.deliver({ id: 'newer' })).toMatchObject({ status: 'delivered' });
  expect(await s.api.get(`/v1/deliveries/${older.id}`)).toMatchObject({ next_attempt_at: older.next_attempt_at });
  await retryNow(s, older);
  expect(headerOfEach(s.receiver, 'omi-event-id')).toEqual(['older', 'newer', 'older']);
});

test.concurrent.each(variants)('a receiver that recovers gets its whole backlog [$name]', async ({ scenario }) => {
  const s = await scenario({ policy: { retry: { delays: ['1s'] } }, answers: [503] });
  const backlog = await Promise.all(Array.from({ length: 4 }, () => attemptOnce(s)));
  s.receiver.answerWith(200);
  expect(await Promise.all(backlog.map(({ id }) => s.ended(id)))).toMatchObject(Array(4).fill({ status: 'delivered' }));
});

test.concurrent.each(variants)(
  'too long with no success disables it and mails the technical contact; PATCH enables it and resends nothing [$name]',
  async ({ scenario }) => {
    const s = await scenario({ policy: { retry: null, disable: { no_success_for: '2s' } }, answers: [500, 200] });
    const exhausted = await s.deliver();
    const disabled = await s.endpointWhen({ status: 'disabled' });
    expect(disabled.disabled_reason).toBe('auto_no_success');
    expect(Date.parse(disabled.status_changed_at) - startOf(exhausted.attempts[0])).toBeGreaterThanOrEqual(2000);
    expect((await s.mail.received(s.contacts.technical[0])).to).toEqual(s.contacts.technical);

    expect(await s.api.patch(s.path, { status: 'active' })).toMatchObject({ status: 'active', disabled_reason: null });
    const next = await s.deliver();
    expect(headerOfEach(s.receiver, 'omi-event-id')).toEqual([exhausted.event_id, next.event_id]);
    expect((await s.api.get(`${s.path}/deliveries`)).data).toMatchObject([
      { status: 'delivered' },
      { status: 'exhausted' },
    ]);
  },
);

test.concurrent.each(variants)(
  'what was missed can be read from the events since a time [$name]',
  async ({ scenario }) => {
    const s = await scenario({ policy: { retry: null }, answers: [500] });
    await s.deliver({ id: 'earlier' });
    await s.deliver({ id: 'first', data: { total: 1 } });
    await s.deliver({ id: 'second', data: { total: 2 } });
    const { created_at } = await s.api.get(`/v1/events/first?tenant_id=${s.tenantId}`);
    const { data } = await s.api.get(`/v1/events?tenant_id=${s.tenantId}&since=${created_at}`);
    expect(data).toMatchObject([
      { id: 'first', data: { total: 1 } },
      { id: 'second', data: { total: 2 } },
    ]);
  },
);

test.concurrent.each(variants)(
  'a replay by event id is signed afresh, as manual_replay [$name]',
  async ({ scenario }) => {
    const s = await scenario({ policy: { retry: quickRetries(1) }, answers: [500, 500, 502, 200] });
    const exhausted = await s.deliver();
    await sleep(1000);
    const replayed = await replay(s, exhausted);
    expect(replayed).toMatchObject({ status: 'delivered', replay_of: exhausted.id, event_id: exhausted.event_id });
    expect(headerOfEach(s.receiver, 'omi-retry-reason')).toEqual([undefined, 'http_500', 'manual_replay', 'http_502']);
    expect(headerOfEach(s.receiver, 'omi-retry-count')).toEqual([undefined, '1', undefined, '1']);
    expect(areSignedAfresh('omi', s, [...exhausted.attempts, ...replayed.attempts])).toEqual(Array(4).fill(true));
    expect(new Set(s.receiver.requests.map(({ body }) => body)).size).toBe(1);
  },
);

test.concurrent.each(variants)('a replay does not wait for a retry that is pending [$name]', async ({ scenario }) => {
  const s = await scenario({ policy: { retry: { delays: ['1h'] } }, answers: [500, 200] });
  expect(await replay(s, await attemptOnce(s))).toMatchObject({ status: 'delivered', attempt_count: 1 });
});
