const { useCheckedScenarios } = require('./checked-scenarios');
const { ON_BOTH_STORES, ON_ONE_STORE } = require('./topic-names');

// Starting a service takes longer than most topics do, so all share one. `jest test/api -t keys` runs one topic.
const scenario = useCheckedScenarios();

describe.each([...ON_BOTH_STORES, ...ON_ONE_STORE])('%s', (topic) => {
  require(`./topics/${topic}`)(scenario);
});
