import type { Allowance } from './allowance';
import { type Delivery, ended, GRACE_MS, orderingId, ownedBy, queued } from '../domain/delivery/delivery';
import type { Event } from '../domain/event/event';
import { gateFor } from '../domain/delivery/gates';
import {
  limitReached,
  type Outlook,
  plainOutlook,
  releaseOutlook,
  startedOutlook,
  turnClassOf,
} from '../domain/endpoint/queue';
import { nextCallAt, withReservation } from '../domain/endpoint/rate-window';
import { firstWithKey } from '../store/queries/deliveries/deliveries';
import { eventKey } from '../store/queries/events/events';
import type { Store } from '../store/store';
import type { QueueWork } from './queue-work';
import type { Call, Released, Start } from './released';

/**
 * Answers "may this row go now?" for a publisher's commit, the dispatcher and a workflow alike, so that the gates and
 * the limits hold for first attempts, retries and replays.
 */
export class Admission {
  private readonly claims: Pick<Call, 'delivery' | 'interruptions' | 'reservedUntil'>[] = [];
  private readonly starts: Omit<Start, 'timeoutMs'>[] = [];
  private readonly firstInOrder = new Map<string, Promise<Delivery | undefined>>();
  private readonly mayGoInOrder = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly work: QueueWork,
    private readonly allowance: Allowance,
  ) {}

  /** Must come before a row with an ordering key is offered. */
  async readOrder(rows: Delivery[]): Promise<void> {
    for (const row of rows) {
      if (row.ordering_key === null || this.firstInOrder.has(orderingId(row))) continue;
      this.firstInOrder.set(orderingId(row), firstWithKey(this.work.tx, row.endpoint_id, row.ordering_key));
    }
    for (const head of await Promise.all(this.firstInOrder.values())) if (head) this.mayGoInOrder.add(head.id);
  }

  /** Claims a queued row for a call, or for a workflow that is to be started. False when its endpoint must wait. */
  release(delivery: Delivery): boolean {
    const { queue, endpoint, policy } = this.work.viewOf(delivery);
    const turnClass = turnClassOf(queue, endpoint, policy.rules, this.work.now);
    if (this.allowance.releases[turnClass] <= 0) return false;
    const verdict = this.judge(delivery, releaseOutlook(queue, endpoint, policy.rules, this.work.now));
    if (verdict !== 'go') return verdict === 'set_aside';
    this.allowance.releases[turnClass]--;
    if (turnClass === 'direct') {
      this.lease(delivery);
    } else {
      this.work.move(delivery, { ...ownedBy('starting', this.work.now), has_workflow: 1 });
      this.starts.push({ delivery, turnClass });
    }
    return true;
  }

  /**
   * For the row's own workflow, which needs no turn. A row that may not go is left in the queue, unless it was started
   * ahead of a limit and its workflow waits. This then gives the time by which to ask again.
   */
  claim(delivery: Delivery, waitsUntil: number): number | null {
    const { work } = this;
    const { queue, endpoint } = work.viewOf(delivery);
    const { stage, due_at } = delivery;
    work.move(delivery, queued(delivery));
    const verdict = this.judge(delivery, (stage === 'starting' ? startedOutlook : plainOutlook)(queue, endpoint));
    if (verdict === 'go') this.lease(delivery);
    if (stage !== 'starting' || work.now >= waitsUntil) return null;
    if (verdict !== 'max_in_flight' && verdict !== 'rate_limit') return null;
    work.move(delivery, { stage, due_at });
    const callAt = verdict === 'rate_limit' && nextCallAt(queue.rate_window, endpoint.settings.rate_limit!, work.now);
    return callAt || waitsUntil;
  }

  /** Gathers what the claims need. `known` are events that this transaction has in hand, by `eventKey`. */
  async finish(known?: Map<string, Event>): Promise<Released> {
    const { store, work } = this;
    const rules = new Map<string, Call['rules']>();
    for (const { delivery } of [...this.starts, ...this.claims]) {
      const { policy_version } = delivery;
      if (!rules.has(policy_version))
        rules.set(policy_version, await store.catalogs.rulesOfVersion(work.tx, policy_version));
    }

    const calls = this.claims.map(({ delivery, interruptions, reservedUntil }): Call => {
      const { endpoint, policy } = work.viewOf(delivery);
      const own = rules.get(delivery.policy_version)!;
      work.move(delivery, ownedBy('sending', work.now + own.timeout));
      const event = known?.get(eventKey(delivery.tenant_id, delivery.event_seq));
      return { delivery, endpoint, event, rules: own, wire: policy.rules.wire, reservedUntil, interruptions };
    });
    const starts = this.starts.map((it) => ({ ...it, timeoutMs: rules.get(it.delivery.policy_version)!.timeout }));
    return { calls, starts };
  }

  private judge(delivery: Delivery, outlook: Outlook) {
    const { work } = this;
    const { queue, endpoint, policy } = work.viewOf(delivery);
    const gate = gateFor(delivery, endpoint, policy.rules, work.now);
    if (gate.kind === 'hold') {
      queue.wake_at = Math.min(gate.until, queue.wake_at ?? Infinity);
      return 'wait';
    }
    if (gate.kind === 'fail') {
      work.move(delivery, {
        ...ended('failed', work.now),
        error_class: gate.error_class,
        error_message: gate.error_message,
      });
      return 'set_aside';
    }
    if (delivery.ordering_key !== null && !this.mayGoInOrder.has(delivery.id)) {
      work.move(delivery, { stage: 'blocked' });
      return 'set_aside';
    }
    const limit = limitReached(queue, endpoint, outlook, work.now);
    if (limit) return limit;
    if (this.allowance.takeCall(queue, delivery, work.now)) return 'go';
    work.starved.add(endpoint.id);
    return 'wait';
  }

  private lease(delivery: Delivery): void {
    const { work } = this;
    const { queue, endpoint, policy } = work.viewOf(delivery);
    const reservedUntil = endpoint.settings.rate_limit && work.now + policy.rules.timeout + GRACE_MS.sending;
    if (reservedUntil) queue.rate_window = withReservation(queue.rate_window, reservedUntil);
    if (queue.sending === 0) queue.progress_at = work.now;
    work.move(delivery, { stage: 'sending', claim_count: delivery.claim_count + 1 });
    this.claims.push({ delivery, interruptions: queue.interruptions, reservedUntil });
  }
}
