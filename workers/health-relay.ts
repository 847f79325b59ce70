import { WorkflowNotFoundError } from '@temporalio/client';
import { SECOND } from '../core/domain/duration';
import { URGENT } from '../core/domain/endpoint/queue';
import type { Log } from '../core/operations/ports';
import {
  dueHealthChanges,
  type HealthChange,
  markerEndpointId,
  markHealthChanged,
  markWorkflowsLost,
  noteWorkflowsStarted,
  takeHealthChanges,
} from '../core/store/queries/endpoints/health-changes';
import type { Store } from '../core/store/store';
import { type Loop, startLoop } from './loop';
import type { WorkflowClient } from './workflow-client';

const AT_ONCE = 8;
/** A signal costs Temporal as much as a delivery, so changes that are not urgent are signalled no faster than this. */
const ROUTINE_SIGNALS_A_SECOND = 40;
const SIGNAL_AGAIN_AFTER_MS = 10 * SECOND;
const WATCH_EVERY_MS = 10 * SECOND;
/** Temporal's lists lag behind its workflows. */
const LIST_LAG_MS = 30 * SECOND;

interface RelayOptions {
  store: Store;
  workflows: WorkflowClient;
  log: Log;
}

/** Signals each endpoint's workflow when its health has changed, and sees to it that every endpoint has a workflow. */
export function startHealthRelay({ store: { db, clock }, workflows, log }: RelayOptions): Loop[] {
  let routineAt = 0;
  let watchedUntil = 0;

  async function checkMarkerWorkflow(): Promise<void> {
    const endpointId = await markerEndpointId(db);
    if (!endpointId || (await workflows.knowsEndpoint(endpointId))) return;
    log.warn(
      {},
      "Temporal does not know a workflow that it once ran; the endpoints' workflows are being started again",
    );
    await db.transaction(async (tx) => markWorkflowsLost(tx, clock.now()));
  }

  async function isSignalled({ endpoint_id }: HealthChange): Promise<boolean> {
    try {
      await workflows.signalEndpoint(endpoint_id);
      return true;
    } catch (error) {
      if (error instanceof WorkflowNotFoundError) return false;
      throw error;
    }
  }

  /** Starting a workflow makes it the marker, so Temporal is first checked for having lost the others. */
  async function startWorkflows(changes: HealthChange[]): Promise<void> {
    await checkMarkerWorkflow();
    await Promise.all(changes.map(({ endpoint_id: id, tenant_id }) => workflows.startEndpoint({ id, tenant_id })));
    // A call to Temporal can outlast an outage, so these may be the first workflows on a server that has lost all others.
    await checkMarkerWorkflow();
    const endpointIds = changes.map((change) => change.endpoint_id);
    await db.transaction(async (tx) => noteWorkflowsStarted(tx, endpointIds, clock.now()));
  }

  async function relay(): Promise<boolean | number> {
    const now = clock.now();
    const due = await dueHealthChanges(db, now, AT_ONCE);
    const restMs = routineAt - performance.now();
    const chosen = restMs > 0 ? due.filter((change) => change.signal_at === URGENT) : due;
    if (chosen.length === 0) return due.length > 0 && restMs;
    if (restMs <= 0) routineAt = performance.now() + (chosen.length * SECOND) / ROUTINE_SIGNALS_A_SECOND;
    // Before a change is taken that a Temporal which is down could not be told.
    await workflows.ping();
    const taken = await takeHealthChanges(db, chosen, now, now + SIGNAL_AGAIN_AFTER_MS);
    const signalled = await Promise.all(taken.map(isSignalled));
    if (signalled.includes(false)) await startWorkflows(taken.filter((_, at) => !signalled[at]));
    return true;
  }

  async function watch(): Promise<void> {
    await checkMarkerWorkflow();
    const now = clock.now();
    const ended = await workflows.endpointsEndedSince(Math.min(watchedUntil, now));
    if (ended.length > 0) await db.transaction(async (tx) => markHealthChanged(tx, ended, now));
    watchedUntil = now - LIST_LAG_MS;
  }

  const relaying = startLoop({ name: 'health relay', log, everyMs: 500, round: relay });
  db.listen('health_changes', relaying.wake);
  return [relaying, startLoop({ name: "watch on endpoints' workflows", log, everyMs: WATCH_EVERY_MS, round: watch })];
}
