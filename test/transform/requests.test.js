const { READY_MADE_SCRIPTS } = require('../../dist/core/domain/transform/ready-made');
const { handlerOf, runScript } = require('./run-script');

const run = (statements, options) => runScript(handlerOf(statements), options);

test.each([
  ['https://a.test/v1/hook?k=1', "w.url = w.url.replace('/v1', '/v2')", 'https://a.test/v2/hook?k=1'],
  ['https://a.test/hook?k=1', "w.url += '&x=2'", 'https://a.test/hook?k=1&x=2'],
  ['https://a.test/hook', "w.url += '/more'", 'https://a.test/hook/more'],
  ['https://a.test/', "w.url += '/more'", 'https://a.test/more'],
  ['https://u:p@a.test/hook', "w.url = 'https://A.test:443/other é?q=***'", 'https://u:p@a.test/other%20%C3%A9?q=***'],
  ['https://a.test/hook', "w.url = '/other'", 'https://a.test/other'],
  ['https://a.test/hook', '', null],
])('%s after %s', async (url, statements, expected) => {
  expect((await run(statements, { url })).request.url).toBe(expected);
});

test.each([
  ["w.url = 'https://b.test/'", 'only the path and the query'],
  ["w.url = 'http://example.com/'", 'only the path and the query'],
  ["w.url = 'https://example.com:8443/'", 'only the path and the query'],
  ["w.url = 'https://example.com@b.test/'", 'only the path and the query'],
  ["w.url = 'https://example.com.b.test/'", 'only the path and the query'],
  ["w.url = '//b.test/'", 'must start with https://'],
  ["w.url += '\\r\\nHost: b'", 'line break'],
  ["w.headers['Webhook-Signature'] = 'x'", 'part of the signature'],
  ["w.headers['webhook-id'] = 'x'", 'part of the signature'],
  ["w.headers.Host = 'b.test'", 'reserved'],
  ["w.headers.A = 'x\\r\\nB: y'", 'line break'],
  ['w.headers.A = {}', 'must be a string'],
  ["w.method = 'DELETE'", 'POST, PUT, PATCH'],
])('%s fails', async (statements, message) => {
  expect(await run(statements)).toMatchObject({ kind: 'failed', message: expect.stringContaining(message) });
});

test.each([
  ["w.payload = 'a=1'; w.headers['content-type'] = 'text/plain'", 'text/plain', 'a=1'],
  ["w.payload = 'a=1'", 'application/json', '"a=1"'],
  ['w.payload = \'{ "a": 1 }\'', 'application/json', '{ "a": 1 }'],
  ['w.payload = null', 'application/json', 'null'],
])('the body after %s', async (statements, mediaType, body) => {
  expect((await run(statements)).request).toEqual({ method: 'POST', url: null, headers: {}, mediaType, body });
});

describe('ready-made scripts', () => {
  const MARKUP = '<!channel> @everyone [click](https://evil.test) *bold*';
  async function bodyFrom(id, data) {
    const { transform } = READY_MADE_SCRIPTS.find((it) => it.id === id);
    return JSON.parse((await runScript(transform, { data })).request.body);
  }

  test.each(READY_MADE_SCRIPTS.map(({ id }) => id))('%s takes any data, and keeps a long id', async (id) => {
    for (const data of ['null', '""', '[]', '{}', '{"":""}', '{"constructor":null}']) {
      expect(await bodyFrom(id, data)).toEqual(expect.any(Object));
    }
    const { transform } = READY_MADE_SCRIPTS.find((it) => it.id === id);
    const { request } = await runScript(transform, { data: '{"id":1234567890123456789012}' });
    expect(request.body).toContain('1234567890123456789012');
  });

  test("users' text stays text", async () => {
    const data = JSON.stringify({ note: MARKUP });
    expect((await bodyFrom('slack', data)).blocks[1].fields).toEqual([
      { type: 'plain_text', text: `note: ${MARKUP}`, emoji: false },
    ]);
    const card = (await bodyFrom('teams', data)).attachments[0].content;
    expect(card.body[1].inlines[1]).toEqual({ type: 'TextRun', text: MARKUP });
    expect(await bodyFrom('discord', data)).toMatchObject({
      allowed_mentions: { parse: [] },
      embeds: [{ fields: [{ value: String.raw`\<!channel\> \@everyone \[click\]\(https\://evil.test\) \*bold\*` }] }],
    });
  });

  test('a large event stays within what each service takes', async () => {
    const wide = (text) =>
      JSON.stringify(
        Object.fromEntries(Array.from({ length: 40 }, (_, n) => [text.repeat(300) + n, text.repeat(3000)])),
      );
    const { fields } = (await bodyFrom('slack', wide('*'))).blocks[1];
    expect(fields.map(({ text }) => text.length)).toEqual(Array(10).fill(2000));
    expect(Buffer.byteLength(JSON.stringify(await bodyFrom('teams', wide('語'))))).toBeLessThan(28_000);
    const [embed] = (await bodyFrom('discord', wide('*'))).embeds;
    expect(embed.fields.map(({ name, value }) => name + value).join('').length).toBeLessThan(5500);
  });
});
