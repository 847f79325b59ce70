import { AHEAD_OF_BACKLOG, type Delivery, ended, GRACE_MS, orderingId, ownedBy } from '../domain/delivery/delivery';
import { gateFor } from '../domain/delivery/gates';
import { throttledForMs } from '../domain/endpoint/hold';
import { isPulled, LONGEST_UNFETCHED_MS, NOT_FETCHED } from '../domain/endpoint/pull';
import { classOf, limitReached } from '../domain/endpoint/queue';
import { withReservation } from '../domain/endpoint/rate-window';
import type { Event } from '../domain/event/event';
import { firstWithKey } from '../store/queries/deliveries/deliveries';
import type { Capacity } from './capacity';
import { needsWorkflow } from './next-turn';
import type { QueueWork } from './queue-work';
import { type Call, type Released, startOf } from './released';
import { hold } from './retry-waits';

/**
 * Answers "may this row go now?" for a publisher's commit, the dispatcher and a workflow alike, so that the gates and
 * the limits hold for first attempts, retries, probes and replays.
 */
export class Admission {
  readonly released: Released = { calls: [], starts: [] };
  private readonly firstInOrder = new Set<string>();

  constructor(
    private readonly work: QueueWork,
    private readonly capacity: Capacity,
  ) {}

  /** Must come before a row with an ordering key is offered. */
  async readOrder(rows: Delivery[]): Promise<void> {
    const oneOfEachKey = new Map(rows.filter((row) => row.ordering_key !== null).map((row) => [orderingId(row), row]));
    const reads = [...oneOfEachKey.values()].map((row) =>
      firstWithKey(this.work.tx, row.endpoint_id, row.ordering_key!),
    );
    for (const first of await Promise.all(reads)) if (first) this.firstInOrder.add(first.id);
  }

  /** Lets a queued row go, to a call or to a workflow that is to be started. False when its endpoint must wait. */
  release(delivery: Delivery, event?: Event): boolean {
    const { work, capacity } = this;
    const view = work.viewOf(delivery);
    if (this.setAside(delivery)) return true;
    if (isPulled(view.endpoint)) return this.failedUnfetched(delivery);
    const endpointClass = classOf(view.queue, work.now);
    if (needsWorkflow(view) && capacity.freeStarts[endpointClass] <= 0) return false;
    if (!this.takeRoom(delivery, view.queue.starting)) return false;
    if (needsWorkflow(view)) {
      capacity.freeStarts[endpointClass]--;
      work.move(delivery, { has_workflow: 1, ...ownedBy('starting', work.now) });
      this.released.starts.push(startOf(work, delivery));
    } else {
      this.lease(delivery, { event });
    }
    return true;
  }

  /** Claims a queued row for a call that needs no turn. `ahead` is how many calls go first that are not open yet. */
  claim(delivery: Delivery, ahead: number): void {
    // The workflow is from before its endpoint was changed to polling.
    if (isPulled(this.work.viewOf(delivery).endpoint)) return;
    if (!this.setAside(delivery) && this.takeRoom(delivery, ahead)) this.lease(delivery);
  }

  /** Claims a queued row for a poll, unless it leaves the queue in another way. False when its endpoint must wait. */
  pull(delivery: Delivery): boolean {
    if (this.setAside(delivery)) return true;
    if (!this.takeRoom(delivery, 0)) return false;
    this.lease(delivery);
    return true;
  }

  /** Claims a held row for a probe of its endpoint's open circuit. A row that may not go stays held. */
  probe(delivery: Delivery): void {
    if (this.failedAtGate(delivery) || !this.takeRoom(delivery, this.work.viewOf(delivery).queue.starting)) return;
    this.lease(delivery, { isProbe: true });
  }

  /** Only a poll claims a pulled endpoint's row. The dispatcher ends one that has waited too long, and comes back for the next. */
  private failedUnfetched(delivery: Delivery): boolean {
    const { work } = this;
    const { queue, endpoint } = work.viewOf(delivery);
    if (endpoint.status !== 'active') return false;
    const expiresAt = delivery.next_attempt_at! + LONGEST_UNFETCHED_MS;
    queue.wake_at = Math.max(work.now, expiresAt);
    if (work.now >= expiresAt) work.move(delivery, { ...ended('failed', work.now), ...NOT_FETCHED });
    return delivery.stage !== 'queued';
  }

  private failedAtGate(delivery: Delivery): boolean {
    const { work } = this;
    const { queue, endpoint, policy } = work.viewOf(delivery);
    const gate = gateFor(delivery, endpoint, policy.rules, work.now);
    if (gate.kind === 'hold') queue.wake_at = Math.min(gate.until, queue.wake_at ?? Infinity);
    if (gate.kind !== 'fail') return false;
    const { error_class, error_message } = gate;
    work.move(delivery, { ...ended('failed', work.now), error_class, error_message });
    return true;
  }

  /** Takes a row out of the queue, with no call, if it cannot be sent or must wait for something other than room. */
  private setAside(delivery: Delivery): boolean {
    const { work } = this;
    const { queue } = work.viewOf(delivery);
    const { on_429, final_status } = work.rulesOf(delivery);
    if (this.failedAtGate(delivery)) return true;
    if (delivery.ordering_key !== null && !this.firstInOrder.has(delivery.id)) {
      work.move(delivery, { stage: 'blocked' });
    } else if (queue.circuit && delivery.attempt_count > 0 && delivery.queued_at !== AHEAD_OF_BACKLOG) {
      hold(work, delivery);
    } else if (on_429 && throttledForMs(queue.hold, delivery.next_attempt_at!) >= on_429.give_up_after) {
      const error_message = 'The endpoint kept asking for fewer requests for as long as its policy waits.';
      work.move(delivery, { ...ended(final_status, work.now), error_class: 'rate_limited', error_message });
    }
    return delivery.stage !== 'queued';
  }

  private takeRoom(delivery: Delivery, ahead: number): boolean {
    const { now } = this.work;
    const { queue, endpoint } = this.work.viewOf(delivery);
    if (endpoint.status !== 'active' || limitReached(queue, endpoint, now, ahead)) return false;
    return this.capacity.takeCall(queue, classOf(queue, now), delivery);
  }

  private lease(delivery: Delivery, { event, isProbe = false }: Partial<Call> = {}): void {
    const { work } = this;
    const { queue, endpoint, policy } = work.viewOf(delivery);
    const rules = work.rulesOf(delivery);
    const reservedUntil = endpoint.settings.rate_limit && work.now + rules.timeout + GRACE_MS.sending;
    if (reservedUntil) queue.rate_window = withReservation(queue.rate_window, reservedUntil);
    if (queue.sending === 0) queue.progress_at = work.now;
    work.move(delivery, { claim_count: delivery.claim_count + 1, ...ownedBy('sending', work.now + rules.timeout) });
    const { wire } = policy.rules;
    const { interruptions } = queue;
    this.released.calls.push({ delivery, endpoint, event, rules, wire, isProbe, reservedUntil, interruptions });
  }
}
