import { setTimeout as sleep } from 'node:timers/promises';
import { asyncLocalStorage } from '@temporalio/activity';
import { Client } from '@temporalio/client';
import type { NativeConnection } from '@temporalio/worker';
import { deliveryActivities } from '../activities/delivery';
import { endpointActivities } from '../activities/endpoint';
import { recoveryActivities } from '../activities/recovery';
import type { AlertMailOptions } from '../core/operations/endpoints/alert-mail';
import type { Handover, Log } from '../core/operations/ports';
import type { Publish } from '../core/operations/publishing/publish';
import { Sender } from '../core/operations/delivery/send';
import type { Destination } from '../core/destinations/destination';
import { keepSwitchedOff } from './async-contexts';
import { Dispatcher } from './dispatcher';
import { startHealthRelay } from './health-relay';
import { startHousekeeping } from './housekeeping';
import { startLoop } from './loop';
import { hasSearchAttributes, registerSearchAttributes } from './search-attributes';
import { Pacer } from './pacer';
import { startTemporalWorkers } from './temporal-workers';
import { WorkflowClient } from './workflow-client';

export interface EngineOptions extends AlertMailOptions {
  connection: NativeConnection;
  namespace: string;
  destination: Destination;
  publish: Publish;
  retentionMs: number;
  log: Log;
}

export interface Engine {
  handover: Handover;
  /** Resolves once every call that was open has been recorded. */
  stop(): Promise<void>;
}

/** After the last call is recorded, Temporal gets this long to hear of it. If it is down, the rows tell it later. */
const GOODBYE_MS = 3000;
const IDLE_AFTER_MS = 2000;

/** Everything that a worker does. */
export async function startEngine(options: EngineOptions): Promise<Engine> {
  const { store, connection, namespace, destination, publish, retentionMs, log } = options;
  // On the workers' own connection, which is what lets a workflow's first task be handed over with its start.
  const workflows = new WorkflowClient(new Client({ connection, namespace }));
  const sender = new Sender({ store, destination, log });
  const activities = {
    delivery: deliveryActivities({ store, sender }),
    endpoint: endpointActivities(options),
    recovery: recoveryActivities({ store }),
  };
  const pacer = new Pacer();
  const stopWorkers = await startTemporalWorkers({ connection, namespace, activities, pacer, log });
  const dispatcher = new Dispatcher({ store, sender, pacer, workflows, log });
  keepSwitchedOff(asyncLocalStorage, connection.callContextStorage);
  const loops = [
    ...startHealthRelay({ db: store.db, workflows, isIdle: () => Date.now() - sender.lastCallAt > IDLE_AFTER_MS, log }),
    ...startHousekeeping({ store, publish, workflows, retentionMs, log }),
    // A server that has been wiped has lost them.
    startLoop({
      name: 'check of the search attributes',
      log,
      everyMs: 15_000,
      async round() {
        if (!(await hasSearchAttributes(connection, namespace))) await registerSearchAttributes(connection, namespace);
      },
    }),
  ];

  async function stop(): Promise<void> {
    const loopsStopped = Promise.all(loops.map((loop) => loop.stop()));
    await dispatcher.stop();
    const goodbye = () => sleep(GOODBYE_MS, null, { ref: false });
    await Promise.race([Promise.all([dispatcher.settle(), loopsStopped]), goodbye()]);
    const workersStopped = stopWorkers().then(() => connection.close());
    await sender.close();
    await Promise.race([workersStopped.catch(() => {}), goodbye()]);
  }

  return { handover: dispatcher, stop };
}
