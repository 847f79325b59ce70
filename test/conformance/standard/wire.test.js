// What a request is made of, and what an acknowledgement may look like.
const { gzipSync } = require('node:zlib');
const { Webhook } = require('svix');
const { areSignedAfresh, IS_SIGNED } = require('../signatures');
const { quickRetries, replay } = require('../timeline');
const { useVariants } = require('../variants');

const DATA = '{"b":1,"10":2,"2":3, "a":1.0,\n"n":9007199254740993,"x":1e400,"s":"😀 漢字 \u2028 \\u0000 \\ud800"}';
const COMMON_HEADERS = ['accept', 'connection', 'content-length', 'content-type', 'host', 'user-agent'];

async function deliverData(s) {
  const fields = `"tenant_id":"${s.tenantId}","id":"inv-1","type":"invoice.paid","occurred_at":"2026-03-01T09:00:00+01:00"`;
  const { deliveries } = await s.api.post('/v1/events', `{${fields},"data": ${DATA} }`);
  return s.ended(deliveries[0].id);
}

const variants = useVariants('standard');

const [{ scenario: plainScenario }] = variants;

test.concurrent.each(variants)(
  "every attempt and replay posts the publisher's own bytes, signed afresh [$name]",
  async ({ scenario }) => {
    const s = await scenario({ policy: { retry: { delays: ['1500ms'] } }, answers: [500, 204] });
    const delivery = await deliverData(s);
    const replayed = await replay(s, delivery);
    const body = `{"id":"inv-1","type":"invoice.paid","occurred_at":"2026-03-01T08:00:00.000Z","data":${DATA}}`;
    const headers = {
      'content-type': 'application/json',
      'content-length': `${Buffer.byteLength(body)}`,
      'webhook-id': 'inv-1',
    };
    expect(s.receiver.requests).toMatchObject(Array(3).fill({ method: 'POST', body, headers }));
    expect(areSignedAfresh('standard', s, [...delivery.attempts, ...replayed.attempts])).toEqual([true, true, true]);
  },
);

test.concurrent("under the policy svix, Svix's verifier takes the request, whose body is the data alone", async () => {
  const s = await plainScenario({ policy: { extends: 'svix' } });
  await deliverData(s);
  const [{ raw, body, headers }] = s.receiver.requests;
  expect([body, headers['svix-id']]).toEqual([DATA, 'inv-1']);
  expect(new Webhook(s.endpoint.secret).verify(raw, headers)).toEqual(JSON.parse(DATA));
});

test.concurrent("a policy's own wire is given the values of the delivery", async () => {
  const headers = { 'X-Signature': '{signatures}', 'X-About': '{id} {type} {delivery_id} {attempt}' };
  const wire = { signed: '{body}', algorithm: 'hmac-sha1', key: 'text', encoding: 'hex', headers };
  const s = await plainScenario({ policy: { wire } });
  const { id } = await deliverData(s);
  expect(s.receiver.requests[0].headers['x-about']).toBe(`inv-1 invoice.paid ${id} 1`);
});

test.concurrent.each(Object.keys(IS_SIGNED))(
  'with no envelope the body is the data alone, signed for %s',
  async (wire) => {
    const s = await plainScenario({ policy: { wire, envelope: false } });
    await deliverData(s);
    const [request] = s.receiver.requests;
    expect(request.body).toBe(DATA);
    expect(IS_SIGNED[wire](request, s.endpoint.secret)).toBe(true);
  },
);

test.concurrent.each([
  ['standard', ['webhook-id', 'webhook-signature', 'webhook-timestamp']],
  ['omi', ['omi-event-id', 'omi-retry-count', 'omi-retry-reason', 'omi-signature', 'omi-signature-timestamp']],
  ['officehero', ['idempotency-key', 'oh-event-attempt', 'oh-event-id', 'oh-signature']],
])("a retry on the %s wire has that wire's headers, the endpoint's, and no others", async (wire, names) => {
  const endpoint = { headers: { Authorization: 'Bearer abc', 'X-Shop': 'north' } };
  const s = await plainScenario({ policy: { wire, retry: quickRetries(1) }, endpoint, answers: [500, 204] });
  await s.deliver();
  const { headers } = s.receiver.requests[1];
  expect(Object.keys(headers).toSorted()).toEqual([...COMMON_HEADERS, ...names, 'authorization', 'x-shop'].toSorted());
  expect(headers).toMatchObject({ authorization: 'Bearer abc', 'x-shop': 'north' });
});

test.concurrent.each([
  ['is not text', (response) => response.end(Buffer.from([0x00, 0xff, 0xe2]))],
  ['is compressed', (response) => response.setHeader('content-encoding', 'gzip').end(gzipSync('ok'))],
  ['is cut short', (response) => response.setHeader('content-length', 99).write('o', () => response.socket.end())],
  ['never ends', (response) => response.write('o')],
])('a 200 whose body %s is delivered, once', async (_, answer) => {
  const s = await plainScenario({
    policy: { retry: quickRetries(1) },
    answers: [(_request, response) => void answer(response)],
  });
  expect(await s.deliver()).toMatchObject({
    status: 'delivered',
    attempts: [{ response_status: 200, response_body: expect.any(String) }],
  });
  expect(s.receiver.requests).toHaveLength(1);
});
