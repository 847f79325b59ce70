const { useCheckedScenarios } = require('../checked-scenarios');
const { RETRY_IN_AN_HOUR } = require('../short-policies');

const scenario = useCheckedScenarios();

test.concurrent('the three built-in policies are listed, and are read-only', async () => {
  const { api } = scenario.service;
  const builtIn = (await api.list('/v1/policies')).filter((policy) => policy.built_in).map(({ name }) => name);
  expect(builtIn.toSorted()).toEqual(['officehero', 'omi', 'standard', 'svix']);
  for (const name of builtIn) {
    expect(await api.outcome('PUT', `/v1/policies/${name}`, { timeout: '1s' })).toBe('409 read_only');
  }
});

test.concurrent("a policy's schedule lists every attempt", async () => {
  const { schedule } = await scenario.service.api.get('/v1/policies/omi');
  expect(schedule.at(-1)).toEqual({ number: 77, after_ms: (71 * 60 + 3) * 60_000 });
});

test.concurrent('GET gives the policy merged key by key, with null switching a rule off', async () => {
  const { api } = scenario.service;
  const definition = { extends: 'officehero', on_429: null, retry: { jitter: 0 }, disable: { gone: { count: 9 } } };
  expect(await api.outcome('PUT', '/v1/policies/merged', definition)).toBe('200');
  expect(await api.get('/v1/policies/merged')).toMatchObject({
    built_in: false,
    definition,
    wire: 'officehero',
    on_429: null,
    retry: { delays: ['1m', '5m', '15m', '1h', '3h', '6h', '12h'], jitter: 0 },
    disable: { consecutive_failures: 50, gone: { count: 9, within: '24h' } },
  });
});

test.concurrent('a change to a policy reaches those that extend it, and a circle is refused', async () => {
  const { api } = scenario.service;
  await api.put('/v1/policies/parent', { timeout: '3s' });
  await api.put('/v1/policies/child', { extends: 'parent' });
  await api.put('/v1/policies/parent', { timeout: '4s' });
  expect(await api.outcome('PUT', '/v1/policies/parent', { extends: 'child' })).toBe('422 invalid_request extends');
  expect((await api.get('/v1/policies/child')).timeout).toBe('4s');
});

test.concurrent("an endpoint takes the policy that it names, else its tenant's, else the default", async () => {
  const s = await scenario();
  await s.api.patch(`/v1/tenants/${s.tenantId}`, { default_policy: 'omi' });
  const [inherited, named] = [await s.addEndpoint(), await s.addEndpoint({ endpoint: { policy: 'officehero' } })];
  const policies = await Promise.all([s, inherited, named].map(async ({ path }) => (await s.api.get(path)).policy));
  expect(policies).toEqual(['standard', 'omi', 'officehero']);
});

test.concurrent('a pending delivery keeps the retry rules that it started with', async () => {
  const s = await scenario({ policy: RETRY_IN_AN_HOUR, answers: [500] });
  const { id } = await s.failOnce();
  await s.api.put(`/v1/policies/${s.policyName}`, { retry: null });
  await s.api.post(`/v1/deliveries/${id}/retry`);
  expect((await s.deliveryWhen(id, { attempt_count: 2 })).status).toBe('pending');
  expect(await s.deliver()).toMatchObject({ status: 'dead', attempt_count: 1 });
});
