const { useCheckedScenarios } = require('./checked-scenarios');

// Starting a service takes longer than most topics do, so all share one. `jest test/api -t keys` runs one topic.
const ON_BOTH_STORES = [
  'tenants',
  'publishing',
  'fan-out',
  'event-list',
  'delivery-log',
  'recoveries',
  'erasure',
  'stats',
  'endpoints',
  'privileges',
  'credentials',
];
const ON_ONE_STORE = ['routes', 'keys', 'policies', 'portal-links', 'resending', 'limits', 'bad-input', 'http'];

describe.each([
  ['sqlite', [...ON_BOTH_STORES, ...ON_ONE_STORE]],
  ['postgres', ON_BOTH_STORES],
])('%s', (store, topics) => {
  const scenario = useCheckedScenarios({ store });
  describe.each(topics)('%s', (topic) => {
    require(`./topics/${topic}`)(scenario);
  });
});
