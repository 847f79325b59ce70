import { count, type Counts } from '../domain/counts';
import { type Delivery, type DeliveryState, isUndelivered, orderingId } from '../domain/delivery';
import { SECOND } from '../domain/duration';
import type { Endpoint } from '../domain/endpoint';
import { noSuccessDeadline, type Tally, tallyUndelivered } from '../domain/health';
import { newId } from '../domain/ids';
import { URGENT_NEWS } from '../domain/lane';
import { turnOf } from '../domain/turn';
import { maskUrl } from '../outbound/receiver-url';
import { raiseExhausted } from '../store/alerts';
import type { Transaction } from '../store/database';
import {
  DELIVERIES,
  DELIVERY_PLACES,
  DELIVERY_STATES,
  type DeliveryRef,
  findDeliveries,
  firstWithKey,
} from '../store/deliveries';
import { writeEndpoint } from '../store/endpoints';
import { type LaneView, lockLanes, updateLanes } from '../store/lanes';
import { addNotices } from '../store/notices';
import { logCounts } from '../store/rollups';
import type { Store } from '../store/store';

/** News that can wait does, so that an endpoint that flaps costs one signal in this time. */
const ROUTINE_NEWS_DELAY_MS = 5 * SECOND;

/**
 * One transaction's changes to the deliveries of some endpoints, whose lanes it has locked. Every change goes through
 * here, so the lanes' counters, their places in line, ordering, tallies, alerts and charts can never disagree with the
 * rows. Nothing is written until `save`.
 */
export class LaneWork {
  readonly now = Date.now();
  /** The endpoints for which this process had no room. */
  readonly starved = new Set<string>();
  private readonly added = new Set<Delivery>();
  private readonly moved = new Set<Delivery>();
  private readonly withOutcome = new Set<Delivery>();
  private readonly ranOut: Delivery[] = [];
  private readonly keysFreed = new Map<string, Delivery>();
  private readonly counts = new Map<string, Counts>();

  private constructor(
    private readonly store: Store,
    readonly tx: Transaction,
    readonly views: Map<string, LaneView>,
  ) {}

  static async lock(store: Store, tx: Transaction, endpointIds: string[]): Promise<LaneWork> {
    return new LaneWork(store, tx, await lockLanes(store, tx, endpointIds));
  }

  viewOf(delivery: DeliveryRef): LaneView {
    return this.views.get(delivery.endpoint_id)!;
  }

  countsOf({ endpoint_id }: DeliveryRef): Counts {
    if (!this.counts.has(endpoint_id)) this.counts.set(endpoint_id, {});
    return this.counts.get(endpoint_id)!;
  }

  /** The rows as they are now. One that is gone, or whose tenant is, is left out. */
  async read(deliveries: DeliveryRef[]): Promise<Delivery[]> {
    const ids = deliveries.filter((it) => this.views.has(it.endpoint_id)).map((it) => it.id);
    return findDeliveries(this.tx, ids);
  }

  add(delivery: Delivery): void {
    this.added.add(delivery);
    this.viewOf(delivery).lane[delivery.stage!]++;
  }

  /** Changes `delivery` in place. */
  move(delivery: Delivery, changes: Partial<DeliveryState>): void {
    const { lane } = this.viewOf(delivery);
    const { stage, status } = delivery;
    Object.assign(delivery, changes);
    const isOutcome = Object.keys(changes).some((column) => !(column in DELIVERY_PLACES.columns));
    if (!this.added.has(delivery)) (isOutcome ? this.withOutcome : this.moved).add(delivery);
    if (stage) lane[stage]--;
    if (delivery.stage) lane[delivery.stage]++;
    else if (delivery.ordering_key !== null) this.keysFreed.set(orderingId(delivery), delivery);
    if (delivery.stage === 'unscheduled') this.tx.wake('unscheduled');
    if (delivery.status !== status) this.noteEnd(delivery);
  }

  /** `move`, for a row that may be another's to record. That sender will now read it again first. */
  interrupt(delivery: Delivery, changes: Partial<DeliveryState>): void {
    if (delivery.stage === 'sending') this.viewOf(delivery).lane.interruptions++;
    this.move(delivery, changes);
  }

