import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type NativeConnection, Worker, type WorkerOptions } from '@temporalio/worker';
import { MOST_OPEN_CALLS } from '../core/dispatch/allowance';
import type { Log } from '../core/operations/ports';
import { TASK_QUEUES } from '../workflows/names';
import { changingWorkers } from './eager-starts';
import type { Pacer } from './pacer';
import { createWorkflowSlots, WORKFLOW_SLOTS } from './workflow-slots';

const RESTART_AFTER_MS = 1000;

const slots = (numSlots: number) => ({ type: 'fixed-size', numSlots }) as const;

interface TemporalWorkersOptions {
  connection: NativeConnection;
  namespace: string;
  activities: { delivery: object; endpoint: object; recovery: object };
  pacer: Pacer;
  log: Log;
}

class HooklineWorker extends Worker {
  /**
   * The SDK runs workflow code under a 5 s timeout of Node's `vm`. That starts a thread for each of a delivery's dozen
   * calls into the sandbox, and aborts the process if it fires while the machine is paused (nodejs/node#38503). Our
   * workflows have no loop without an await, so they run with none.
   */
  protected static override createWorkflowCreator(
    ...[bundle, options, logger]: Parameters<typeof Worker.createWorkflowCreator>
  ) {
    return super.createWorkflowCreator(bundle, { ...options, isolateExecutionTimeoutMs: undefined as never }, logger);
  }

  /** The SDK also calls this, when the worker has failed. */
  override shutdown(): void {
    void changingWorkers(() => this.getState() === 'RUNNING' && super.shutdown());
  }
}

/** Keeps one worker running on each of the three task queues. Gives the function that stops them. */
export async function startTemporalWorkers({ connection, namespace, activities, pacer, log }: TemporalWorkersOptions) {
  const common = { connection, namespace, shutdownGraceTime: '3m' } as const;
  const workflowBundle = { codePath: join(__dirname, '../workflow-bundle.js') };
  const queues: WorkerOptions[] = [
    {
      taskQueue: TASK_QUEUES.deliveries,
      workflowBundle,
      activities: activities.delivery,
      enableNonLocalActivities: false,
      tuner: {
        workflowTaskSlotSupplier: createWorkflowSlots(() => pacer.limit('polled')),
        localActivityTaskSlotSupplier: slots(WORKFLOW_SLOTS),
        activityTaskSlotSupplier: slots(1),
        nexusTaskSlotSupplier: slots(1),
      },
      // A poll holds its slot from before it has a task, so each further one can overdraw the limit on polled tasks.
      maxConcurrentWorkflowTaskPolls: 2,
      maxCachedWorkflows: WORKFLOW_SLOTS + 100,
    },
    {
      taskQueue: TASK_QUEUES.sends,
      activities: activities.delivery,
      maxConcurrentActivityTaskExecutions: MOST_OPEN_CALLS,
    },
    {
      taskQueue: TASK_QUEUES.endpoints,
      workflowBundle,
      activities: { ...activities.endpoint, ...activities.recovery },
      maxConcurrentWorkflowTaskPolls: 4,
      maxConcurrentActivityTaskPolls: 2,
      maxCachedWorkflows: 200,
    },
  ];
  const create = (options: WorkerOptions) => changingWorkers(() => HooklineWorker.create({ ...common, ...options }));
  const workers = await Promise.all(queues.map(create));
  let stopped = false;

  /** A worker gives up when Temporal refuses its polls for long, as when its namespace is missing after a wipe. */
  async function keepRunning(options: WorkerOptions, at: number): Promise<void> {
    for (let isFirst = true; !stopped; isFirst = false) {
      try {
        if (!isFirst) workers[at] = await create(options);
        if (!stopped) await workers[at]!.run();
      } catch (error) {
        if (stopped) return;
        log.warn(
          { queue: options.taskQueue, cause: (error as Error).message },
          'A Temporal worker failed, and is being restarted',
        );
        await sleep(RESTART_AFTER_MS);
      }
    }
  }

  const running = Promise.all(queues.map(keepRunning));
  return async function stop(): Promise<void> {
    stopped = true;
    for (const worker of workers) worker.shutdown();
    await running;
  };
}
