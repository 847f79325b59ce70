import { EventEmitter } from 'node:events';
import { type CapacitySettings, startsFor } from '../core/dispatch/capacity';
import { giveBack } from '../core/dispatch/deadlines';
import type { Start } from '../core/dispatch/released';
import { stepFor } from '../core/domain/delivery/step';
import type { EndpointClass } from '../core/domain/endpoint/queue';
import type { Log } from '../core/operations/ports';
import { UnderWay } from '../core/operations/under-way';
import { findDeliveries } from '../core/store/queries/deliveries/deliveries';
import type { Store } from '../core/store/store';
import { type Loop, startLoop } from './loop';
import type { WorkflowClient } from './workflow-client';

const WAIT_AFTER_FAILURE_MS = 1000;
/** How soon it is noticed that another worker has claimed a delivery that this one started. */
const CLAIM_POLL_MS = 50;

interface StarterOptions {
  store: Store;
  workflows: WorkflowClient;
  capacity: CapacitySettings;
  log: Log;
}

/**
 * Starts deliveries' workflows, a few at a time for each class of endpoints. A start holds its slot until the workflow
 * comes to claim its row, so a backlog waits in the store, where tenants take turns, and never in Temporal.
 */
export class WorkflowStarter {
  private readonly slots = new Map<string, { endpointClass: EndpointClass; isSeen: boolean }>();
  private readonly taken = { healthy: 0, new: 0, slow: 0 };
  private readonly room = new EventEmitter();
  private readonly underWay = new UnderWay();
  private readonly claimWatch: Loop;
  private pausedUntil = 0;

  constructor(private readonly options: StarterOptions) {
    const round = () => this.freeClaimedElsewhere();
    this.claimWatch = startLoop({
      name: 'watch on started deliveries',
      log: options.log,
      everyMs: CLAIM_POLL_MS,
      round,
    });
  }

  freeStarts(): Record<EndpointClass, number> {
    const isPaused = performance.now() < this.pausedUntil;
    const free = (it: EndpointClass) => (isPaused ? 0 : startsFor(it, this.options.capacity) - this.taken[it]);
    return { healthy: free('healthy'), new: free('new'), slow: free('slow') };
  }

  /** `listener` is called when a class that had no free slot gets one. */
  onRoom(endpointClass: EndpointClass, listener: () => void): void {
    this.room.on(endpointClass, listener);
  }

  /** For a delivery that is due. */
  startToSend(start: Start): void {
    const { delivery, endpointClass } = start;
    this.freeSlot(delivery.id);
    this.slots.set(delivery.id, { endpointClass, isSeen: false });
    this.taken[endpointClass]++;
    void this.underWay.add(this.start(start));
  }

  /** For a retry that is not due yet. True if this process got the workflow's first task at once. */
  startToSleep(start: Start): Promise<boolean> {
    return this.underWay.add(this.start(start));
  }

  freeSlot(deliveryId: string): void {
    const slot = this.slots.get(deliveryId);
    if (!slot) return;
    this.slots.delete(deliveryId);
    this.taken[slot.endpointClass]--;
    if (this.freeStarts()[slot.endpointClass] === 1) this.room.emit(slot.endpointClass);
  }

  /** Starts no more, and resolves when no workflow is being started. */
  async stop(): Promise<void> {
    this.pausedUntil = Infinity;
    await Promise.all([this.claimWatch.stop(), this.underWay.settled()]);
  }

  private async start({ delivery, endpointClass, isQuick, timeoutMs }: Start): Promise<boolean> {
    const { store, workflows, log } = this.options;
    const step = stepFor(delivery, store.clock.now(), isQuick);
    try {
      return await workflows.startDelivery(delivery, endpointClass, timeoutMs, step);
    } catch (error) {
      if (performance.now() >= this.pausedUntil) {
        const { message } = ((error as Error).cause ?? error) as Error;
        log.warn({ cause: message }, 'Temporal does not start workflows; deliveries wait');
        this.pausedUntil = performance.now() + WAIT_AFTER_FAILURE_MS;
      }
      this.freeSlot(delivery.id);
      // If this fails too, the row becomes overdue, and is swept.
      await giveBack(store, delivery).catch(() => {});
      return false;
    }
  }

  /** Reads the rows of the starts that have held their slots since the last round. */
  private async freeClaimedElsewhere(): Promise<void> {
    const ids = [...this.slots].filter(([, slot]) => slot.isSeen).map(([id]) => id);
    for (const slot of this.slots.values()) slot.isSeen = true;
    const rows = await findDeliveries(this.options.store.db, ids);
    const starting = new Set(rows.filter((row) => row.stage === 'starting').map((row) => row.id));
    for (const id of ids) if (!starting.has(id) && this.slots.get(id)?.isSeen) this.freeSlot(id);
  }
}
