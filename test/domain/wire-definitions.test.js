const { parseInput } = require('../../dist/core/domain/input');
const { definitionSchema, resolvePolicies } = require('../../dist/core/domain/policy/definition');
const { BUILT_IN_POLICIES } = require('../../dist/core/domain/policy/policy');
const { NAMED_WIRES } = require('../../dist/core/domain/signing/wire');

const ACME = {
  signed: '{timestamp}.{body}',
  algorithm: 'hmac-sha256',
  key: 'text',
  encoding: 'hex',
  signature: 'v1={digest}',
  separator: ',',
  headers: { 'Acme-Signature': 't={timestamp},{signatures}', 'Acme-Event': '{type}' },
};

const resolve = (definitions) =>
  resolvePolicies(new Map(Object.entries(definitions).map(([name, it]) => [name, parseInput(definitionSchema, it)])));

test.each([...Object.values(NAMED_WIRES), ACME, 'github', ['standard', ACME]].map((wire) => [wire]))(
  'a policy may give a definition, as each named wire has, a name or a list (%#)',
  (wire) => expect(resolve({ mine: { wire } }).get('mine').wire).toEqual(wire),
);

test('a wire is inherited whole, and replaced whole', () => {
  const policies = resolve({
    base: { wire: ACME },
    same: { extends: 'base' },
    other: { extends: 'base', wire: NAMED_WIRES.shopify },
  });

  expect([policies.get('same').wire, policies.get('other').wire]).toEqual([ACME, NAMED_WIRES.shopify]);
});

test('a policy that was stored as svix keeps its meaning, for its heirs too', () => {
  const policies = resolve({ heir: { extends: 'svix' }, svix: { timeout: '3s' } });

  const expected = { ...BUILT_IN_POLICIES.get('standard'), timeout: '3s' };
  expect([policies.get('svix'), policies.get('heir')]).toEqual([expected, expected]);
});

test.each([
  ['paddle', 'wire', 'one of standard, omi'],
  [null, 'wire', 'one of standard, omi'],
  [[], 'wire', 'at least one'],
  [['standard', 'paddle'], 'wire[1]', 'one of standard, omi'],
  [['stripe', 'stripe'], 'wire', 'both set the header Stripe-Signature'],
  [{ ...ACME, signed: '{timestamp}' }, 'wire.signed', 'must hold {body}'],
  [{ ...ACME, signed: '{time}.{body}' }, 'wire.signed', 'cannot hold {time}'],
  [{ ...ACME, algorithm: 'md5' }, 'wire.algorithm', 'hmac-sha256'],
  [['standard', { ...ACME, key: undefined }], 'wire[1].key', 'is required'],
  [{ ...ACME, seperator: ',' }, 'wire.seperator', 'spelling'],
  [{ ...ACME, signature: 'v1' }, 'wire.signature', 'must hold {digest}'],
  [{ ...ACME, headers: { A: '{id}' } }, 'wire.headers', '{signatures}'],
  [{ ...ACME, headers: { A: '{signatures}{body}' } }, 'wire.headers.A', 'cannot hold {body}'],
  [{ ...ACME, headers: { A: '{signatures}\r\nB: 1' } }, 'wire.headers.A', 'printable'],
  [{ ...ACME, headers: { A: '{signatures}', a: '1' } }, 'wire.headers.a', 'twice'],
  [{ ...ACME, headers: { Host: '{signatures}' } }, 'wire.headers.Host', 'reserved'],
])('the wire %j is refused, naming %s', (wire, field, words) => {
  expect(() => resolve({ mine: { wire } })).toThrow(
    expect.objectContaining({ field, message: expect.stringContaining(words) }),
  );
});
