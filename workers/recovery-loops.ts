import { WorkflowNotFoundError } from '@temporalio/client';
import { SECOND } from '../core/domain/duration';
import type { Log } from '../core/operations/ports';
import { doFollowUps } from '../core/operations/recovery/follow-ups';
import { createRecoveryWatch, wakeDueRecoveries } from '../core/operations/recovery/wake';
import type { Store } from '../core/store/store';
import { type Loop, startLoop } from './loop';
import type { WorkflowClient } from './workflow-client';

/** The loops that start and wake recoveries' workflows, and that finish what follows from a replay's arrival. */
export function startRecoveryLoops({
  store,
  workflows,
  log,
}: {
  store: Store;
  workflows: WorkflowClient;
  log: Log;
}): Loop[] {
  const loop = (name: string, round: () => Promise<boolean | void>) => startLoop({ name, log, everyMs: SECOND, round });
  const wakeDelivery = (id: string) =>
    workflows.recheckDelivery(id).catch((error) => {
      if (!(error instanceof WorkflowNotFoundError)) throw error;
    });

  const waking = loop('waking of recoveries', () => wakeDueRecoveries(store, (it) => workflows.wakeRecovery(it)));
  store.db.listen('recoveries', waking.wake);
  return [
    waking,
    loop('watch on waiting recoveries', createRecoveryWatch(store)),
    loop('follow-up of replays', () => doFollowUps(store, wakeDelivery)),
  ];
}
