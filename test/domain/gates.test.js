const fc = require('fast-check');
const { DAY } = require('../../dist/core/domain/duration');
const { reachOf, subscribesTo } = require('../../dist/core/domain/endpoint/endpoint');
const { gateFor } = require('../../dist/core/domain/delivery/gates');
const { allows, covers } = require('../../dist/core/domain/event/scopes');
const { forAll } = require('./for-all');
const { rulesLike } = require('./policy-rules');

const NOW = 100 * DAY;
const LIVE_KEY = { scopes: ['invoice.*'], expires_at: null, revoked_at: null };

function gate(policy, { pii = 0, dueAt = NOW, pii_enabled = false, ...endpoint }) {
  return gateFor(
    { event_type: 'invoice.paid', contains_pii: pii, next_attempt_at: dueAt },
    { status: 'active', status_changed_at: 0, owner: null, settings: { pii_enabled }, ...endpoint },
    rulesLike(policy),
    NOW,
  );
}

describe.each(['omi', 'officehero', 'standard'])('under %s', (policy) => {
  test.each([
    [{}, 'open'],
    [{ status: 'deleted' }, 'endpoint_disabled'],
    [{ owner: { ...LIVE_KEY, expires_at: NOW + 1 } }, 'open'],
    [{ owner: { ...LIVE_KEY, expires_at: NOW } }, 'api_key_inactive'],
    [{ owner: { ...LIVE_KEY, revoked_at: 0 } }, 'api_key_inactive'],
    [{ owner: { ...LIVE_KEY, scopes: ['invoice.sent'] } }, 'api_key_scope_insufficient'],
    [{ pii: 1 }, 'pii_capability_blocked'],
    [{ pii: 1, pii_enabled: true }, 'open'],
  ])('%j is %s', (state, expected) => {
    const { kind, error_class } = gate(policy, state);
    expect(error_class ?? kind).toBe(expected);
  });
});

describe.each(['paused', 'disabled'])('a %s endpoint', (status) => {
  test.each(['omi', 'officehero'])('fails the delivery under %s', (policy) => {
    expect(gate(policy, { status })).toMatchObject({ kind: 'fail', error_class: 'endpoint_disabled' });
  });

  test('holds it under standard for seven days, from when it was both due and held back', () => {
    const daysAgo = fc.nat(10).map((days) => NOW - days * DAY);
    forAll(daysAgo, daysAgo, (dueAt, status_changed_at) => {
      const until = Math.max(dueAt, status_changed_at) + 7 * DAY;
      const expected = until > NOW ? { kind: 'hold', until } : { kind: 'fail', error_class: 'endpoint_disabled' };
      expect(gate('standard', { status, dueAt, status_changed_at })).toMatchObject(expected);
    });
  });
});

describe('scopes', () => {
  const type = fc.array(fc.constantFrom('a', 'ab'), { minLength: 1, maxLength: 3 }).map((parts) => parts.join('.'));
  const patterns = fc.array(
    fc.oneof(
      type,
      type.map((prefix) => `${prefix}.*`),
      fc.constant('*'),
    ),
    { maxLength: 3 },
  );

  test('a prefix takes whole parts of a name, at any depth', () => {
    const types = ['invoice.paid', 'invoice.line.added', 'invoice', 'invoices.paid', 'old.invoice.paid'];
    expect(types.filter((name) => allows(['invoice.*'], name))).toEqual(['invoice.paid', 'invoice.line.added']);
  });

  test('scopes that cover others allow all that those allow', () => {
    forAll(patterns, patterns, type, (wide, narrow, name) => {
      expect(covers(wide, narrow) && allows(narrow, name) && !allows(wide, name)).toBe(false);
    });
  });

  test("an endpoint's reach is just the types that it subscribes to", () => {
    forAll(fc.option(patterns), fc.option(patterns), type, (event_types, scopes, name) => {
      const endpoint = { settings: { event_types }, owner: scopes && { scopes } };
      expect(allows(reachOf(endpoint), name)).toBe(subscribesTo(endpoint, name, false));
    });
  });
});