  /** Stores the endpoint, and makes every process read it again before its next attempt. */
  revise(view: LaneView, endpoint: Endpoint): void {
    writeEndpoint(this.tx, this.store.cipher, endpoint, maskUrl(endpoint.receiver.url));
    view.endpoint = endpoint;
    view.lane.revision = newId('rev');
  }

  /** Has the endpoint's workflow signalled by `at`. */
  announce({ lane }: LaneView, at: number): void {
    if (at >= (lane.news_at ?? Infinity)) return;
    lane.news_at = at;
    if (at <= this.now) this.tx.wake('news');
  }

  setTally(view: LaneView, tally: Tally): void {
    const before = view.lane.tally;
    view.lane.tally = tally;
    if (tally.met !== before.met) return this.announce(view, URGENT_NEWS);
    if (tally.failing_since === before.failing_since && tally.dead_check_at === before.dead_check_at) return;
    const deadline = noSuccessDeadline(tally, view.policy.rules.disable) ?? Infinity;
    this.announce(view, Math.min(this.now + ROUTINE_NEWS_DELAY_MS, deadline, tally.dead_check_at ?? Infinity));
  }

  async save(): Promise<void> {
    const { tx, now } = this;
    tx.insert(DELIVERIES, [...this.added]);
    tx.update(DELIVERY_PLACES, [...this.moved]);
    tx.update(DELIVERY_STATES, [...this.withOutcome]);
    if (this.keysFreed.size > 0) await this.unblockNext();
    if (this.ranOut.length > 0) this.raiseAlerts();
    logCounts(
      tx,
      [...this.counts].map(([id, counts]) => [this.views.get(id)!.lane.tenant_id, id, counts]),
    );
    const lanes = [...this.views.values()].map(({ lane, endpoint, policy }) => {
      const turn = turnOf(lane, endpoint, policy.rules, this.starved.has(endpoint.id), now);
      if (turn.turn_class || (turn.wake_at && turn.wake_at !== lane.wake_at)) tx.wake('turns');
      return Object.assign(lane, turn);
    });
    updateLanes(tx, lanes);
  }

  private noteEnd(delivery: Delivery): void {
    const view = this.viewOf(delivery);
    const { status } = delivery;
    if (status === 'delivered') return count(this.countsOf(delivery), 'delivered');
    if (isUndelivered(status)) count(this.countsOf(delivery), 'failed');
    if (status === 'dead' || status === 'exhausted') this.ranOut.push(delivery);
    // A cancelled delivery may have been the last that was not dead.
    if (view.endpoint.status === 'active') {
      this.setTally(view, tallyUndelivered(view.lane.tally, view.policy.rules.disable, this.now));
    }
  }

  private async unblockNext(): Promise<void> {
    const heads = await Promise.all(
      [...this.keysFreed.values()].map((ended) => firstWithKey(this.tx, ended.endpoint_id, ended.ordering_key!)),
    );
    const freed = heads.filter((head): head is Delivery => head?.stage === 'blocked');
    for (const head of freed) this.move(head, { stage: 'queued' });
    this.tx.update(DELIVERY_PLACES, freed);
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
    addNotices(this.tx, 'hookline.delivery.exhausted', subjects);
  }
}

type Change<Result> = (work: LaneWork) => Result | Promise<Result>;

/** Runs `change` on these endpoints' lanes, and saves. */
export async function onLanes<Result>(store: Store, tx: Transaction, endpointIds: string[], change: Change<Result>) {
  const work = await LaneWork.lock(store, tx, endpointIds);
  const result = await change(work);
  await work.save();
  return result;
}

/** The same, in a transaction of its own. */
export function inLanes<Result>(store: Store, endpointIds: string[], change: Change<Result>): Promise<Result> {
  return store.db.transaction((tx) => onLanes(store, tx, endpointIds, change));
}

/** The same for some deliveries, which `change` gets as they are once their lanes are locked. */
export function withDeliveries<Result>(
  store: Store,
  deliveries: DeliveryRef[],
  change: (work: LaneWork, rows: Delivery[]) => Result | Promise<Result>,
): Promise<Result> {
  const endpointIds = deliveries.map((delivery) => delivery.endpoint_id);
  return inLanes(store, endpointIds, async (work) => change(work, await work.read(deliveries)));
}
