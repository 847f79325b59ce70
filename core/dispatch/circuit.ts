// An endpoint's circuit opens and closes in the commit that records the deciding call. Its workflow is told at once.
import { GRACE_MS } from '../domain/delivery/delivery';
import { type Cause, openCircuit } from '../domain/endpoint/circuit';
import { URGENT } from '../domain/endpoint/queue';
import { formatTime } from '../domain/time';
import { retriesIn } from '../store/queries/deliveries/deliveries';
import type { QueueView } from '../store/queries/endpoints/queues';
import { addOperatorEvents } from '../store/queries/events/operator-events';
import type { Store } from '../store/store';
import { Admission } from './admission';
import type { Capacity } from './capacity';
import { inQueues, type QueueWork } from './queue-work';
import type { Call } from './released';

const PROBE_CANDIDATES = 100;

/** Call after a failure has been added to the tally. */
export function noteFailure(work: QueueWork, view: QueueView, cause: Cause): void {
  const { queue, endpoint, policy } = view;
  const breaker = policy.rules.circuit_breaker;
  if (queue.circuit) queue.circuit = { ...queue.circuit, ...cause };
  if (queue.circuit || !breaker || queue.tally.consecutive_failures < breaker.after) return;
  queue.circuit = openCircuit(queue.tally.failing_since!, cause, breaker, work.now);
  work.signalBy(view, URGENT);
  const subject = { tenant_id: endpoint.tenant_id, endpoint_id: endpoint.id };
  const failing_since = formatTime(queue.circuit.failing_since);
  addOperatorEvents(work.tx, 'hookline.endpoint.down', [{ ...subject, failing_since, cause: cause.cause_summary }]);
}

/** Closes the circuit if it is open. The held retries then go out, one call at a time at first. */
export function noteSuccess(work: QueueWork, view: QueueView): void {
  const { queue, endpoint } = view;
  if (!queue.circuit) return;
  const { failing_since } = queue.circuit;
  queue.circuit = null;
  queue.closed_at = work.now;
  // The streak is dated by its first commit, and the calls that failed first ended some time before that.
  queue.catch_up_since = Math.min(failing_since - GRACE_MS.sending, queue.catch_up_since ?? Infinity);
  queue.slow_start = 1;
  work.signalBy(view, URGENT);
  const subject = { tenant_id: endpoint.tenant_id, endpoint_id: endpoint.id };
  addOperatorEvents(work.tx, 'hookline.endpoint.up', [
    { ...subject, failing_since: formatTime(failing_since), held: queue.held },
  ]);
}

/** For a success outside any delivery, as a test send's. It also ends the streak that opened the circuit. */
export function closeCircuit(store: Store, endpointId: string): Promise<void> {
  return inQueues(store, [endpointId], (work) => {
    const view = work.views.get(endpointId);
    if (!view?.queue.circuit) return;
    work.setTally(view, { ...view.queue.tally, consecutive_failures: 0, failing_since: null });
    noteSuccess(work, view);
  });
}

/**
 * Claims a held retry for the probe that is due, if the endpoint's limits have room. It is the one that was tried
 * longest ago, so that an event which the receiver cannot handle does not keep the circuit open.
 */
export function claimProbe(store: Store, endpointId: string, capacity: Capacity): Promise<Call | undefined> {
  return inQueues(store, [endpointId], async (work) => {
    const view = work.views.get(endpointId);
    const breaker = view?.policy.rules.circuit_breaker;
    if (!breaker || !view.queue.circuit || view.queue.circuit.next_probe_at > work.now) return undefined;
    const rows = await work.withRules(await retriesIn(work.tx, endpointId, 'held', PROBE_CANDIDATES));
    const [row] = rows.toSorted((a, b) => (a.last_attempt_at ?? 0) - (b.last_attempt_at ?? 0));
    const admission = new Admission(work, capacity);
    if (row) admission.probe(row);
    const [call] = admission.released.calls;
    // Recording the probe sets the true time. This one stands if no call can be made, or its process dies.
    const next_probe_at = work.now + breaker.min_wait + (call?.rules.timeout ?? 0);
    view.queue.circuit = { ...view.queue.circuit, next_probe_at };
    return call;
  });
}
