const fc = require('fast-check');
const { parseInput } = require('../../dist/core/domain/input');
const { BUILT_IN_POLICIES } = require('../../dist/core/domain/policy/policy');
const { definitionSchema, resolvePolicies } = require('../../dist/core/domain/policy/definition');
const { forAll } = require('./for-all');

function resolve(definitions) {
  const parsed = Object.entries(definitions).map(([name, it]) => [name, parseInput(definitionSchema, it)]);
  return Object.fromEntries(resolvePolicies(new Map(parsed)));
}

const ON_429 = { default_wait: '60s', max_wait: '1h', give_up_after: '7d' };
const retry = (delays, window, jitter) => ({ delays: delays.split(' '), window, jitter });
const NO_RULES = { no_success_for: null, consecutive_failures: null, gone: null, all_dead_within: null };

test('the built-in policies have their published values', () => {
  const fields = {
    wire: ['omi', 'officehero', 'standard'],
    envelope: [true, true, true],
    connect_timeout: ['10s', '10s', '10s'],
    timeout: ['10s', '15s', '15s'],
    retry: [
      retry('1m 2m 4m 8m 16m 32m 1h', '72h', 0),
      retry('1m 5m 15m 1h 3h 6h 12h', null, 0.2),
      retry('5s 5m 30m 2h 5h 10h 14h 20h 24h', null, 0.2),
    ],
    final_status: ['exhausted', 'dead', 'dead'],
    on_429: [null, ON_429, ON_429],
    retry_after_on_503: [false, false, true],
    circuit_breaker: [null, null, { after: 20, min_wait: '5s', max_wait: '5m' }],
    on_410: ['retry', 'stop', 'stop'],
    while_inactive: ['fail', 'fail', 'hold'],
    disable: [
      { ...NO_RULES, no_success_for: '72h' },
      { ...NO_RULES, consecutive_failures: 50, gone: { count: 3, within: '24h' }, all_dead_within: '7d' },
      { ...NO_RULES, no_success_for: '5d', gone: { count: 1, within: '24h' } },
    ],
    notify: ['technical', 'admins', 'technical'],
    first_attempt: ['workflow', 'workflow', 'workflow'],
  };
  const column = (at) => Object.fromEntries(Object.entries(fields).map(([field, values]) => [field, values[at]]));
  const { svix, ...others } = resolve({});
  expect(others).toEqual({ omi: column(0), officehero: column(1), standard: column(2) });
  expect(svix).toMatchObject({ wire: 'svix', envelope: false, retry: retry('5s 5m 30m 2h 5h 10h 10h', null, 0.2) });
});

test('along any chain of policies, each value comes from the nearest one that sets it', () => {
  const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
  const seconds = fc.integer({ min: 1, max: 120 }).map((count) => `${count}s`);
  const changes = some({
    timeout: seconds,
    envelope: fc.boolean(),
    notify: fc.constantFrom('admins', null),
    retry: some({ delays: fc.array(seconds), window: fc.option(seconds), jitter: fc.constantFrom(0, 0.5) }),
    disable: some({ no_success_for: fc.option(seconds), consecutive_failures: fc.constantFrom(5, null) }),
  });
  forAll(fc.constantFrom(...BUILT_IN_POLICIES.keys()), fc.array(changes, { minLength: 1 }), (base, chain) => {
    const builtIn = JSON.stringify([...BUILT_IN_POLICIES]);
    const heirsFirst = chain.map((it, at) => [`p${at}`, { ...it, extends: at ? `p${at - 1}` : base }]).toReversed();
    const expected = chain.reduce(
      (sum, it) => ({
        ...sum,
        ...it,
        retry: { ...sum.retry, ...it.retry },
        disable: { ...sum.disable, ...it.disable },
      }),
      BUILT_IN_POLICIES.get(base),
    );
    expect(resolve(Object.fromEntries(heirsFirst))[`p${chain.length - 1}`]).toEqual(expected);
    expect(JSON.stringify([...BUILT_IN_POLICIES])).toBe(builtIn);
  });
});

test('a policy that names no base extends standard', () => {
  expect(resolve({ mine: {} }).mine).toEqual(BUILT_IN_POLICIES.get('standard'));
});

test.each([
  [{ on_429: null }, { on_429: null }],
  [{ on_429: { max_wait: '5m' } }, { on_429: { ...ON_429, max_wait: '5m' } }],
  [{ retry: null }, { retry: { delays: [], window: null } }],
  [{ retry: { jitter: null } }, { retry: { jitter: 0 } }],
  [{ disable: null }, { disable: NO_RULES }],
  [{ disable: { gone: null } }, { disable: { gone: null, consecutive_failures: 50 } }],
  [{ disable: { gone: { count: 5 } } }, { disable: { gone: { count: 5, within: '24h' } } }],
])('%j over officehero gives %j', (changes, merged) => {
  expect(resolve({ mine: { extends: 'officehero', ...changes } }).mine).toMatchObject(merged);
});

test.each([
  [{ timeout: 10 }, 'timeout', /with its unit/],
  [{ timeout: '10' }, 'timeout', /with its unit/],
  [{ timeout: '1h' }, 'timeout', /from 1ms to 2m/],
  [{ timeout: null }, 'timeout', /duration/],
  [{ retry: { delays: ['1m', 'soon'] } }, 'retry.delays[1]', /duration/],
  [{ retry: { jitter: 20 } }, 'retry.jitter', /1/],
  [{ retry: { windw: '1h' } }, 'retry.windw', /spelling/],
  [{ retry: { delays: ['0s'], window: '72h' } }, 'retry.delays', /repeat/],
  [{ extends: 'omi', on_429: { max_wait: '5m' } }, 'on_429.default_wait', /is required/],
  [{ extends: 'nobody' }, 'extends', /no policy "nobody"/],
  [{ extends: 'mine' }, 'extends', /circle/],
])('%j is refused, naming %s', (mine, field, message) => {
  expect(() => resolve({ mine })).toThrow(expect.objectContaining({ field, message: expect.stringMatching(message) }));
});
