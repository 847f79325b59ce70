import { count, type Counts } from '../domain/delivery/counts';
import {
  cancelled,
  type Delivery,
  type DeliveryState,
  isUndelivered,
  orderingId,
  queued,
} from '../domain/delivery/delivery';
import { SECOND } from '../domain/duration';
import { noSuccessDeadline, type Tally, tallyUndelivered } from '../domain/endpoint/health';
import { type EndpointQueue, inFlight, pendingIn, URGENT } from '../domain/endpoint/queue';
import type { Rules } from '../domain/policy/policy';
import { standingOf } from '../domain/recovery/recovery';
import { markRecovered } from './arrived-replays';
import { nextTurnOf } from './next-turn';
import { raiseExhausted } from '../store/queries/endpoints/alerts';
import type { Transaction } from '../store/database';
import {
  DELIVERIES,
  DELIVERY_POSITIONS,
  DELIVERY_STATES,
  type DeliveryRef,
  dropDeadlines,
  findDeliveries,
  firstWithKey,
} from '../store/queries/deliveries/deliveries';
import { type QueueView, lockQueues, updateQueues } from '../store/queries/endpoints/queues';
import { addOperatorEvents } from '../store/queries/events/operator-events';
import { RecoveryOutcomes } from '../store/queries/recoveries/outcomes';
import { logCounts } from '../store/queries/upkeep/rollups';
import type { Store } from '../store/store';

/** How long a routine change of health waits for its signal, so that an endpoint that flaps costs few signals. */
const ROUTINE_SIGNAL_DELAY_MS = 5 * SECOND;
/** The dispatcher finds a retry that is due later than this without being woken for it. */
export const POLL_MS = 500;

/**
 * One transaction's changes to the deliveries of some endpoints, whose queues it has locked. Every change goes through
 * here, so the queues' counters, their turns, ordering, tallies, alerts and charts can never disagree with the
 * rows. Nothing is written until `save`.
 */
export class QueueWork {
  private readonly added = new Set<Delivery>();
  private readonly moved = new Set<Delivery>();
  private readonly withOutcome = new Set<Delivery>();
  private readonly ranOut: Delivery[] = [];
  private readonly arrivedReplays: DeliveryRef[] = [];
  private readonly recoveryOutcomes = new RecoveryOutcomes();
  private readonly keysFreed = new Map<string, Delivery>();
  private readonly rulesByVersion = new Map<string, Rules>();
  private readonly counts = new Map<string, Counts>();

  private constructor(
    readonly store: Store,
    readonly tx: Transaction,
    readonly views: Map<string, QueueView>,
    readonly now = store.clock.now(),
  ) {}

  static async lock(store: Store, tx: Transaction, endpointIds: string[]): Promise<QueueWork> {
    return new QueueWork(store, tx, await lockQueues(store, tx, endpointIds));
  }

  viewOf(delivery: DeliveryRef): QueueView {
    return this.views.get(delivery.endpoint_id)!;
  }

  countsOf({ endpoint_id }: DeliveryRef): Counts {
    if (!this.counts.has(endpoint_id)) this.counts.set(endpoint_id, {});
    return this.counts.get(endpoint_id)!;
  }

  /** The rows as they are now. One that is gone, or whose tenant is, is left out. */
  async read(deliveries: DeliveryRef[]): Promise<Delivery[]> {
    const ids = deliveries.filter((it) => this.views.has(it.endpoint_id)).map((it) => it.id);
    return this.withRules(await findDeliveries(this.tx, ids));
  }

  /** Loads what `rulesOf` needs for rows that were read in some other way, and gives them back. */
  async withRules(rows: Delivery[]): Promise<Delivery[]> {
    for (const version of new Set(rows.map((row) => row.policy_version))) {
      this.rulesByVersion.set(version, await this.store.catalogs.rulesOfVersion(this.tx, version));
    }
    return rows;
  }

  /** The rules that the delivery started with. */
  rulesOf(delivery: Delivery): Rules {
    const { version, rules } = this.viewOf(delivery).policy;
    return version === delivery.policy_version ? rules : this.rulesByVersion.get(delivery.policy_version)!;
  }

