// Schedules, 429 and 410, gates, replays, and what a change does to a delivery under way.
const { HOUR, MINUTE } = require('../../../dist/core/domain/duration');
const { until } = require('../../support/until');
const { tooMany } = require('../broken-receivers');
const { deliverWhileClosing, GATE_CLOSERS } = require('../gate-closers');
const { headerOfEach } = require('../signatures');
const {
  afterAttempts,
  attemptOnce,
  endOf,
  plannedWaitOf,
  quickRetries,
  replay,
  retryNow,
  startOf,
  waitsOf,
} = require('../timeline');
const { useVariants } = require('../variants');

const variants = useVariants('standard');

test.concurrent.each(variants)(
  'ten attempts, from 5 seconds to a day apart, then dead [$name]',
  async ({ scenario }) => {
    const s = await scenario({ answers: [403] });
    let delivery = await afterAttempts(s, (await s.publish()).deliveryId, 2);
    expect(waitsOf(delivery)[0]).toBeGreaterThanOrEqual(4000);
    for (const delayMs of [5 * MINUTE, 30 * MINUTE, ...[2, 5, 10, 14, 20, 24].map((hours) => hours * HOUR)]) {
      expect(Math.abs(plannedWaitOf(delivery) - delayMs)).toBeLessThanOrEqual(delayMs / 5);
      delivery = await retryNow(s, delivery);
    }
    expect(delivery).toMatchObject({ status: 'dead', attempt_count: 10, next_attempt_at: null, upcoming: [] });
    expect(s.receiver.requests).toHaveLength(10);
  },
);

test.concurrent.each(variants)(
  'Retry-After is clamped or defaulted, and may be a date [$name]',
  async ({ scenario }) => {
    // A 429 holds its whole endpoint, so each case has its own.
    const throttledWith = async (retryAfter) =>
      attemptOnce(await scenario({ policy: { on_429: { default_wait: '10m' } }, answers: [tooMany(retryAfter)] }));
    expect(plannedWaitOf(await throttledWith('9999999999'))).toBe(HOUR);
    expect(plannedWaitOf(await throttledWith('-1'))).toBe(10 * MINUTE);
    expect(plannedWaitOf(await throttledWith('soon'))).toBe(10 * MINUTE);
    expect(plannedWaitOf(await throttledWith(['900', '1200']))).toBe(15 * MINUTE);
    const date = new Date(Date.now() + 30 * MINUTE).toUTCString();
    expect((await throttledWith(date)).next_attempt_at).toBe(new Date(date).toISOString());
  },
);

test.concurrent.each(variants)(
  'a Retry-After of 0 or in the past still waits a second [$name]',
  async ({ scenario }) => {
    const s = await scenario({ answers: [tooMany('0'), tooMany(new Date(0).toUTCString()), 204] });
    const delivery = await s.deliver();
    expect(waitsOf(delivery).map((ms) => ms >= 1000)).toEqual([true, true]);
  },
);

test.concurrent.each(variants)('a delivery throttled for give_up_after is dead [$name]', async ({ scenario }) => {
  const s = await scenario({ policy: { on_429: { give_up_after: '2s' } }, answers: [tooMany('1')] });
  const delivery = await s.deliver();
  expect(delivery).toMatchObject({ status: 'dead', error_class: 'rate_limited', attempt_count: 0 });
  const { attempts } = delivery;
  expect(attempts.findIndex((attempt) => endOf(attempt) - startOf(attempts[0]) >= 2000)).toBe(attempts.length - 1);
});

test.concurrent.each(variants)('one 410 fails the delivery and disables the endpoint [$name]', async ({ scenario }) => {
  const s = await scenario({ answers: [410] });
  expect(await s.deliver()).toMatchObject({ status: 'failed', error_class: 'gone', attempt_count: 1 });
  expect(await s.endpointWhen({ status: 'disabled' })).toMatchObject({ disabled_reason: 'auto_410_repeat' });
  expect((await s.mail.received(s.contacts.technical[0])).to).toEqual(s.contacts.technical);
});

test.concurrent.each(variants)('a name that fails to resolve once is looked up again [$name]', async ({ scenario }) => {
  const s = await scenario({ policy: { retry: { delays: ['1h'] } } });
  const resolveTo = await s.nameHost();
  resolveTo();
  const waiting = await attemptOnce(s);
  resolveTo('127.0.0.1');
  expect((await retryNow(s, waiting)).attempts).toMatchObject([
    { error_class: 'dns', remote_ip: null },
    { error_class: null, remote_ip: '127.0.0.1' },
  ]);
});

// A pause or a disabling holds the delivery instead: see test/health.
const { 'is paused': _paused, 'is disabled': _disabled, ...closers } = GATE_CLOSERS;
test.concurrent.each(Object.keys(closers))('a retry fails uncalled if the endpoint %s', async (change) => {
  const [error_class, close] = closers[change];
  const { delivery, receiver } = await deliverWhileClosing(variants[0].scenario, close);
  expect(delivery).toMatchObject({ status: 'failed', error_class });
  expect(receiver.requests).toHaveLength(1);
});

test.concurrent.each(variants)('a replay is a new delivery with a full schedule [$name]', async (variant) => {
  const s = await variant.scenario({ policy: { retry: quickRetries(2) }, answers: [500] });
  const first = await s.deliver();
  const again = await replay(s, first);
  expect(again).toMatchObject({ replay_of: first.id, attempt_count: 3 });
  expect(again.workflow_id).toBe(variant.firstAttempt === 'direct' ? null : `delivery-${again.id}`);
  expect(again.id).not.toBe(first.id);
  expect(headerOfEach(s.receiver, 'webhook-id')).toEqual(Array(6).fill(first.event_id));
});

test.concurrent.each(variants)(
  'a delivery keeps its retry rules; each attempt takes the URL, headers and wire of its time [$name]',
  async ({ scenario }) => {
    const s = await scenario({ policy: { retry: { delays: ['1h', '2h'], jitter: 0 } }, answers: [500] });
    const waiting = await attemptOnce(s);
    await s.api.put(`/v1/policies/${s.policyName}`, { wire: 'omi', envelope: false, retry: null });
    await s.api.patch(s.path, { url: `${s.receiver.url}/new`, headers: { 'X-Region': 'eu' } });
    expect(plannedWaitOf(await retryNow(s, waiting))).toBe(2 * HOUR);
    const [before, after] = s.receiver.requests;
    expect(after).toMatchObject({
      url: `${before.url}/new`,
      body: before.body,
      headers: { 'x-region': 'eu', 'omi-retry-count': '1' },
    });
    expect(await s.deliver()).toMatchObject({ status: 'dead', attempt_count: 1 });
  },
);

test.concurrent.each(variants)(
  'a direct delivery has a workflow only once it has a long wait [$name]',
  async ({ scenario, firstAttempt }) => {
    const s = await scenario({ policy: { retry: { delays: ['1h'] } }, answers: [204, 500] });
    const [atOnce, waiting] = [await s.deliver(), await attemptOnce(s)];
    expect(atOnce.workflow_id).toBe(firstAttempt === 'direct' ? null : `delivery-${atOnce.id}`);
    const handle = s.service.temporal().workflow.getHandle(`delivery-${waiting.id}`);
    expect((await until(() => handle.describe())).status.name).toBe('RUNNING');
  },
);
