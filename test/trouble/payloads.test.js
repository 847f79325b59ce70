const { Webhook } = require('standardwebhooks');
const { useCheckedScenarios } = require('../api/checked-scenarios');
const { THREE_QUICK_ATTEMPTS } = require('../api/short-policies');

const PAYLOADS = {
  'keys out of order and numbers that JavaScript would change':
    '{"b":1,"10":2,"2":3,"a":1.0,"n":9007199254740993,"x":1e400}',
  'emoji, CJK and line separators': '{"s":"👩‍👩‍👧 漢字 \u2028\u2029 \ufeff e\u0301 \u007f"}',
  'escapes, NUL and a lone surrogate among them': String.raw`["\u0000","\ud800","\u00e9\/\"\\"]`,
  'its own white space': '{\r\n\t"a" : [ 1 ,\n -0 , 1E+2 ]\r\n}',
  'repeated and special keys': '{"a":1,"a":2,"data":{"data":3},"__proto__":{"x":1},"":null}',
  'what a template would expand': `"$& $' $1 %s ? {{x}} '); -- </script>"`,
  'a bare number': '1.10',
};

const scenario = useCheckedScenarios();

test.concurrent.each(Object.entries(PAYLOADS))('data with %s stays byte for byte', async (_, data) => {
  const s = await scenario({ policy: THREE_QUICK_ATTEMPTS, answers: [500, 200] });
  const head = `"id":"${s.tenantId}","type":"exact","occurred_at":"2026-01-01T00:00:00.000Z"`;
  const event = await s.api.post('/v1/events', `{${head},"data" : ${data} ,"tenant_id":"${s.tenantId}"}`);
  const first = await s.ended(event.deliveries[0].id);
  const replay = await s.ended((await s.api.post(`${s.path}/deliveries/${event.id}/replay`)).id);

  const body = `{${head},"data":${data}}`;
  expect(s.receiver.requests.map(({ raw }) => raw)).toEqual(Array(3).fill(Buffer.from(body)));
  for (const { raw, headers } of s.receiver.requests) {
    expect(Number(headers['content-length'])).toBe(Buffer.byteLength(body));
    expect(() => new Webhook(s.endpoint.secret).verify(raw, headers)).not.toThrow();
  }
  expect([first.request_body, replay.request_body]).toEqual([body, body]);
  const text = async (path) => (await s.api.request('GET', path)).text;
  expect(await text(`/v1/events/${event.id}/content`)).toBe(data);
  expect(await text(`/v1/events/${event.id}`)).toContain(`"data":${data}`);
  expect(await text(`/v1/events?tenant_id=${s.tenantId}`)).toContain(`"data":${data}`);
});

test.concurrent('each event of a batch keeps its own bytes', async () => {
  const s = await scenario({ policy: { envelope: false, first_attempt: 'direct' } });
  const events = Object.values(PAYLOADS).map((data) => `{"type":"exact","data":${data}}`);
  await s.api.post(`/v1/events/batch?tenant_id=${s.tenantId}`, `{"events":[${events}]}`);
  const bodies = (await s.receiver.received(events.length)).map(({ body }) => body);
  expect(bodies.toSorted()).toEqual(Object.values(PAYLOADS).toSorted());
});

test.concurrent("a receiver's bytes that are no text leave a log that can be read", async () => {
  const answer = { status: 200, headers: { 'x-note': 'caf\xe9' }, body: Buffer.from([0x00, 0xff, 0xe2]) };
  const { status, attempts } = await (await scenario({ answers: [answer] })).deliver();
  expect(status).toBe('delivered');
  expect(attempts).toMatchObject([{ response_body: expect.stringMatching(/^\ufffd+$/) }]);
});
