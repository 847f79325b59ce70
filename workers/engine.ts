import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@temporalio/client';
import type { NativeConnection } from '@temporalio/worker';
import { deliveryActivities } from '../activities/delivery';
import { endpointActivities } from '../activities/endpoint';
import { recoveryActivities } from '../activities/recovery';
import type { Destination } from '../core/destinations/destination';
import type { CapacitySettings } from '../core/dispatch/capacity';
import type { Launcher } from '../core/dispatch/released';
import { Sender } from '../core/operations/delivery/send';
import { TroubleWatch } from '../core/operations/delivery/trouble-watch';
import type { AlertMailOptions } from '../core/operations/endpoints/alert-mail';
import type { Log } from '../core/operations/ports';
import type { Publish } from '../core/operations/publishing/publish';
import { Dispatcher } from './dispatcher';
import { startHealthRelay } from './health-relay';
import { startHeartbeat } from './heartbeat';
import { startHousekeeping } from './housekeeping';
import { startLoop } from './loop';
import { hasSearchAttributes, registerSearchAttributes } from './search-attributes';
import { mostLocalSends, startTemporalWorkers } from './temporal-workers';
import { WorkflowClient } from './workflow-client';
import { WorkflowStarter } from './workflow-starter';

export interface EngineOptions extends AlertMailOptions {
  connection: NativeConnection;
  namespace: string;
  destination: Destination;
  publish: Publish;
  capacity: CapacitySettings;
  retentionMs: number;
  log: Log;
}

export interface Engine {
  launcher: Launcher;
  /** Resolves once every call that was open has been recorded. */
  stop(): Promise<void>;
}

/** How long a stop waits for Temporal, at each of its steps. If Temporal is down, the rows tell it later. */
const TEMPORAL_PATIENCE_MS = 3000;

/** Everything that a worker does. */
export async function startEngine(options: EngineOptions): Promise<Engine> {
  const { store, connection, namespace, destination, capacity, log } = options;
  // On the workers' own connection, which is what lets a workflow's first task be handed over with its start.
  const workflows = new WorkflowClient(new Client({ connection, namespace }));
  const troubles = new TroubleWatch(store, destination);
  const starter = new WorkflowStarter({ store, workflows, capacity, log });
  const sender = new Sender({
    store,
    destination,
    troubles,
    capacity,
    log,
    mostLocalSends: mostLocalSends(capacity),
    onClaim: (id) => starter.freeSlot(id),
    onEndedElsewhere: (id) => void workflows.recheckDelivery(id).catch(() => {}),
  });
  const activities = {
    delivery: deliveryActivities({ store, sender }),
    endpoint: endpointActivities({ ...options, sender }),
    recovery: recoveryActivities({ store }),
  };
  const stopWorkers = await startTemporalWorkers({ connection, namespace, activities, capacity, log });
  const dispatcher = new Dispatcher({ store, sender, starter, log });

  let hasRetiredRuns = true;
  /** A server that has been wiped has lost the search attributes. */
  async function prepareTemporal(): Promise<void> {
    if (!(await hasSearchAttributes(connection, namespace))) await registerSearchAttributes(connection, namespace);
    hasRetiredRuns &&= await workflows.endRetiredRuns();
  }

  const loops = [
    ...startHeartbeat({ store, troubles, workflows, log }),
    ...startHealthRelay({ store, workflows, log }),
    ...startHousekeeping({ ...options, workflows }),
    startLoop({ name: 'preparing of Temporal', log, everyMs: 15_000, round: prepareTemporal }),
  ];

  async function stop(): Promise<void> {
    const patiently = (work: Promise<unknown>) =>
      Promise.race([work.catch(() => {}), sleep(TEMPORAL_PATIENCE_MS, null, { ref: false })]);
    const loopsStopped = Promise.all([...loops.map((loop) => loop.stop()), dispatcher.stop()]);
    await patiently(loopsStopped.then(() => starter.stop()));
    const workersStopped = stopWorkers().then(() => connection.close());
    await sender.close();
    troubles.stop();
    await patiently(workersStopped);
  }

  return { launcher: dispatcher, stop };
}
