const fc = require('fast-check');
const { headerRefusal } = require('../../dist/core/destinations/http/custom-headers');
const { maskPassword, maskUrl } = require('../../dist/core/domain/endpoint/url-masks');
const { normalizeUrl } = require('../../dist/core/destinations/http/receiver-url');
const { httpReceivers, newCall, receiverAt, stubResolver } = require('./calling');

describe('a URL', () => {
  test.each([
    ['  https://shop.example/hook \n', 'https://shop.example/hook'],
    ['HTTPS://Shop.Example:443', 'https://shop.example/'],
    ['https://shop.example?a=1#part', 'https://shop.example/?a=1'],
    ['https://bücher.example/größe?q=a b&ü', 'https://xn--bcher-kva.example/gr%C3%B6%C3%9Fe?q=a%20b&%C3%BC'],
    ['https://my_shop.example', 'https://my_shop.example/'],
  ])('written %j is stored as %s', (written, stored) => expect(normalizeUrl(written)).toBe(stored));

  test.each([
    ['shop.example/hook', 'must start with https://'],
    ['ftp://shop.example', 'must start with https://'],
    ['https://', 'malformed'],
    ['https://shop.example:99999', 'malformed'],
    ['https://shop.example:0', 'port'],
    ['https://shop.example/a\r\nX: b', 'line break'],
    ['https://user:hun#ter2@shop.example', 'percent-encode'],
  ])('written %j is refused', (written, reason) => expect(() => normalizeUrl(written)).toThrow(reason));

  test('is stored in a form that stays the same when it is submitted again', () => {
    const property = fc.property(fc.webUrl({ withQueryParameters: true, withFragments: true }), (url) => {
      expect(normalizeUrl(normalizeUrl(url))).toBe(normalizeUrl(url));
    });
    fc.assert(property, { seed: 1 });
  });

  test.each([
    ['https://user:p%23w@shop.example/a:b@c', 'https://user:***@shop.example/a:b@c'],
    ['https://:secret@shop.example/', 'https://:***@shop.example/'],
    ['https://an-api-key@shop.example/', 'https://***@shop.example/'],
    ['https://shop.example:8443/@me?to=a:b@c', 'https://shop.example:8443/@me?to=a:b@c'],
  ])('%s is shown as %s', (url, shown) => expect(maskPassword(url)).toBe(shown));

  test.each([
    ['https://shop.example/', 'https://shop.example/'],
    ['https://shop.example:8443/@me?to=a:b@c', 'https://shop.example:8443/***'],
    ['https://shop.example/?token=1', 'https://shop.example/***'],
    ['http://token:x-oauth-basic@[::1]:9/', 'http://***@[::1]:9/'],
  ])('%s is shown as %s to those who may read no secret', (url, shown) => expect(maskUrl(url)).toBe(shown));

  test.each(['?s=%2Fa%2Bb%3D&k=1&k=2&e', "?q='a'&b={c}|[d]&%zz", '?'])('keeps its query %s', async (query) => {
    const { url, requests } = (await httpReceivers()).add();

    await newCall()(normalizeUrl(url + query));

    expect(requests[0].url).toBe(new URL(url).pathname + query);
  });

  test.each([
    ['my_shop.example', 'my_shop.example'],
    ['bücher.example', 'xn--bcher-kva.example'],
  ])('with the host %s is called', async (host, asciiHost) => {
    const { url, requests } = (await httpReceivers()).add();
    stubResolver({ [asciiHost]: ['127.0.0.1'] });

    await newCall()(normalizeUrl(url.replace('127.0.0.1', host)));

    expect(requests[0].headers.host).toBe(`${asciiHost}:${new URL(url).port}`);
  });

  test('sends its credentials decoded, as Basic, and the log has neither form', async () => {
    const { url, requests } = (await httpReceivers()).add();

    const exchange = await newCall()(url.replace('//', '//a%40b:p%23w@'));

    expect(requests[0].headers.authorization).toBe(`Basic ${btoa('a@b:p#w')}`);
    expect(exchange.url).toBe(`http://***@${new URL(url).host}/***`);
    expect(exchange.requestHeaders.authorization).toBe('Basic ***');
  });
});

