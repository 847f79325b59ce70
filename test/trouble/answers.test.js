const { Readable } = require('node:stream');
const { gzipSync } = require('node:zlib');
const { useCheckedScenarios } = require('../api/checked-scenarios');
const { THREE_QUICK_ATTEMPTS } = require('../api/short-policies');
const { until } = require('../support/until');

const raw = (text) => (_, response) => void response.socket.end(text);
const gzipped = { status: 200, headers: { 'content-encoding': 'gzip' } };

function* endless() {
  for (;;) yield 'x'.repeat(65_536);
}

/** A 2xx, and what the log shows of its body. */
const ODD_SUCCESSES = {
  'a gzipped body': [{ ...gzipped, body: gzipSync('thanks') }, /^thanks$/],
  'a body that only claims to be gzipped': [{ ...gzipped, body: 'thanks' }, /^thanks$/],
  'a body cut short': [raw('HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nthan'), /^than$/],
  'broken chunks': [raw('HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\nZZ\r\n'), /^(ok)?$/],
  'a body that pours for ever': [(_, response) => void Readable.from(endless()).pipe(response), /^x{4096}$/],
  'a body that stalls for ever': [(_, response) => void response.write('than'), /^than$/],
  'HTTP/1.0 and no reason phrase': [raw('HTTP/1.0 200\r\n\r\nthanks'), /^thanks$/],
  'an unasked 100 Continue before it': [raw('HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\n\r\n'), /^$/],
  'early hints before it': [raw('HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\n\r\n'), /^$/],
  '20 KiB of headers': [{ status: 200, headers: { 'set-cookie': 'c'.repeat(20_480) } }, /^$/],
};

const HOUR_MS = 3_600_000;
const dateIn = (ms) => new Date(Date.now() + ms).toUTCString();

const scenario = useCheckedScenarios();

test.concurrent.each([201, 202, 204, 299])('%i is delivered with one request', async (status) => {
  const s = await scenario({ policy: THREE_QUICK_ATTEMPTS, answers: [status] });
  expect(await s.deliver()).toMatchObject({ status: 'delivered', response_status: status, attempt_count: 1 });
  expect(s.receiver.requests).toHaveLength(1);
});

test.concurrent.each(Object.keys(ODD_SUCCESSES))('200 with %s is delivered once', async (name) => {
  const [answer, logged] = ODD_SUCCESSES[name];
  const s = await scenario({ policy: THREE_QUICK_ATTEMPTS, answers: [answer] });
  const { status, attempts } = await s.deliver();
  expect([status, s.receiver.requests.length]).toEqual(['delivered', 1]);
  expect(attempts).toMatchObject([{ response_status: 200, response_body: expect.stringMatching(logged) }]);
});

test.concurrent.each([301, 302, 303, 307, 308])('%i is retried, and its target never called', async (status) => {
  const target = scenario.receivers.add(200);
  const s = await scenario({
    policy: THREE_QUICK_ATTEMPTS,
    answers: [{ status, headers: { location: target.url } }],
  });
  expect(await s.deliver()).toMatchObject({ status: 'dead', error_class: 'redirect_blocked', attempt_count: 3 });
  expect(target.requests).toEqual([]);
});

async function throttled(retryAfter) {
  const policy = { on_429: { default_wait: '10m', max_wait: '1h' } };
  const s = await scenario({ policy, answers: [{ status: 429, headers: { 'retry-after': retryAfter } }, 200] });
  const delivery = await s.deliveryWhen((await s.publish()).deliveryId, ({ attempts }) => attempts.length > 0);
  const [{ started_at, duration_ms }] = delivery.attempts;
  return { ...s, delivery, answeredAt: Date.parse(started_at) + duration_ms };
}

test.concurrent.each([
  ['9999999999', HOUR_MS],
  ['9'.repeat(400), HOUR_MS],
  [dateIn(48 * HOUR_MS), HOUR_MS],
  ['-1', 600_000],
  ['soon', 600_000],
  ['', 600_000],
  [['120', '240'], 120_000],
])('429 with odd Retry-After number %# is clamped or defaulted', async (retryAfter, waitMs) => {
  const { delivery, answeredAt } = await throttled(retryAfter);
  expect([delivery.attempt_count, Date.parse(delivery.next_attempt_at) - answeredAt]).toEqual([0, waitMs]);
});

test.concurrent('429 with a date in Retry-After waits until then', async () => {
  const date = dateIn(HOUR_MS / 2);
  expect(Date.parse((await throttled(date)).delivery.next_attempt_at)).toBe(Date.parse(date));
});

test.concurrent.each(['0', 'Mon, 01 Jan 2001 00:00:00 GMT'])(
  '429 with Retry-After %s makes no busy loop',
  async (value) => {
    const { delivery, answeredAt, ended } = await throttled(value);
    const { attempts } = await ended(delivery.id);
    expect(Date.parse(attempts[1].started_at) - answeredAt).toBeGreaterThanOrEqual(1000);
  },
);

test.concurrent.each([400, 401, 403, 404, 599])('%i uses the whole schedule, and no more', async (status) => {
  const s = await scenario({ policy: THREE_QUICK_ATTEMPTS, answers: [status] });
  const delivery = await s.deliver();
  expect(delivery).toMatchObject({ status: 'dead', attempt_count: 3, next_attempt_at: null, upcoming: [] });
  expect([delivery.attempts.length, s.receiver.requests.length]).toEqual([3, 3]);
});

test.concurrent('an event arrives though the receiver closes the kept-alive socket under it', async () => {
  const used = new WeakSet();
  const statuses = [];
  let closedUnder = 0;
  function closeOnReuse(_, { socket }) {
    if (!used.has(socket)) return used.add(socket) && 204;
    closedUnder++;
    socket.resetAndDestroy();
  }
  const s = await scenario({ policy: THREE_QUICK_ATTEMPTS, answers: [closeOnReuse] });
  await until(async () => {
    statuses.push((await s.deliver()).status);
    return closedUnder > 0;
  });
  expect(new Set(statuses)).toEqual(new Set(['delivered']));
});