  add(delivery: Delivery): void {
    this.added.add(delivery);
    this.viewOf(delivery).queue[delivery.stage!]++;
  }

  /** Changes `delivery` in place. */
  move(delivery: Delivery, changes: Partial<DeliveryState>): void {
    const { queue } = this.viewOf(delivery);
    const { stage, status } = delivery;
    const standing = standingOf(delivery);
    Object.assign(delivery, changes);
    this.recoveryOutcomes.note(delivery, standing);
    const isOutcome = Object.keys(changes).some((column) => !(column in DELIVERY_POSITIONS.columns));
    if (!this.added.has(delivery)) (isOutcome ? this.withOutcome : this.moved).add(delivery);
    if (stage) queue[stage]--;
    if (delivery.stage) queue[delivery.stage]++;
    else if (delivery.ordering_key !== null) this.keysFreed.set(orderingId(delivery), delivery);
    if (delivery.stage !== stage) this.noteWait(delivery);
    if (delivery.status !== status) this.noteEnd(delivery);
  }

  /** `move`, for a row that may be another's to record. That sender will now read it again first. */
  interrupt(delivery: Delivery, changes: Partial<DeliveryState>): void {
    if (delivery.stage === 'sending') this.viewOf(delivery).queue.interruptions++;
    this.move(delivery, changes);
  }

  /** Has the endpoint's workflow signalled by `at`. */
  signalBy({ queue }: QueueView, at: number): void {
    if (at >= (queue.signal_at ?? Infinity)) return;
    queue.signal_at = at;
    if (at <= this.now) this.tx.wake('health_changes');
  }

  setTally(view: QueueView, tally: Tally): void {
    const before = view.queue.tally;
    view.queue.tally = tally;
    if (tally.met !== before.met) return this.signalBy(view, URGENT);
    if (tally.failing_since === before.failing_since && tally.dead_check_at === before.dead_check_at) return;
    const deadline = noSuccessDeadline(tally, view.policy.rules.disable) ?? Infinity;
    this.signalBy(view, Math.min(this.now + ROUTINE_SIGNAL_DELAY_MS, deadline, tally.dead_check_at ?? Infinity));
  }

  /** Has `save` mark the deliveries that this replay has made good, and cancel those that are pending. */
  noteArrival(replay: DeliveryRef): void {
    this.arrivedReplays.push(replay);
  }

  async save(): Promise<void> {
    const { tx } = this;
    tx.insert(DELIVERIES, [...this.added]);
    tx.update(DELIVERY_POSITIONS, [...this.moved]);
    tx.update(DELIVERY_STATES, [...this.withOutcome]);
    if (this.arrivedReplays.length > 0) await this.cancelRecovered();
    if (this.keysFreed.size > 0) await this.unblockNext();
    await this.recoveryOutcomes.save(tx);
    if (this.ranOut.length > 0) this.raiseAlerts();
    logCounts(
      tx,
      [...this.counts].map(([id, counts]) => [this.views.get(id)!.queue.tenant_id, id, counts]),
    );
    updateQueues(
      tx,
      [...this.views.values()].map((view) => this.settle(view)),
    );
  }

  private noteWait(delivery: Delivery): void {
    const view = this.viewOf(delivery);
    const { circuit, held } = view.queue;
    if (delivery.stage === 'unscheduled') this.tx.wake('unscheduled');
    if (delivery.stage === 'delayed' && delivery.deadline_at! < this.now + POLL_MS) this.tx.wake('delayed');
    // The endpoint's workflow has no timer for a probe while there is nothing to probe with.
    if (delivery.stage === 'held' && held === 1 && circuit) this.signalBy(view, circuit.next_probe_at);
  }

