// What each answer means, the timeouts, and what the log shows of them.
const { setTimeout: sleep } = require('node:timers/promises');
const { HOUR, MINUTE } = require('../../../dist/core/domain/duration');
const { tooMany, useBrokenReceivers } = require('../broken-receivers');
const { headerOfEach } = require('../signatures');
const { attemptOnce, plannedWaitOf, quickRetries, retryNow, waitsOf } = require('../timeline');
const { useVariants } = require('../variants');

const variants = useVariants('officehero');
const broken = useBrokenReceivers();

test.concurrent.each(variants)('there are 10 seconds to connect and 15 to answer [$name]', async ({ scenario }) => {
  const receivers = [
    { answers: [() => sleep(10_500, 200)] },
    { answers: ['hang'] },
    { endpoint: { url: broken.unaccepting } },
  ];
  const [slow, hanging, unaccepted] = await Promise.all(receivers.map(async (its) => attemptOnce(await scenario(its))));
  expect(slow).toMatchObject({ status: 'delivered', attempt_count: 1 });
  expect(hanging).toMatchObject({ status: 'pending', error_class: 'timeout', response_status: null });
  expect(hanging.error_message).toContain('15000 ms');
  expect(hanging.duration_ms).toBeGreaterThan(14_900);
  expect(unaccepted).toMatchObject({ status: 'pending', error_class: 'connect_failed' });
  expect(unaccepted.duration_ms).toBeGreaterThan(9900);
  expect(unaccepted.duration_ms).toBeLessThan(14_900);
});

test.concurrent.each(variants)('a 2xx delivers, whatever its body says [$name]', async ({ scenario }) => {
  const s = await scenario({ answers: [{ status: 200, body: '{"ok":false,"retry":true}' }] });
  expect(await s.deliver()).toMatchObject({ status: 'delivered', attempt_count: 1, error_class: null });
});

test.concurrent.each(variants)('a 429 is waited out, and uses no attempt [$name]', async ({ scenario }) => {
  const s = await scenario({ policy: { retry: quickRetries(1) }, answers: [tooMany('2'), 500, tooMany('1'), 204] });
  const delivery = await s.deliver();
  expect(delivery).toMatchObject({ status: 'delivered', attempt_count: 2 });
  expect(delivery.attempts.map(({ error_class }) => error_class)).toEqual([
    'rate_limited',
    'http_5xx',
    'rate_limited',
    null,
  ]);
  expect(headerOfEach(s.receiver, 'oh-event-attempt')).toEqual(['1', '1', '2', '2']);
  expect(waitsOf(delivery)[0]).toBeGreaterThanOrEqual(2000);
});

test.concurrent.each(variants)(
  'that wait is at most an hour, and a minute if none is named [$name]',
  async ({ scenario }) => {
    const s = await scenario({ answers: [tooMany('300'), tooMany('7200'), 429] });
    const asked = await attemptOnce(s);
    const tooLong = await retryNow(s, asked);
    const unnamed = await retryNow(s, tooLong);
    expect([asked, tooLong, unnamed].map(plannedWaitOf)).toEqual([5 * MINUTE, HOUR, MINUTE]);
    expect(unnamed).toMatchObject({ status: 'pending', attempt_count: 0, error_class: 'rate_limited' });
  },
);

test.concurrent.each(variants)('a 410 ends the delivery as failed and gone [$name]', async ({ scenario }) => {
  const s = await scenario({ policy: { retry: quickRetries(7) }, answers: [410, 204] });
  expect(await s.deliver()).toMatchObject({ status: 'failed', error_class: 'gone', next_attempt_at: null });
  expect(s.receiver.requests).toHaveLength(1);
});

test.concurrent.each(variants)(
  'another 4xx, a 5xx or a redirect, never followed, is retried [$name]',
  async ({ scenario }) => {
    const s = await scenario({ policy: { retry: quickRetries(7) } });
    const redirects = [301, 302, 307, 308].map((status) => ({
      status,
      headers: { location: `${s.receiver.url}/moved` },
    }));
    s.receiver.answerWith(404, 503, ...redirects, 200);
    const { attempts } = await s.deliver();
    expect(attempts.map(({ error_class }) => error_class)).toEqual([
      'http_4xx',
      'http_5xx',
      ...Array(4).fill('redirect_blocked'),
      null,
    ]);
    expect(s.receiver.requests.map(({ url }) => url)).toEqual(Array(7).fill(new URL(s.receiver.url).pathname));
  },
);

test.concurrent.each(variants)(
  'a connection error is retried, and logged by its kind [$name]',
  async ({ scenario }) => {
    const kinds = [
      [broken.refusing, 'connect_failed', /refused/],
      [broken.untrusted, 'tls', /certificate/],
      [broken.unknownName, 'dns', /nowhere\.test/],
      [broken.resetting, 'transport', /reset/],
      [broken.notHttp, 'transport', /no HTTP response/],
    ];
    const s = await scenario({ policy: { retry: quickRetries(1) } });
    for (const [url] of kinds) await s.addEndpoint({ endpoint: { url } });
    const { deliveries } = await s.publish();
    const ended = await Promise.all(deliveries.map(({ id }) => s.ended(id)));
    for (const [url, error_class, cause] of kinds) {
      const logged = { error_class, response_status: null, error_message: expect.stringMatching(cause) };
      expect(ended.find(({ attempts }) => attempts[0].url === url)).toMatchObject({
        ...logged,
        attempts: [logged, logged],
      });
    }
  },
);

test.concurrent.each(variants)(
  'the list of deliveries tells how each went, newest first [$name]',
  async ({ scenario }) => {
    const s = await scenario({ policy: { retry: { delays: ['1h'] } }, answers: [() => sleep(120, 201), 410, 503] });
    const [delivered, gone, waiting] = [await s.deliver(), await s.deliver(), await attemptOnce(s)];
    const { data } = await s.api.get(`/v1/webhook_endpoints/${s.endpoint.id}/deliveries`);
    expect(data).toMatchObject([
      { id: waiting.id, status: 'pending', attempt_count: 1, response_status: 503, error_class: 'http_5xx' },
      { id: gone.id, status: 'failed', attempt_count: 1, response_status: 410, error_class: 'gone' },
      { id: delivered.id, status: 'delivered', attempt_count: 1, response_status: 201, error_class: null },
    ]);
    expect(data[2].duration_ms).toBeGreaterThan(100);
  },
);
