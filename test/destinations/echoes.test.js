const { httpReceivers, newCall, receiverAt } = require('./calling');

const TOKEN = 'T0k3n9Zq7Lm2Xw';

/** What is logged of a response that `respond` makes from the request. */
async function logged(respond, { path = '', credentials = '', headers = {} }) {
  const { url } = (await httpReceivers()).add((request) => ({ status: 400, ...respond(request) }));
  return (await newCall()(receiverAt(url.replace('//', `//${credentials}`) + path, { headers }))).result;
}

describe.each([
  ['as JSON', ({ url, headers }) => ({ body: JSON.stringify({ url, headers }) })],
  ['as PHP writes JSON', ({ url, headers }) => ({ body: JSON.stringify({ url, headers }).replaceAll('/', '\\/') })],
  ['in headers', ({ url, headers }) => ({ headers: { location: url, echo: Object.values(headers).join(' ') } })],
  ['in a link', ({ url, headers }) => ({ body: encodeURIComponent(`${url} ${Object.values(headers)}`) })],
  ['alone', () => ({ body: `The token ${TOKEN} has expired` })],
])('a credential that is repeated %s is masked', (_, respond) => {
  test.each([
    ['the path', { path: `/services/${TOKEN}` }],
    ['the query', { path: `?a=1&key=${TOKEN}` }],
    ['the password', { credentials: `me:${TOKEN}@` }],
    ['Authorization', { headers: { Authorization: `Bearer ${TOKEN}` } }],
    ['a cookie', { headers: { Cookie: `a=1; session=${TOKEN}` } }],
  ])('when it is in %s', async (_where, endpoint) => {
    const text = JSON.stringify(await logged(respond, endpoint));

    expect(text).toContain('***');
    expect(text).not.toContain(TOKEN);
    expect(text).not.toContain(btoa(`me:${TOKEN}`).slice(0, 12));
  });
});

test.each([10, 100])('a credential of which only %i characters fit in the log is masked', async (fitting) => {
  const [padding, value] = [' '.repeat(4096 - fitting), TOKEN.repeat(20)];

  const { body } = await logged(() => ({ body: padding + value }), { headers: { 'X-Key': value } });

  expect(body).toBe(`${padding}***`);
});

test('ordinary words stay readable, and so does Retry-After', async () => {
  const headers = { 'X-Env': 'prod', 'X-Ttl': '3600', 'X-On': '1', 'Content-Type': 'application/json' };
  const response = {
    headers: { 'retry-after': '3600', 'content-type': 'application/json' },
    body: '1 product refused by prod: webhooks are off',
  };

  expect(await logged(() => response, { path: '/webhooks', headers })).toMatchObject({
    headers: response.headers,
    body: '1 product refused by ***: webhooks are off',
  });
});
