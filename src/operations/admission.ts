import type { Allowance } from '../domain/allowance';
import { type Delivery, ended, GRACE_MS, ownedBy } from '../domain/delivery';
import type { Event } from '../domain/event';
import { gateFor } from '../domain/gates';
import { limitReached, turnClassOf } from '../domain/lane';
import { withReservation } from '../domain/rate-window';
import { firstWithKey } from '../store/deliveries';
import { eventKey } from '../store/events';
import type { Store } from '../store/store';
import type { LaneWork } from './lane-work';
import type { Call, Released } from './ports';

const orderingId = ({ endpoint_id, ordering_key }: Delivery) => `${endpoint_id} ${ordering_key}`;

/**
 * Answers "may this row go now?" for a publisher's commit, the dispatcher and a workflow alike, so that the gates and
 * the limits hold for first attempts, retries and replays. The rows that it is given are queued.
 */
export class Admission {
  private readonly claims: Pick<Call, 'delivery' | 'interruptions' | 'reservedUntil'>[] = [];
  private readonly starts: Delivery[] = [];
  private readonly firstInOrder = new Map<string, Promise<Delivery | undefined>>();
  private readonly mayGoInOrder = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly work: LaneWork,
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

  /** Claims the row for a call, or for a workflow that is to be started. False when its endpoint must wait. */
  release(delivery: Delivery): boolean {
    const { lane, endpoint, policy } = this.work.viewOf(delivery);
    const turnClass = turnClassOf(lane, endpoint, policy.rules, this.work.now);
    if (this.allowance.releases[turnClass] <= 0) return false;
    const verdict = this.judge(delivery);
    if (verdict !== 'go') return verdict === 'set_aside';
    this.allowance.releases[turnClass]--;
    if (turnClass === 'direct') {
      this.lease(delivery);
    } else {
      this.work.move(delivery, { ...ownedBy('starting', this.work.now), has_workflow: 1 });
      this.starts.push(delivery);
    }
    return true;
  }

  /** For the row's own workflow, which needs no turn. */
  claim(delivery: Delivery): void {
    if (this.judge(delivery) === 'go') this.lease(delivery);
  }

  /** Gathers what the claims need. `known` are events that this transaction has in hand, by `eventKey`. */
  async finish(known?: Map<string, Event>): Promise<Released> {
    const { store, work } = this;
    const rules = new Map<string, Call['rules']>();
    for (const { policy_version } of [...this.starts, ...this.claims.map((claim) => claim.delivery)]) {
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
    const starts = this.starts.map((delivery) => {
      const { lane, endpoint, policy } = work.viewOf(delivery);
      const turnClass = turnClassOf(lane, endpoint, policy.rules, work.now);
      return { delivery, turnClass, timeoutMs: rules.get(delivery.policy_version)!.timeout };
    });
    return { calls, starts };
  }

  private judge(delivery: Delivery): 'go' | 'set_aside' | 'wait' {
    const { work } = this;
    const { lane, endpoint, policy } = work.viewOf(delivery);
    const gate = gateFor(delivery, endpoint, policy.rules, work.now);
    if (gate.kind === 'hold') {
      lane.wake_at = Math.min(gate.until, lane.wake_at ?? Infinity);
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
    if (limitReached(lane, endpoint, work.now)) return 'wait';
    if (this.allowance.takeCall(lane, delivery, work.now)) return 'go';
    work.starved.add(endpoint.id);
    return 'wait';
  }

  private lease(delivery: Delivery): void {
    const { work } = this;
    const { lane, endpoint, policy } = work.viewOf(delivery);
    const reservedUntil = endpoint.settings.rate_limit && work.now + policy.rules.timeout + GRACE_MS.sending;
    if (reservedUntil) lane.rate_window = withReservation(lane.rate_window, reservedUntil);
    if (lane.sending === 0) lane.progress_at = work.now;
    work.move(delivery, { stage: 'sending', claim_count: delivery.claim_count + 1 });
    this.claims.push({ delivery, interruptions: lane.interruptions, reservedUntil });
  }
}
