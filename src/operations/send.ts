import { setTimeout as sleep } from 'node:timers/promises';
import { Allowance, CALL_BUDGET, unitsOf } from '../domain/allowance';
import type { Exchange } from '../domain/answer';
import { type Delivery, queued } from '../domain/delivery';
import { bodyOf, type Event } from '../domain/event';
import { classify } from '../domain/outcome';
import type { Message } from '../domain/receiver';
import { REMOVED, type Step, stepFor } from '../domain/step';
import type { Caller } from '../outbound/caller';
import { batched, sharingCommits } from '../store/batched';
import { StoreUnavailable, type Transaction } from '../store/database';
import type { DeliveryRef } from '../store/deliveries';
import { eventsOf } from '../store/events';
import type { Store } from '../store/store';
import { Admission } from './admission';
import { onLanes } from './lane-work';
import type { Call, Log } from './ports';
import { createOpenCallCounter } from './rate-count';
import { type Outcome, recordOutcomes } from './record';

export interface SendOrder extends DeliveryRef {
  /** Sends before its time, unless the row has been claimed again since it had this many claims. */
  hurry_after_claims?: number;
  /** The call holds a workflow slot. */
  local?: boolean;
}

const LEAST_TIME_TO_RECORD_MS = 2000;
const RECORD_RETRY_MS = 400;
const ROWS_IN_A_COMMIT = 512;
const NO_RELEASES = { direct: 0, quick: 0, unproven: 0, slow: 0 };

function isDue(row: Delivery, order: SendOrder, now: number): boolean {
  if (row.status !== 'pending' || row.stage === 'sending' || row.stage === 'blocked') return false;
  return row.next_attempt_at! <= now || order.hurry_after_claims === row.claim_count;
}

/** Makes this process's calls, for its workflows and its dispatcher alike: claim, call, record. */
export class Sender {
  /** The sends that hold a workflow slot now. */
  localSends = 0;
  private openUnits = 0;
  private closed = false;
  private readonly expected = new Map<string, () => void>();
  private readonly open = new Set<Promise<unknown>>();
  private readonly record: (outcome: Outcome) => Promise<Delivery | null>;
  private readonly claim: (order: SendOrder) => Promise<{ row?: Delivery; call?: Call }>;
  private readonly readEvent: (delivery: Delivery) => Promise<Event | undefined>;
  private readonly countingOpen: ReturnType<typeof createOpenCallCounter>;

  constructor(
    private readonly store: Store,
    private readonly caller: Caller,
    private readonly log: Log,
  ) {
    const size = { maxWeight: ROWS_IN_A_COMMIT };
    this.record = sharingCommits(store.db, (tx, outcomes: Outcome[]) => recordOutcomes(store, tx, outcomes), size);
    this.claim = sharingCommits(store.db, (tx, orders: SendOrder[]) => this.claimAll(tx, orders), size);
    this.readEvent = batched((deliveries: Delivery[]) => eventsOf(store.db, deliveries), size);
    this.countingOpen = createOpenCallCounter(store);
  }

  get freeUnits(): number {
    return CALL_BUDGET - this.openUnits;
  }

  /** Resolves when a workflow asks this process to send the delivery, or it is no longer expected to. */
  expect(deliveryId: string, withinMs: number): Promise<void> {
    this.stopExpecting(deliveryId);
    const timer = setTimeout(() => this.stopExpecting(deliveryId), withinMs);
    return new Promise<void>((resolve) => this.expected.set(deliveryId, resolve)).finally(() => clearTimeout(timer));
  }

  stopExpecting(deliveryId: string): void {
    this.expected.get(deliveryId)?.();
    this.expected.delete(deliveryId);
  }

  /** Makes the delivery's next attempt if it is due and may go, and says what its workflow should do then. */
  send(order: SendOrder): Promise<Step> {
    return this.track(async () => {
      this.stopExpecting(order.id);
      if (this.closed) throw new Error('This worker is stopping.');
      if (order.local) this.localSends++;
      try {
        const { row, call } = await this.claim(order);
        const after = call ? await this.perform(call, 'sleeping') : row;
        return after ? stepFor(after, Date.now()) : REMOVED;
      } finally {
        if (order.local) this.localSends--;
      }
    });
  }

