const { once } = require('node:events');
const net = require('node:net');
const express = require('express');
const { verifyWebhooks } = require('../../dist/client/verify');
const { newSecret } = require('../../dist/core/destinations/signing/secrets');
const { until } = require('../support/until');
const { BODY, signed } = require('./signing');

const secret = newSecret('hmac');
let server, handled, errors;

async function serve(before = [], options = {}) {
  [handled, errors] = [[], []];
  const app = express()
    .post('/', ...before, verifyWebhooks({ secret, ...options }), ({ webhook, body }, response) => {
      handled.push({ id: webhook.id, body });
      response.sendStatus(204);
    })
    .use((error, _request, response, _next) => {
      errors.push(error);
      response.sendStatus(500);
    });
  server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
}

function post(body = BODY, headers = signed('standard', secret, { body })) {
  const url = `http://127.0.0.1:${server.address().port}`;
  return fetch(url, { method: 'POST', body, headers: { 'content-type': 'application/json', ...headers } });
}

afterEach(() => server.close().closeAllConnections());

test.each([
  ['no parser', []],
  ['a middleware that takes its time', [(_request, _response, next) => setTimeout(next, 20)]],
  ['a parser of another type', [express.urlencoded()]],
  ['express.raw()', [express.raw({ type: '*/*' })]],
  ['express.text()', [express.text({ type: '*/*' })]],
  ['express.json() that keeps rawBody', [express.json({ verify: (request, _, bytes) => (request.rawBody = bytes) })]],
])('a genuine webhook reaches the route, parsed, after %s', async (_, before) => {
  await serve(before);

  expect((await post()).status).toBe(204);
  expect(handled).toEqual([{ id: 'evt_1', body: JSON.parse(BODY) }]);
});

test.each([
  ['invalid_signature', signed('standard', newSecret('hmac'))],
  ['timestamp_out_of_range', signed('officehero', secret, { atMs: Date.now() - 600_000 })],
  ['missing_header', {}],
])('%s is answered with 400, and the route is not reached', async (code, headers) => {
  await serve();

  const response = await post(BODY, headers);

  expect([response.status, (await response.json()).code, handled]).toEqual([400, code, []]);
});

test('the largest event fits, and a body over the limit is answered with 413', async () => {
  await serve();
  const bodyOf = (length) => JSON.stringify({ id: 'evt_1', data: 'a'.repeat(length) });

  expect([(await post(bodyOf(2 ** 20))).status, (await post(bodyOf(2 ** 21))).status]).toEqual([204, 413]);
});

test("a parser that came first is the app's error, and says how to mend it", async () => {
  await serve([express.json()]);

  expect((await post()).status).toBe(500);
  expect(errors).toMatchObject([{ code: 'body_not_raw', message: expect.stringContaining('before the parser') }]);
});

test('a sender that hangs up midway reaches the error handler, and not the route', async () => {
  await serve();

  net
    .connect(server.address().port, '127.0.0.1')
    .resume()
    .end('POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n{');

  await until(() => errors.length === 1);
  expect(handled).toEqual([]);
});
