const { execFileSync } = require('node:child_process');
const { createHmac, createPublicKey, verify } = require('node:crypto');
require('@shopify/shopify-api/adapters/node');
const { shopifyApi } = require('@shopify/shopify-api');
const { Webhook } = require('standardwebhooks');
const Stripe = require('stripe');
const { Webhook: SvixWebhook } = require('svix');
const {
  currentSecret: current,
  newSecret,
  publicKeyOf,
  secretRefusal,
} = require('../../dist/core/destinations/signing/secrets');
const { httpReceivers, newCall, receiverAt, SECRET } = require('./calling');

const BODY = '{"id":"evt_1","data":"😀 日本語 \u2028 \\u0000 \\ud800"}';
const base64Of = (length) => Buffer.alloc(length, 1).toString('base64');

async function requestOn(wire, secrets = [current(SECRET)], changes = {}) {
  const { url, requests } = (await httpReceivers()).add();
  await newCall()(receiverAt(url, { secrets }), { wire, body: BODY, ...changes });
  return requests[0];
}

const omiDigest = ({ headers, raw }, secret) =>
  createHmac('sha256', secret).update(`${headers['omi-signature-timestamp']}.`).update(raw).digest('hex');

/** Each throws unless the request is signed with the secret. */
const CHECKS = {
  svix: ({ raw, headers }, secret) => new SvixWebhook(secret).verify(raw, headers),
  stripe: ({ raw, headers }, secret) => Stripe.webhooks.constructEvent(raw, headers['stripe-signature'], secret),
  standard: ({ raw, headers }, secret) => new Webhook(secret).verify(raw, headers),
  officehero: ({ raw, headers }, secret) =>
    Stripe.webhooks.signature.verifyHeader(raw, headers['oh-signature'], secret, 300),
  omi: (request, secret) => expect(request.headers['omi-signature'].split(',')).toContain(omiDigest(request, secret)),
};

test.each(Object.keys(CHECKS))('on the %s wire every live secret signs, and no other', async (wire) => {
  const [newest, overlapping, expired] = [newSecret('hmac'), newSecret('hmac'), newSecret('hmac')];

  const request = await requestOn(wire, [
    current(newest),
    { secret: overlapping, expiresAt: Date.now() + 600_000 },
    { secret: expired, expiresAt: Date.now() - 1 },
  ]);

  CHECKS[wire](request, newest);
  CHECKS[wire](request, overlapping);
  expect(() => CHECKS[wire](request, expired)).toThrow(/No matching signature|No signatures found|toContain/);
  expect(() => CHECKS[wire]({ ...request, raw: Buffer.from(`${BODY} `) }, newest)).toThrow(
    /No matching signature|No signatures found|toContain/,
  );
});

test("GitHub's verifier takes the github wire, on which only the newest secret signs", async () => {
  const { body, headers } = await requestOn('github', ['new secret', 'old secret'].map(current));
  // The library is an ES module.
  const script = `import { verify } from '@octokit/webhooks-methods';
    const [, ...request] = process.argv;
    console.log(await verify('new secret', ...request), await verify('old secret', ...request));`;

  const args = ['--input-type=module', '-e', script, body, headers['x-hub-signature-256']];
  expect(execFileSync(process.execPath, args, { cwd: __dirname, env: {} }).toString()).toBe('true false\n');
  expect(headers).toMatchObject({ 'x-github-delivery': 'evt_1', 'x-github-event': 'invoice.paid' });
});

test("Shopify's verifier takes the shopify wire", async () => {
  const { url, requests } = (await httpReceivers()).add();
  const shop = { 'X-Shopify-Shop-Domain': 'shop.example', 'X-Shopify-API-Version': '2026-01' };
  await newCall()(receiverAt(url, { headers: shop, secrets: [current('app secret')] }), {
    wire: 'shopify',
    body: BODY,
  });
  const validate = (apiSecretKey) =>
    shopifyApi({
      apiKey: 'key',
      apiSecretKey,
      hostName: 'shop.example',
      apiVersion: '2026-01',
      logger: { log() {} },
    }).webhooks.validate({ rawBody: requests[0].body, rawRequest: requests[0] });

  expect(await validate('app secret')).toMatchObject({ valid: true, webhookId: 'dlv_1' });
  expect(await validate('another')).toMatchObject({ valid: false });
});

test('a list sends every wire', async () => {
  const request = await requestOn(['standard', 'svix', 'stripe']);

  for (const wire of ['standard', 'svix', 'stripe']) expect(CHECKS[wire](request, SECRET)).toEqual(JSON.parse(BODY));
});

test('a definition is followed in every part, and values are sent as they are', async () => {
  const { url, requests } = (await httpReceivers()).add();
  const wire = {
    signed: '{url}|{type}|{timestamp_ms}|{body}|{attempt}',
    algorithm: 'hmac-sha512',
    key: 'text',
    encoding: 'base64',
    headers: { Sig: '{"ms":{timestamp_ms}} {signatures}', Type: '{type}', Url: '{url}', Why: '{retry_reason}' },
  };
  const eventType = '請求.{id}.$&';

  const exchange = await newCall()(url.replace('//', '//me:password@'), { wire, eventType, attemptNumber: 2 });

  const [{ headers, body }] = requests;
  const [, ms, digest] = /^\{"ms":(\d{13})\} (.*)$/.exec(headers.sig);
  expect(digest).toBe(createHmac('sha512', SECRET).update(`${url}|${eventType}|${ms}|${body}|2`).digest('base64'));
  expect([Buffer.from(headers.type, 'latin1').toString(), headers.url, headers.why]).toEqual([
    eventType,
    url,
    undefined,
  ]);
  expect(exchange.requestHeaders.url).toBe('***');
});

