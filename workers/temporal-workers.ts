import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { NativeConnection, WorkerOptions } from '@temporalio/worker';
import { type CapacitySettings, startsFor } from '../core/dispatch/capacity';
import type { Log } from '../core/operations/ports';
import { TASK_QUEUES } from '../workflows/names';
import { UntimedWorker } from './untimed-worker';

const RESTART_AFTER_MS = 1000;
const POLLS = 2;

/** Each workflow slot of a task queue of deliveries may be waiting for a receiver. Half are kept for other tasks. */
export const mostLocalSends = ({ openCalls }: CapacitySettings) => Math.ceil(openCalls / 16);

interface TemporalWorkersOptions {
  connection: NativeConnection;
  namespace: string;
  activities: { delivery: object; endpoint: object; recovery: object };
  capacity: CapacitySettings;
  log: Log;
}

function taskQueues({ activities, capacity }: TemporalWorkersOptions): WorkerOptions[] {
  const slots = 2 * mostLocalSends(capacity) + POLLS;
  const ofDeliveries = {
    activities: activities.delivery,
    maxConcurrentWorkflowTaskExecutions: slots,
    maxConcurrentLocalActivityExecutions: slots,
    maxCachedWorkflows: 2 * slots,
  };
  return [
    { ...ofDeliveries, taskQueue: TASK_QUEUES.healthy, enableNonLocalActivities: false },
    {
      ...ofDeliveries,
      taskQueue: TASK_QUEUES.slow,
      // Few polls bound the CPU that a storm of retries takes. Most are for runs under way, which so keep up with starts.
      maxConcurrentWorkflowTaskPolls: startsFor('slow', capacity) + POLLS,
      // A call that hangs holds only one of these.
      maxConcurrentActivityTaskExecutions: capacity.openCalls,
    },
    {
      taskQueue: TASK_QUEUES.endpoints,
      activities: { ...activities.endpoint, ...activities.recovery },
      maxConcurrentWorkflowTaskExecutions: capacity.workflowStarts + POLLS,
      maxConcurrentWorkflowTaskPolls: POLLS,
      maxConcurrentActivityTaskPolls: POLLS,
      maxConcurrentActivityTaskExecutions: capacity.openCalls,
      maxCachedWorkflows: slots,
    },
  ];
}

/** Keeps one worker running on each of the three task queues. Gives the function that stops them. */
export async function startTemporalWorkers(options: TemporalWorkersOptions): Promise<() => Promise<void>> {
  const { connection, namespace, log } = options;
  const workflowBundle = { codePath: join(__dirname, '../workflow-bundle.js') };
  const create = (queue: WorkerOptions) =>
    UntimedWorker.create({ connection, namespace, workflowBundle, shutdownGraceTime: '3m', ...queue });
  const queues = taskQueues(options);
  const workers = await Promise.all(queues.map(create));
  let isStopped = false;

  /** A worker gives up when Temporal refuses its polls for long, as when its namespace is missing after a wipe. */
  async function keepRunning(queue: WorkerOptions, at: number): Promise<void> {
    for (let isFirst = true; !isStopped; isFirst = false) {
      try {
        if (!isFirst) workers[at] = await create(queue);
        if (!isStopped) await workers[at]!.run();
      } catch (error) {
        if (isStopped) return;
        const fields = { queue: queue.taskQueue, cause: (error as Error).message };
        log.warn(fields, 'A Temporal worker failed, and is being restarted');
        await sleep(RESTART_AFTER_MS);
      }
    }
  }

  const running = Promise.all(queues.map(keepRunning));
  return async function stop() {
    isStopped = true;
    for (const worker of workers) if (worker.getState() === 'RUNNING') worker.shutdown();
    await running;
  };
}
