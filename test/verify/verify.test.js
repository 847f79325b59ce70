const { execFileSync } = require('node:child_process');
const { createHmac } = require('node:crypto');
const path = require('node:path');
const fc = require('fast-check');
const { Webhook } = require('standardwebhooks');
const Stripe = require('stripe');
const { createVerifier, verify, WebhookVerificationError } = require('../../dist/client/verify');
const { newSecret, publicKeyOf } = require('../../dist/core/destinations/signing/secrets');
const { BODY, signed, URL } = require('./signing');

const secret = newSecret('hmac');
const privateKey = newSecret('ed25519');
const publicKey = publicKeyOf(privateKey);

/** `'genuine'`, or the code of the refusal. Any other error is thrown. */
function verdict(body, headers, options) {
  try {
    verify(body, headers, options);
    return 'genuine';
  } catch (error) {
    if (!(error instanceof WebhookVerificationError)) throw error;
    return error.code;
  }
}

describe.each([
  ['standard', 'hmac', secret, secret],
  ['standard', 'ed25519', privateKey, publicKey],
  ['svix', 'hmac', secret.slice(6), secret.slice(6)],
  ['svix', 'ed25519', privateKey, publicKey],
  ['stripe', 'hmac', secret, secret],
  ['omi', 'hmac', secret, secret],
  ['officehero', 'hmac', 'a secret of our own choosing', 'a secret of our own choosing'],
])('the %s wire with %s', (wire, method, signer, verifier) => {
  const options = { secret: verifier };
  const stranger = newSecret(method);
  const strangersVerifier = publicKeyOf(stranger) ?? stranger;

  test('gives the id, the time and the payload', () => {
    const atMs = 1_800_000_000_000;

    const webhook = verify(BODY, signed(wire, signer, { atMs }), { ...options, now: () => atMs });

    expect(webhook).toEqual({ wire, id: 'evt_1', timestamp: new Date(atMs), payload: JSON.parse(BODY) });
  });

  test('takes any one match, on either side of a rotation', () => {
    expect(verdict(BODY, signed(wire, [stranger, signer]), options)).toBe('genuine');
    expect(verdict(BODY, signed(wire, signer), { secret: [strangersVerifier, verifier] })).toBe('genuine');
    expect(verdict(BODY, signed(wire, stranger), options)).toBe('invalid_signature');
  });

  test('refuses a body with any bit changed', () => {
    const headers = signed(wire, signer);
    const property = fc.property(fc.nat(Buffer.byteLength(BODY) - 1), fc.nat(7), (at, bit) => {
      const body = Buffer.from(BODY);
      body[at] ^= 1 << bit;
      expect(verdict(body, headers, options)).toBe('invalid_signature');
    });
    fc.assert(property, { seed: 1 });
  });

  test('keeps to five minutes either way, or to the tolerance given', () => {
    const headers = signed(wire, signer, { atMs: 1_800_000_000_000 });
    const after = (seconds, more) =>
      verdict(BODY, headers, { ...options, now: () => 1.8e12 + seconds * 1000, ...more });

    expect([after(-300), after(300), after(301, { toleranceSeconds: 301 })]).toEqual(Array(3).fill('genuine'));
    expect([after(-301), after(301), after(0, { toleranceSeconds: NaN })]).toEqual(
      Array(3).fill('timestamp_out_of_range'),
    );
  });

  test('refuses an old signature under a new time', () => {
    const old = Object.entries(signed(wire, signer, { atMs: 1_700_000_000_000 }));
    const redated = old.map(([name, value]) => [name, value.replace('1700000000', Math.floor(Date.now() / 1000))]);

    expect(verdict(BODY, Object.fromEntries(redated), options)).toBe('invalid_signature');
  });

  test('refuses any other text in a signed header with its own error', () => {
    const headers = signed(wire, signer);
    const names = Object.keys(headers).filter((name) => /signature|^webhook-/i.test(name));
    const piece = fc.oneof(
      fc.constantFrom('v1,', 'v1a,', 'v1=', 't=', ',', ' ', '1800000000'),
      fc.string({ unit: 'binary' }),
    );
    const property = fc.property(fc.constantFrom(...names), fc.array(piece), (name, pieces) => {
      const code = verdict(BODY, { ...headers, [name]: pieces.join('') }, options);
      expect(['missing_header', 'malformed_header', 'invalid_signature']).toContain(code);
    });
    fc.assert(property, { seed: 1 });
  });
});

test('what the stock libraries sign is genuine', () => {
  const now = new Date();
  const standard = {
    'webhook-id': 'evt_1',
    'webhook-timestamp': String(Math.floor(now / 1000)),
    'webhook-signature': new Webhook(secret).sign('evt_1', now, BODY),
  };
  const stripe = {
    'OH-Event-Id': 'evt_1',
    'OH-Signature': Stripe.webhooks.generateTestHeaderString({ payload: BODY, secret }),
  };

  expect([verdict(BODY, standard, { secret }), verdict(BODY, stripe, { secret })]).toEqual(['genuine', 'genuine']);
});

test('bodies and headers are taken in the forms that frameworks give them', () => {
  const headers = signed('omi', secret);
  const bytes = new TextEncoder().encode(BODY);
  const asLists = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toUpperCase(), [value]]));

  for (const body of [BODY, bytes, bytes.buffer, Buffer.from(`__${BODY}`).subarray(2)]) {
    for (const form of [headers, new Headers(headers), asLists]) {
      expect(verdict(body, form, { secret: ` ${secret}\r\n` })).toBe('genuine');
    }
  }
});