  /** Brings up to date what follows from the queue's counters and its endpoint, and wakes whoever must act on it. */
  private settle(view: QueueView): EndpointQueue {
    const { queue, endpoint, policy } = view;
    if (queue.circuit && (endpoint.status !== 'active' || !policy.rules.circuit_breaker)) {
      queue.circuit = null;
      queue.closed_at = this.now;
    }
    if (queue.held === 0) queue.catch_up_since = null;
    if (!queue.hold && pendingIn(queue) === inFlight(queue)) queue.slow_start = null;
    const turn = nextTurnOf(view, this.now);
    // Polls wait only while their queue is out of its group.
    const staysReady = turn.dispatch_group === 'pull' && queue.dispatch_group === 'pull';
    if (turn.dispatch_group && !staysReady) this.tx.wake(turn.dispatch_group);
    if (turn.wake_at && turn.wake_at !== queue.wake_at && turn.dispatch_group !== 'pull') this.tx.wake('wake_times');
    return Object.assign(queue, turn);
  }

  private noteEnd(delivery: Delivery): void {
    const view = this.viewOf(delivery);
    const { status } = delivery;
    if (status === 'delivered' && delivery.replay_of) this.noteArrival(delivery);
    if (status === 'delivered') return count(this.countsOf(delivery), 'delivered');
    if (isUndelivered(status)) count(this.countsOf(delivery), 'failed');
    if (status === 'dead' || status === 'exhausted') this.ranOut.push(delivery);
    // A cancelled delivery may have been the last that was not dead.
    if (view.endpoint.status === 'active') {
      this.setTally(view, tallyUndelivered(view.queue.tally, view.policy.rules.disable, this.now));
    }
  }

  private async cancelRecovered(): Promise<void> {
    const needless = await markRecovered(this.tx, this.arrivedReplays);
    for (const row of needless) this.interrupt(row, cancelled(row, this.now));
    this.tx.update(DELIVERY_STATES, needless);
  }

  private async unblockNext(): Promise<void> {
    const heads = await Promise.all(
      [...this.keysFreed.values()].map((ended) => firstWithKey(this.tx, ended.endpoint_id, ended.ordering_key!)),
    );
    const freed = heads.filter((head): head is Delivery => head?.stage === 'blocked');
    for (const head of freed) this.move(head, queued(head));
    this.tx.update(DELIVERY_POSITIONS, freed);
  }

  private raiseAlerts(): void {
    const byEndpoint: Counts = {};
    for (const { endpoint_id } of this.ranOut) count(byEndpoint, endpoint_id);
    for (const [id, amount] of Object.entries(byEndpoint)) {
      raiseExhausted(this.tx, this.views.get(id)!.endpoint, amount, this.now);
    }
    const subjects = this.ranOut.map((delivery) => {
      const { id, tenant_id, endpoint_id, event_id, event_type, status, attempt_count, error_class } = delivery;
      return { delivery_id: id, tenant_id, endpoint_id, event_id, event_type, status, attempt_count, error_class };
    });
    addOperatorEvents(this.tx, 'hookline.delivery.exhausted', subjects);
  }
}

type Change<Result> = (work: QueueWork) => Result | Promise<Result>;

/** Runs `change` on these endpoints' queues, and saves. */
export async function onQueues<Result>(store: Store, tx: Transaction, endpointIds: string[], change: Change<Result>) {
  const work = await QueueWork.lock(store, tx, endpointIds);
  const result = await change(work);
  await work.save();
  return result;
}

/** The same, in a transaction of its own. */
export function inQueues<Result>(store: Store, endpointIds: string[], change: Change<Result>): Promise<Result> {
  return store.db.transaction((tx) => onQueues(store, tx, endpointIds, change));
}

/** The same for some deliveries, which `change` gets as they are once their queues are locked. */
export function withDeliveries<Result>(
  store: Store,
  deliveries: DeliveryRef[],
  change: (work: QueueWork, rows: Delivery[]) => Result | Promise<Result>,
): Promise<Result> {
  const endpointIds = deliveries.map((delivery) => delivery.endpoint_id);
  return inQueues(store, endpointIds, async (work) => {
    const ofDeletedTenants = deliveries.filter((it) => !work.views.has(it.endpoint_id)).map((it) => it.id);
    if (ofDeletedTenants.length > 0) dropDeadlines(work.tx, ofDeletedTenants);
    return change(work, await work.read(deliveries));
  });
}
