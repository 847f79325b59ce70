import { CALL_BUDGET, unitsOf } from '../../dispatch/allowance';
import type { Delivery } from '../../domain/delivery/delivery';
import { REMOVED, type Step, stepFor } from '../../domain/delivery/step';
import type { Destination } from '../../destinations/destination';
import type { Store } from '../../store/store';
import { createMakeCall, type MakeCall } from './call';
import { type ClaimOrder, createClaim } from '../../dispatch/claim';
import { EarlyClaims } from '../../dispatch/early-claims';
import type { Call, Log } from '../ports';
import { createRecord, type Outcome } from './record';

export interface SendOrder extends ClaimOrder {
  /** The call holds a workflow slot. */
  local?: boolean;
}

/** Makes this process's calls, for its workflows and its dispatcher alike, and knows how many are open. */
export class Sender {
  /** The sends that hold a workflow slot now. */
  localSends = 0;
  lastCallAt = 0;
  private openUnits = 0;
  private closed = false;
  private readonly expected = new Map<string, () => void>();
  private readonly open = new Set<Promise<unknown>>();
  private readonly claims: EarlyClaims;
  private readonly makeCall: MakeCall;
  private readonly record: ReturnType<typeof createRecord>;

  constructor({ store, destination, log }: { store: Store; destination: Destination; log: Log }) {
    this.claims = new EarlyClaims(createClaim(store, () => this.freeUnits));
    this.makeCall = createMakeCall({ store, destination, log });
    this.record = createRecord(store);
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
        const { row, call } = await this.claims.claim(order);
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
      this.lastCallAt = Date.now();
      try {
        return await this.record({ call, exchange: await this.makeCall(call), waitsAs, repeated: false });
      } finally {
        this.openUnits -= units;
        this.claims.callEnded(call.endpoint.id);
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
}
