const { useCheckedScenarios } = require('./checked-scenarios');
const { ON_BOTH_STORES } = require('./topic-names');

const scenario = useCheckedScenarios({ store: 'postgres' });

describe.each(ON_BOTH_STORES)('%s', (topic) => {
  require(`./topics/${topic}`)(scenario);
});
describe.each(['payloads', 'repeats'])('%s', (topic) => {
  require(`../trouble/topics/${topic}`)(scenario);
});