test('a wire that is named is the only one accepted', () => {
  expect(verdict(BODY, signed('omi', secret), { secret, wire: 'standard' })).toBe('missing_header');
});

test('a wire that does not exist is refused when the verifier is made', () => {
  expect(() => createVerifier({ secret, wire: 'paddle' })).toThrow('one of standard, omi, officehero, svix');
});

test('a Standard Webhooks secret verifies with or without its prefix', () => {
  expect(verdict(BODY, signed('standard', secret), { secret: secret.slice('whsec_'.length) })).toBe('genuine');
});

test.each(['github', 'shopify'])('the %s wire signs no time, so it is checked only when it is named', (wire) => {
  const headers = signed(wire, secret, { atMs: 0 });

  expect(() => verify(BODY, headers, { secret })).toThrow(`name the wire "${wire}"`);
  expect(verify(BODY, headers, { secret, wire })).toMatchObject({ wire, id: 'evt_1' });
  expect(verdict(`${BODY} `, headers, { secret, wire })).toBe('invalid_signature');
});

test('whatever a definition signs verifies by that definition, and not with another body, secret or time', () => {
  const wires = fc
    .record({
      time: fc.constantFrom('{timestamp}', '{timestamp_ms}', '{timestamp_iso}'),
      timeIn: fc.constantFrom('signature', 'header', 'own header'),
      others: fc.subarray(['{id}', '{type}', '{url}', '{attempt}', '{delivery_id}', '{retry_reason}']),
      algorithm: fc.constantFrom('hmac-sha256', 'hmac-sha512', 'hmac-sha1'),
      key: fc.constantFrom('text', 'base64'),
      encoding: fc.constantFrom('hex', 'base64'),
      signature: fc.constantFrom('{digest}', 'v1={digest}', 'v1,{digest}', '"{digest}"'),
      separator: fc.constantFrom(undefined, ',', ' ', '; '),
    })
    .map(({ time, timeIn, others, signature, ...rest }) => ({
      ...rest,
      signed: [time, '{body}', ...others].join(':'),
      signature: timeIn === 'signature' ? `${time}|${signature}` : signature,
      headers: {
        Sig: timeIn === 'header' ? `t=${time},{signatures}` : '{signatures}',
        ...(timeIn === 'own header' && { Time: time }),
        Try: '{delivery_id}/{attempt}',
        Why: '{retry_reason}',
      },
    }));
  const property = fc.property(wires, (wire) => {
    const headers = signed(wire, [secret, newSecret('hmac')]);
    const options = { secret, wire, url: URL };

    expect(verify(BODY, headers, options)).toMatchObject({ wire: 'custom', id: 'evt_1' });
    expect(verdict(`${BODY} `, headers, options)).toBe('invalid_signature');
    expect(verdict(BODY, headers, { ...options, secret: newSecret('hmac') })).toBe('invalid_signature');
    expect(verdict(BODY, signed(wire, secret, { atMs: 1e12 }), options)).toBe('timestamp_out_of_range');
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a public key is never used as an HMAC secret', () => {
  const headers = signed('standard', secret);
  const text = `evt_1.${headers['webhook-timestamp']}.${BODY}`;
  const digest = createHmac('sha256', Buffer.from(publicKey.slice(5), 'base64'))
    .update(text)
    .digest('base64');

  expect(verdict(BODY, { ...headers, 'webhook-signature': `v1,${digest}` }, { secret: publicKey })).toBe(
    'invalid_signature',
  );
  expect(verdict(BODY, signed('omi', publicKey), { secret: publicKey })).toBe('invalid_signature');
});

test("a parsed body is the receiver's mistake, and a genuine body that is not JSON is told apart", () => {
  expect(verdict(JSON.parse(BODY), signed('standard', secret), { secret })).toBe('body_not_raw');
  expect(verdict('{', signed('standard', secret, { body: '{' }), { secret })).toBe('invalid_json');
});

test.each([[undefined], [''], [[]], [[secret, undefined]], ['whsec_'], ['whsec_!!!!'], ['whpk_AAAA'], [privateKey]])(
  'a missing or malformed secret is refused when the verifier is made (%#)',
  (bad) => expect(() => createVerifier({ secret: bad })).toThrow(expect.objectContaining({ code: 'invalid_secret' })),
);

test.each([
  ['commonjs', "const { verify, verifyWebhooks } = require('hookline/verify'); const { cache } = require;"],
  [
    'module',
    `import { verify, verifyWebhooks } from 'hookline/verify'; import { createRequire } from 'node:module';
    const { cache } = createRequire(import.meta.url);`,
  ],
])('hookline/verify loads as %s, and brings nothing else with it', (type, imports) => {
  const script = `${imports}
    const { id } = verify(...JSON.parse(process.argv[1]));
    console.log(JSON.stringify([id, typeof verifyWebhooks, Object.keys(cache).filter((file) => !file.includes('client/verify'))]));`;
  const args = [`--input-type=${type}`, '-e', script, JSON.stringify([BODY, signed('standard', secret), { secret }])];

  const printed = execFileSync(process.execPath, args, { cwd: path.join(__dirname, '../..') });

  expect(JSON.parse(printed)).toEqual(['evt_1', 'function', []]);
});
