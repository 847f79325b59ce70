const { Worker } = require('@temporalio/worker');
const { compileWorkerOptions } = require('@temporalio/worker/lib/worker-options');
const { UntimedWorker } = require('../../dist/workers/untimed-worker');

test('the SDK still takes the time limit of workflows from the option that we unset, in the method that we override', () => {
  const logger = { warn() {}, debug() {} };
  const options = compileWorkerOptions({ taskQueue: 'any' }, logger, { withTags: () => ({}) });
  expect(options.isolateExecutionTimeoutMs).toBeGreaterThan(0);
  expect(String(Worker.createWorkflowCreator)).toContain('compiledOptions.isolateExecutionTimeoutMs');
  expect(String(Worker.create)).toContain('this.createWorkflowCreator(');

  const original = jest.spyOn(Worker, 'createWorkflowCreator').mockReturnValue(null);
  UntimedWorker.createWorkflowCreator('bundle', options, logger);
  expect(original.mock.calls[0][1]).toEqual({ ...options, isolateExecutionTimeoutMs: undefined });
});
