// What a script's endings do to an endpoint's queue and health, on an injected clock.
const { Sandbox } = require('../../dist/core/destinations/transform/sandbox');
const { DAY, MINUTE } = require('../../dist/core/domain/duration');
const { DIALECTS, useStores } = require('../store/stores');
const { handlerOf } = require('../transform/run-script');
const { startSimulation } = require('./simulation');

const stores = useStores();
afterEach(() => jest.restoreAllMocks());

test.each(DIALECTS)('on %s, a script that always fails meets no rule and opens no circuit', async (dialect) => {
  const sim = await startSimulation(stores, dialect);
  const policy = {
    circuit_breaker: { after: 1, min_wait: '1s', max_wait: '1s' },
    disable: { all_dead_within: '1h', no_success_for: '1h', consecutive_failures: 1 },
  };
  const receiver = await sim.addEndpoint({ policy, transform: handlerOf('w.a.b') });
  const ids = await receiver.publish(2);
  await sim.run(DAY);
  expect(await sim.rows(ids)).toMatchObject([{ error_class: 'transform' }, { error_class: 'transform' }]);
  expect(await receiver.view()).toMatchObject({ endpoint: { status: 'active' }, queue: { circuit: null } });
  expect(receiver.calls).toEqual([]);
});

test.each(['workflow', 'direct'])('with %s, a script that gets no turn uses no attempt', async (first_attempt) => {
  const sim = await startSimulation(stores);
  const receiver = await sim.addEndpoint({ policy: { first_attempt, retry: null }, transform: handlerOf('') });
  jest.spyOn(Sandbox.prototype, 'run').mockResolvedValueOnce({ kind: 'busy' });
  const ids = await receiver.publish();
  await sim.run(MINUTE);
  expect(await sim.rows(ids)).toMatchObject([{ status: 'delivered', attempt_count: 1 }]);
  expect(Sandbox.prototype.run.mock.calls.length).toBeGreaterThan(1);
  expect(receiver.calls).toHaveLength(1);
});
