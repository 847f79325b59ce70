const { createHmac, createPublicKey, verify } = require('node:crypto');
const { Webhook } = require('standardwebhooks');
const Stripe = require('stripe');
const { newSecret, publicKeyOf, secretRefusal } = require('../../dist/core/destinations/signing/secrets');
const { httpReceivers, newCall, receiverAt, SECRET } = require('./calling');

const BODY = '{"id":"evt_1","data":"😀 日本語 \u2028 \\u0000 \\ud800"}';
const current = (secret) => ({ secret, expiresAt: null });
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

  const ordinary = /signature|timestamp|^(host|connection|content-.*|user-agent)$/;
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
  ['whsec_!!!!', 'standard', 'hmac', 'not padded base64'],
  [`whsec_${base64Of(4)}`, 'omi', 'hmac', 'this one has 4'],
  [`whsec_${base64Of(65)}`, 'standard', 'hmac', 'this one has 65'],
  [`${SECRET}\n`, 'standard', 'hmac', 'line break'],
  ['a long enough passphrase', 'standard', 'hmac', 'must be whsec_'],
  ['short', 'officehero', 'hmac', '16 to 256'],
  [`whpk_${base64Of(32)}`, 'standard', 'ed25519', 'is public'],
  [`whsk_${base64Of(32)}`, 'standard', 'hmac', '"signing": "ed25519"'],
  [`whsk_${base64Of(32)}`, 'omi', 'ed25519', 'needs the standard wire'],
  [SECRET, 'standard', 'ed25519', 'must be whsk_'],
])('the secret %j is refused for %s with %s', (secret, wire, method, reason) => {
  expect(secretRefusal(secret, { wire, method })).toMatch(reason);
});
