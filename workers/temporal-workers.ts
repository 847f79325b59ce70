import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { NativeConnection, WorkerOptions } from '@temporalio/worker';
import { type CapacitySettings, startsFor } from '../core/dispatch/capacity';
import type { Log } from '../core/operations/ports';
import { TASK_QUEUES } from '../workflows/names';
import { UntimedWorker } from './untimed-worker';

const RESTART_AFTER_MS = 1000;
const POLLS = 2;

/** Each workflow slot of the healthy task queue may be waiting for a receiver. Half are kept for other tasks. */
export const mostLocalSends = ({ openCalls }: CapacitySettings) => Math.ceil(openCalls / 16);

interface TemporalWorkersOptions {
  connection: NativeConnection;
  namespace: string;
  activities: { delivery: object; endpoint: object; recovery: object };
  capacity: CapacitySettings;
  log: Log;
}

function taskQueues({ activities, capacity }: TemporalWorkersOptions): WorkerOptions[] {
  const healthySlots = 2 * mostLocalSends(capacity) + POLLS;
  // Most of these poll for runs that are under way, so that those keep up with the starts.
  const slowPolls = startsFor('slow', capacity) + POLLS;
  return [
    {
      taskQueue: TASK_QUEUES.healthy,
      activities: activities.delivery,
      enableNonLocalActivities: false,
      maxConcurrentWorkflowTaskExecutions: healthySlots,
      maxConcurrentLocalActivityExecutions: healthySlots,
      maxCachedWorkflows: 2 * healthySlots,
    },
    {
      // Few workflow slots bound the CPU that a storm of retries takes. A call that hangs holds only an activity slot.
      taskQueue: TASK_QUEUES.slow,
      activities: activities.delivery,
      maxConcurrentWorkflowTaskExecutions: slowPolls + startsFor('slow', capacity),
      maxConcurrentWorkflowTaskPolls: slowPolls,
      maxConcurrentActivityTaskExecutions: capacity.openCalls,
      maxCachedWorkflows: healthySlots,
    },
    {
      taskQueue: TASK_QUEUES.endpoints,
      activities: { ...activities.endpoint, ...activities.recovery },
      maxConcurrentWorkflowTaskExecutions: capacity.workflowStarts + POLLS,
      maxConcurrentWorkflowTaskPolls: POLLS,
      maxConcurrentActivityTaskPolls: POLLS,
      maxConcurrentActivityTaskExecutions: capacity.openCalls,
      maxCachedWorkflows: healthySlots,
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
