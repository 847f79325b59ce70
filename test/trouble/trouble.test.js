// Faults that users of other webhook senders have met. Retention's is in test/api/retention.test.js.
const { useCheckedScenarios } = require('../api/checked-scenarios');
const { startMailServer } = require('../support/mail-server');
const { createStubResolver } = require('../support/stub-resolver');

const resolver = createStubResolver();
let mailServer;
const scenario = useCheckedScenarios(async () => {
  mailServer = await startMailServer();
  return { nodeArgs: resolver.nodeArgs, env: { ...resolver.env, ...mailServer.env } };
});
afterAll(async () => {
  await mailServer.stop();
  resolver.close();
});

describe.each(['payloads', 'repeats', 'answers', 'changes'])('%s', (topic) => {
  require(`./topics/${topic}`)(scenario);
});
describe('addresses', () => {
  require('./topics/addresses')(scenario, resolver);
});
describe('markup', () => {
  require('./topics/markup')(scenario, () => mailServer);
});
