// What users install must support the oldest Node that Hookline does. Packages for development need not.
const semver = require('semver');
const { packages } = require('../../package-lock.json');
const { engines } = require('../../package.json');

/** Parts of the Kafka client, which itself supports Node 20. The tests against Kafka run them there. */
const ASK_FOR_NODE_22 = ['node_modules/@platformatic/dynamic-buffer', 'node_modules/@platformatic/wasm-utils'];

test('no other runtime package asks for a newer Node', () => {
  const oldest = semver.minVersion(engines.node);
  const tooNew = Object.entries(packages).filter(
    ([, it]) => !it.dev && !semver.satisfies(oldest, it.engines?.node ?? '*'),
  );
  expect(tooNew.map(([name]) => name)).toEqual(ASK_FOR_NODE_22);
});