  /** Makes a call that has been claimed, and gives the row once the outcome is on disk. */
  perform(call: Call, waitsAs: Outcome['waitsAs']): Promise<Delivery | null> {
    return this.track(async () => {
      const units = unitsOf(call.delivery);
      this.openUnits += units;
      try {
        const exchange = await this.countingOpen(call, (onSent) => this.call(call, onSent));
        return await this.recordUntilDone({ call, exchange, waitsAs, repeated: false });
      } finally {
        this.openUnits -= units;
      }
    });
  }

  /** Claims no more, and resolves when every call has ended and been recorded. */
  async close(): Promise<void> {
    this.closed = true;
    while (this.open.size > 0) await Promise.allSettled(this.open);
  }

  private track<Result>(work: () => Promise<Result>): Promise<Result> {
    const running = work().finally(() => this.open.delete(running));
    this.open.add(running);
    return running;
  }

  private claimAll(tx: Transaction, orders: SendOrder[]) {
    const endpointIds = orders.map((order) => order.endpoint_id);
    return onLanes(this.store, tx, endpointIds, async (work) => {
      const rows = await work.read(orders);
      const admission = new Admission(this.store, work, new Allowance(this.freeUnits, NO_RELEASES));
      await admission.readOrder(rows);
      const byId = new Map(rows.map((row) => [row.id, row]));
      for (const order of orders) {
        const row = byId.get(order.id);
        if (!row || !isDue(row, order, work.now)) continue;
        work.move(row, { next_attempt_at: Math.min(row.next_attempt_at!, work.now), has_workflow: 1 });
        work.move(row, queued(row));
        admission.claim(row);
      }
      const calls = new Map((await admission.finish()).calls.map((call) => [call.delivery.id, call]));
      return orders.map(({ id }) => {
        const call = calls.get(id);
        calls.delete(id);
        return { row: byId.get(id), call };
      });
    });
  }

  private async call(
    { delivery, endpoint, event: inHand, rules, wire }: Call,
    onSent?: Message['onSent'],
  ): Promise<Exchange | null> {
    const { id: delivery_id, tenant_id, endpoint_id, event_id } = delivery;
    const attempt = delivery.attempt_count + 1;
    try {
      const event = inHand ?? (await this.readEvent(delivery));
      // Erased since the claim, which has cancelled the delivery.
      if (!event?.data) return null;
      if (Date.now() + rules.timeout > delivery.due_at! - LEAST_TIME_TO_RECORD_MS) {
        throw new Error('The claim took so long to commit that the call could outlast its lease');
      }
      const exchange = await this.caller.call(endpoint.receiver, {
        wire,
        eventId: event_id,
        body: bodyOf(event, event.data, delivery.envelope === 1),
        attemptNumber: attempt,
        retryReason: delivery.retry_reason,
        traceparent: event.traceparent,
        connectTimeoutMs: rules.connect_timeout,
        timeoutMs: rules.timeout,
        onSent,
      });
      const { answer, durationMs: duration_ms } = exchange;
      const response_status = answer.kind === 'response' ? answer.status : null;
      const error_class = classify(answer, rules);
      this.log.info(
        { delivery_id, tenant_id, endpoint_id, event_id, attempt, response_status, error_class, duration_ms },
        'attempt',
      );
      return exchange;
    } catch (error) {
      this.log.warn({ delivery_id, cause: (error as Error).message }, 'A call could not be made; it uses no attempt');
      return null;
    }
  }

  /** The call has been made, so it is the commit that is tried again. */
  private async recordUntilDone(outcome: Outcome): Promise<Delivery | null> {
    for (; ; outcome = { ...outcome, repeated: true }) {
      try {
        return await this.record(outcome);
      } catch (error) {
        if (!(error instanceof StoreUnavailable)) return this.recordAlone({ ...outcome, repeated: true });
        await sleep(RECORD_RETRY_MS);
      }
    }
  }

  /** The fault may lie with another outcome that shared the commit. */
  private async recordAlone(outcome: Outcome): Promise<Delivery | null> {
    return (await this.store.db.transaction((tx) => recordOutcomes(this.store, tx, [outcome])))[0] ?? null;
  }
}
