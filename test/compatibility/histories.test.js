// A workflow that an earlier version began is replayed by this one, which must make the same commands.
const fs = require('node:fs');
const path = require('node:path');
const { DefaultLogger, Runtime, Worker } = require('@temporalio/worker');
const { fixture, recordedVersions } = require('./fixtures');

/** Workflows that an upgrade replaces with new runs, so their histories are never replayed. */
const REPLACED = /^0\.1\.0\/(delivery|recovery)-/;

const histories = recordedVersions().flatMap((version) =>
  fs
    .readdirSync(fixture(version))
    .filter((name) => name.endsWith('.jsonl') && !REPLACED.test(`${version}/${name}`))
    .map((name) => {
      const lines = fs.readFileSync(fixture(version, name), 'utf8').trim().split('\n');
      return { workflowId: `${version}/${name}`, history: { events: lines.map((line) => JSON.parse(line)) } };
    }),
);
const typeOf = ({ history }) => history.events[0].workflowExecutionStartedEventAttributes.workflowType.name;

/** A history whose first call went by another activity's name. */
function altered() {
  const { history } = histories.find(({ workflowId }) => workflowId.endsWith('delivery-at-once.jsonl'));
  const text = JSON.stringify(history).replace(/"activityType":\{"name":"\w+"/, '"activityType":{"name":"other"');
  return { workflowId: 'altered', history: JSON.parse(text) };
}

const errors = new Map();

beforeAll(async () => {
  Runtime.install({ logger: new DefaultLogger('ERROR'), telemetryOptions: { logging: { filter: 'off' } } });
  const workflowBundle = { codePath: path.join(__dirname, '../../dist/workflow-bundle.js') };
  for await (const { workflowId, error } of Worker.runReplayHistories({ workflowBundle }, [...histories, altered()])) {
    errors.set(workflowId, error?.message ?? null);
  }
});

test.each(histories.map(({ workflowId }) => workflowId))('%s replays', (workflowId) => {
  expect(errors.get(workflowId)).toBeNull();
});

test('every workflow has a history', () => {
  expect(new Set(histories.map(typeOf))).toEqual(new Set(Object.keys(require('../../dist/workflows'))));
});

test('a history that differs from the code is caught', () => {
  expect(errors.get('altered')).toMatch(/nondeterminism/i);
});
