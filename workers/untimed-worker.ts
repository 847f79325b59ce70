import { Worker } from '@temporalio/worker';

/**
 * A Temporal worker that runs workflow code with no time limit.
 *
 * The SDK has a fixed limit of 5 s, as a timeout of Node's `vm`. If that fires because the process was frozen, Node
 * aborts (nodejs/node#38503), so a paused machine would lose every open call. Our workflows have no loop without an
 * await. The SDK's one public way to lift the limit, `debugMode`, also moves workflows to the main thread. Hence this
 * override of a protected method, which test/workers/untimed-worker.test.js guards against a change in the SDK.
 */
export class UntimedWorker extends Worker {
  protected static override createWorkflowCreator(
    ...[bundle, options, logger]: Parameters<typeof Worker.createWorkflowCreator>
  ) {
    return super.createWorkflowCreator(bundle, { ...options, isolateExecutionTimeoutMs: undefined as never }, logger);
  }
}
