import { continueReordering } from '../core/dispatch/reordering';
import { MINUTE, SECOND } from '../core/domain/duration';
import { writeAbandoned } from '../core/operations/publishing/fan-out';
import { publishOperatorEvents } from '../core/operations/publishing/operator-events';
import type { Log } from '../core/operations/ports';
import type { Publish } from '../core/operations/publishing/publish';
import { eraseDeletedTenants } from '../core/operations/upkeep/deleted-tenants';
import { removeExpired } from '../core/operations/upkeep/retention';
import { foldCounts } from '../core/store/queries/upkeep/rollups';
import type { Store } from '../core/store/store';
import { type Loop, startLoop } from './loop';
import { startRecoveryLoops } from './recovery-loops';
import type { WorkflowClient } from './workflow-client';

interface HousekeepingOptions {
  store: Store;
  publish: Publish;
  workflows: WorkflowClient;
  retentionMs: number;
  log: Log;
}

/** The loops that keep the store in order. Any number of workers may run them at once. */
export function startHousekeeping({ store, publish, workflows, retentionMs, log }: HousekeepingOptions): Loop[] {
  const { db } = store;
  const loop = (name: string, everyMs: number, round: () => Promise<boolean>) =>
    startLoop({ name, log, everyMs, round });

  let pass = removeExpired(store, retentionMs);
  async function retain(): Promise<boolean> {
    const { done } = await pass.next();
    if (done) pass = removeExpired(store, retentionMs);
    return !done;
  }

  const operatorEvents = loop("publishing of Hookline's own events", 2 * SECOND, () =>
    publishOperatorEvents(store, publish),
  );
  db.listen('operator_events', operatorEvents.wake);
  return [
    ...startRecoveryLoops({ store, workflows, log }),
    operatorEvents,
    loop('writing of promised deliveries', 2 * SECOND, () => writeAbandoned(store)),
    loop('reordering of backlogs', SECOND, () => continueReordering(store)),
    loop('summing of counts', SECOND, () => foldCounts(db)),
    loop('retention', Math.min(5 * MINUTE, retentionMs / 4), retain),
    loop('erasing of deleted tenants', 5 * SECOND, () => eraseDeletedTenants(store)),
  ];
}