test.each([
  ['standard', base64Of(24)],
  ['svix', `whsec_${base64Of(6)}`],
  ['svix', `whsec_${base64Of(75)}`],
  ['stripe', 'whsec_Stripe0s0own0form'],
  ['omi', '8 chars!'],
])('on the %s wire the secret %s of another sender is taken, and its receivers verify', async (wire, secret) => {
  expect(secretRefusal(secret, { wire, method: 'hmac' })).toBeNull();

  CHECKS[wire](await requestOn(wire, [current(secret)]), secret);
});

test('a secret that 0.1.0 stored without whsec_ still signs with its text on the standard wire', async () => {
  const secret = '0123456789abcdef0123456789abcdef';

  const { raw, headers } = await requestOn('standard', [{ secret, expiresAt: null }]);

  expect(new Webhook(secret, { format: 'raw' }).verify(raw, headers)).toEqual(JSON.parse(BODY));
});

test('Omi-Signature has the newest digest first, and takes a secret in any form', async () => {
  const secrets = ['a new secret, with spaces', SECRET];

  const request = await requestOn('omi', secrets.map(current));

  expect(request.headers['omi-signature']).toBe(secrets.map((secret) => omiDigest(request, secret)).join(','));
});

test.each([
  ['standard', 3, 'timeout', { 'webhook-id': 'evt_1' }],
  ['omi', 1, null, { 'omi-event-id': 'evt_1' }],
  ['omi', 1, 'manual_replay', { 'omi-event-id': 'evt_1', 'omi-retry-reason': 'manual_replay' }],
  ['omi', 3, 'http_503', { 'omi-event-id': 'evt_1', 'omi-retry-count': '2', 'omi-retry-reason': 'http_503' }],
  ['officehero', 3, 'timeout', { 'oh-event-id': 'evt_1', 'idempotency-key': 'evt_1', 'oh-event-attempt': '3' }],
])('on the %s wire attempt %i after %s has just its own headers', async (wire, attemptNumber, retryReason, wanted) => {
  const { headers } = await requestOn(wire, undefined, { attemptNumber, retryReason });

  const ordinary = /signature|timestamp|^(accept|host|connection|content-.*|user-agent)$/;
  expect(Object.fromEntries(Object.entries(headers).filter(([name]) => !ordinary.test(name)))).toEqual(wanted);
});

describe('ed25519', () => {
  // RFC 8032, section 7.1, test 1.
  const seed = Buffer.from('9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60', 'hex');
  const publicBytes = Buffer.from('d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a', 'hex');
  const whsk = (...parts) => `whsk_${Buffer.concat(parts).toString('base64')}`;

  test('a key is a seed, alone or followed by its own public key', () => {
    const signing = { wire: 'standard', method: 'ed25519' };

    for (const secret of [whsk(seed), whsk(seed, publicBytes)]) {
      expect(secretRefusal(secret, signing)).toBeNull();
      expect(publicKeyOf(secret)).toBe(`whpk_${publicBytes.toString('base64')}`);
    }
    expect(secretRefusal(whsk(seed, seed), signing)).toMatch('32-byte seed');
  });

  test('signs as v1a, beside an HMAC secret that is being rotated out', async () => {
    const request = await requestOn('standard', [current(whsk(seed)), current(SECRET)]);

    const [, signature] = /^v1a,(\S+) v1,\S+$/.exec(request.headers['webhook-signature']);
    const key = createPublicKey({
      format: 'jwk',
      key: { kty: 'OKP', crv: 'Ed25519', x: publicBytes.toString('base64url') },
    });
    const signed = Buffer.from(`evt_1.${request.headers['webhook-timestamp']}.${BODY}`);
    expect(verify(null, signed, key, Buffer.from(signature, 'base64'))).toBe(true);
    CHECKS.standard(request, SECRET);
  });
});

test.each([
  ['whsec_', 'standard', 'hmac', 'this one has 0'],
  ['whsec_!!!!', 'standard', 'hmac', 'at least 8'],
  ['whsec_not-base64!', 'svix', 'hmac', 'must be base64'],
  ['pass phrase', ['github', 'standard'], 'hmac', 'must be base64'],
  ['zero\u200bwidth', 'github', 'hmac', 'invisible'],
  [`whsk_${base64Of(32)}`, ['standard', 'github'], 'ed25519', 'HMAC alone'],
  [`${SECRET}\n`, 'standard', 'hmac', 'line break'],
  ['a long enough passphrase', 'standard', 'hmac', 'must be base64'],
  ['short', 'officehero', 'hmac', 'at least 8'],
  [`whpk_${base64Of(32)}`, 'standard', 'ed25519', 'is public'],
  [`whsk_${base64Of(32)}`, 'standard', 'hmac', '"signing": "ed25519"'],
  [`whsk_${base64Of(32)}`, 'omi', 'ed25519', 'needs the standard wire'],
  [SECRET, 'standard', 'ed25519', 'must be whsk_'],
])('the secret %j is refused for %s with %s', (secret, wire, method, reason) => {
  expect(secretRefusal(secret, { wire, method })).toMatch(reason);
});
