// The schedule, what a retry carries, duplicates and order.
const { MINUTE } = require('../../../dist/core/domain/duration');
const { areSignedAfresh, headerOfEach } = require('../signatures');
const { attemptOnce, quickRetries, replay, retryNow, skipThroughWaits } = require('../timeline');
const { useVariants } = require('../variants');

const DELAYS = [1, 5, 15, 60, 180, 360, 720].map((minutes) => minutes * MINUTE);

const variants = useVariants('officehero');

test.concurrent.each(variants)(
  'eight attempts, from 1 minute to 12 hours apart ±20%, then dead [$name]',
  async ({ scenario }) => {
    const s = await scenario({ answers: [500] });
    const { waits, delivery } = await skipThroughWaits(s, 7);
    expect(waits.filter((ms, at) => !(Math.abs(ms - DELAYS[at]) <= DELAYS[at] / 5))).toEqual([]);
    expect(waits).not.toEqual(DELAYS);
    expect(delivery).toMatchObject({ status: 'dead', attempt_count: 8, next_attempt_at: null });
    expect(headerOfEach(s.receiver, 'oh-event-attempt')).toEqual([...'12345678']);
  },
);

test.concurrent.each(variants)(
  "each attempt has a fresh signature that Stripe's verifier takes [$name]",
  async ({ scenario }) => {
    const s = await scenario({ policy: { retry: { delays: ['1500ms'] } }, answers: [500, 204] });
    const { attempts } = await s.deliver({ data: { name: 'Zoë 😀' } });
    expect(areSignedAfresh('officehero', s, attempts)).toEqual([true, true]);
  },
);

test.concurrent.each(variants)(
  'a dead delivery can be replayed, again and again, under one id [$name]',
  async ({ scenario }) => {
    const s = await scenario({ policy: { retry: quickRetries(1) }, answers: [500, 500, 204] });
    const dead = await s.deliver();
    const replays = [await replay(s, dead), await replay(s, dead)];
    expect([dead, ...replays].map(({ status }) => status)).toEqual(['dead', 'delivered', 'delivered']);
    expect(headerOfEach(s.receiver, 'oh-event-attempt')).toEqual(['1', '2', '1', '1']);
    const ids = Array(4).fill(dead.event_id);
    expect(s.receiver.requests.map(({ body }) => JSON.parse(body).id)).toEqual(ids);
    expect(headerOfEach(s.receiver, 'oh-event-id')).toEqual(ids);
    expect(headerOfEach(s.receiver, 'idempotency-key')).toEqual(ids);
  },
);

test.concurrent.each(variants)('a request that timed out comes again, the same [$name]', async ({ scenario }) => {
  const s = await scenario({ policy: { timeout: '2s', retry: quickRetries(7) }, answers: ['hang', 204] });
  expect(await s.deliver()).toMatchObject({ status: 'delivered' });
  const [first, second] = s.receiver.requests;
  expect([second.body, second.headers['oh-event-id']]).toEqual([first.body, first.headers['oh-event-id']]);
});

test.concurrent.each(variants)(
  'a retry can come after a later event; occurred_at tells their order [$name]',
  async ({ scenario }) => {
    const s = await scenario({ policy: { retry: { delays: ['1h'] } }, answers: [500, 204] });
    const [early, late] = ['2026-03-01T08:00:00.000Z', '2026-03-01T09:00:00.000Z'];
    const waiting = await attemptOnce(s, { occurred_at: early });
    await s.deliver({ occurred_at: late });
    await retryNow(s, waiting);
    expect(s.receiver.requests.map(({ body }) => JSON.parse(body).occurred_at)).toEqual([early, late, early]);
  },
);
