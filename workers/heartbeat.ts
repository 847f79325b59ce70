import { setTimeout as sleep } from 'node:timers/promises';
import { HEARTBEAT_MS, type Trouble } from '../core/domain/downtime';
import type { TroubleWatch } from '../core/operations/delivery/trouble-watch';
import type { Log } from '../core/operations/ports';
import { heartbeat, redateAfterClockChange } from '../core/operations/upkeep/heartbeat';
import type { Store } from '../core/store/store';
import { type Loop, startLoop } from './loop';
import type { WorkflowClient } from './workflow-client';

const PING_TIMEOUT_MS = 3000;

const TEMPORAL_DOWN: Trouble = {
  cause: 'temporal',
  message: 'Temporal does not respond, so deliveries that need a workflow wait.',
};

interface HeartbeatOptions {
  store: Store;
  troubles: TroubleWatch;
  workflows: WorkflowClient;
  log: Log;
}

/** The loops that keep the record of when Hookline could not send. */
export function startHeartbeat({ store, troubles, workflows, log }: HeartbeatOptions): Loop[] {
  let isTemporalUp = true;
  let wasClockSetBack = false;

  async function ping(): Promise<void> {
    const responded = workflows.ping().then(
      () => true,
      () => false,
    );
    isTemporalUp = await Promise.race([responded, sleep(PING_TIMEOUT_MS, false, { ref: false })]);
    // After this process was frozen, the timer fires before the response that has long been there is read.
    isTemporalUp = await responded;
  }

  async function beat(): Promise<void> {
    if (!(await heartbeat(store, troubles.current ?? (isTemporalUp ? null : TEMPORAL_DOWN)))) return;
    log.warn({}, 'The clock has been set back; what was dated ahead of it is being dated again');
    wasClockSetBack = true;
    redating.wake();
  }

  async function redate(): Promise<void> {
    if (wasClockSetBack) await redateAfterClockChange(store);
    wasClockSetBack = false;
  }

  const redating = startLoop({ name: 'dating after a change of the clock', log, everyMs: 60_000, round: redate });
  return [
    startLoop({ name: 'check of Temporal', log, everyMs: HEARTBEAT_MS, round: ping }),
    startLoop({ name: 'heartbeat', log, everyMs: HEARTBEAT_MS, round: beat }),
    redating,
  ];
}