describe('a custom header', () => {
  test.each([
    ['Webhook-Signature', 'x', 'Hookline sets it'],
    ['oh-signature', 'x', 'Hookline sets it'],
    ['Host', 'x', 'Hookline sets it'],
    ['Content-Length', '1', 'Hookline sets it'],
    ['Transfer-Encoding', 'chunked', 'controls the connection'],
    ['X-Key:', 'x', 'not a header name'],
    ['', 'x', 'not a header name'],
    ['X-Key', 'a\r\nX-Other: b', 'line break'],
    ['X-Key', '鍵', 'non-Latin'],
    ['X-Key', 'a\0b', 'control'],
  ])('%j with the value %j is refused', (name, value, reason) => expect(headerRefusal(name, value)).toMatch(reason));

  test('that is accepted can be sent, and arrives as it was written', async () => {
    const { url, requests } = (await httpReceivers()).add();
    const call = newCall();
    const value = fc.string({ unit: fc.nat(300).map((code) => String.fromCharCode(code)), maxLength: 5 });
    const property = fc.asyncProperty(fc.stringMatching(/^[!-~]{1,4}$/), value, async (name, text) => {
      fc.pre(headerRefusal(name, `<${text}>`) === null);
      await call(receiverAt(url, { headers: { [name]: `<${text}>` } }));
      expect(requests.at(-1).headers[name.toLowerCase()]).toBe(`<${text}>`);
    });
    await fc.assert(property, { seed: 1 });
  });

  test("wins over Hookline's User-Agent and the URL's credentials, and is masked in the log", async () => {
    const { url, requests } = (await httpReceivers()).add();
    const headers = { authorization: 'Token abc', 'USER-AGENT': 'Shop/1' };

    const { requestHeaders } = await newCall()(receiverAt(url.replace('//', '//a:b@'), { headers }));

    expect(requests[0].headers).toMatchObject({ authorization: 'Token abc', 'user-agent': 'Shop/1' });
    expect(requestHeaders).toMatchObject({ authorization: '***', 'user-agent': '***' });
  });
});

test('Accept is sent, and a custom header may replace it and Content-Type', async () => {
  const { url, requests } = (await httpReceivers()).add();
  const headers = { 'content-type': 'application/cloudevents+json', accept: 'text/plain' };

  await newCall()(url);
  await newCall()(receiverAt(url, { headers }));

  expect(headerRefusal('Content-Type', headers['content-type'])).toBeNull();
  expect(requests).toMatchObject([{ headers: { accept: '*/*' } }, { headers }]);
});

test('the body is posted as JSON, with its length in bytes', async () => {
  const { url, requests } = (await httpReceivers()).add();
  const body = '{"text":"😀 日本語 \u2028 \\u0000 \\ud800"}';

  await newCall()(url, { body });

  const headers = { 'content-type': 'application/json', 'content-length': String(Buffer.byteLength(body)) };
  expect(requests).toMatchObject([{ method: 'POST', body, headers }]);
});

test('a tracestate is passed on only beside a traceparent, and only if a header can hold it', async () => {
  const { url, requests } = (await httpReceivers()).add();
  const traceparent = `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`;
  const call = newCall();

  await call(url, { traceparent, tracestate: 'shop=1' });
  await call(url, { tracestate: 'shop=1' });
  await call(url, { traceparent, tracestate: 'shop=1\r\nX-Other: 1' });

  expect(requests.map(({ headers }) => headers.tracestate)).toEqual(['shop=1', undefined, undefined]);
});

test('a traceparent is passed on only if it is well formed', async () => {
  const { url, requests } = (await httpReceivers()).add();
  const traceparent = `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`;
  const call = newCall();

  await call(url, { traceparent });
  await call(url, { traceparent: `${traceparent}\r\nX-Other: 1` });

  expect(requests.map(({ headers }) => headers.traceparent)).toEqual([traceparent, undefined]);
});
