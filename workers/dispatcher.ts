import { WorkflowNotFoundError } from '@temporalio/client';
import { Allowance } from '../core/dispatch/allowance';
import type { Delivery } from '../core/domain/delivery/delivery';
import { byTurnClass, TURN_CLASSES, type TurnClass } from '../core/domain/endpoint/queue';
import { stepFor } from '../core/domain/delivery/step';
import { giveBack, takeUnscheduled } from '../core/dispatch/healing';
import type { Call, Handover, Log, Released, Start } from '../core/operations/ports';
import { takeTurns } from '../core/dispatch/release';
import type { Sender } from '../core/operations/delivery/send';
import type { Store } from '../core/store/store';
import { queuesInLine, queuesToWake, nextWakeAt, tenantsInLine } from '../core/store/queries/endpoints/turns';
import type { DeliveryInput } from '../workflows/delivery';
import { type Loop, startLoop } from './loop';
import type { Pacer } from './pacer';
import type { WorkflowClient } from './workflow-client';
import { WORKFLOW_SLOTS } from './workflow-slots';

/** A first attempt holds a workflow slot only while fewer than this many do. */
const LOCAL_SENDS: Record<TurnClass, number> = {
  direct: 0,
  quick: WORKFLOW_SLOTS / 2,
  backlog: WORKFLOW_SLOTS / 2,
  unproven: WORKFLOW_SLOTS / 4,
  slow: 0,
};
const LANES_IN_A_TURN = 128;
const LONGEST_HOLD_MS = 10_000;
const POLL_MS = 500;
const REST_WHILE_TEMPORAL_FAILS_MS = 1000;

interface DispatcherOptions {
  store: Store;
  sender: Sender;
  pacer: Pacer;
  workflows: WorkflowClient;
  log: Log;
}

/**
 * Lets queued deliveries go: in turn by tenant and then by endpoint, and only where the endpoint has room. It reads the
 * queues that are in line, so neither a backlog nor idle endpoints cost it anything.
 */
export class Dispatcher implements Handover {
  private readonly lastTenant: Partial<Record<TurnClass, string>> = {};
  private readonly turns: Loop;
  private readonly scheduler: Loop;
  private readonly startsUnderWay = new Set<Promise<void>>();
  private startsResumeAt = 0;
  private stopped = false;

  constructor(private readonly options: DispatcherOptions) {
    const { store, log } = options;
    this.turns = startLoop({ name: 'dispatcher', log, everyMs: POLL_MS, round: () => this.giveTurns() });
    this.scheduler = startLoop({ name: 'scheduler', log, everyMs: POLL_MS, round: () => this.scheduleRetries() });
    store.db.listen('turns', this.turns.wake);
    store.db.listen('unscheduled', this.scheduler.wake);
  }

  allowance(publishers = 0): Allowance {
    const { pacer, sender } = this.options;
    pacer.notePublishers(publishers);
    const mayStart = Date.now() >= this.startsResumeAt;
    const isOpen = (turnClass: TurnClass) => !this.stopped && (mayStart || turnClass === 'direct');
    return new Allowance(
      sender.freeUnits,
      byTurnClass((it) => (isOpen(it) ? pacer.free(it) : 0)),
    );
  }

  inBulk<Result>(write: () => Promise<Result>): Promise<Result> {
    return this.options.pacer.inBulk(write);
  }

  launch({ calls, starts }: Released): void {
    for (const call of calls) void this.callDirectly(call);
    for (const start of starts) {
      const underWay = this.startFirst(start).finally(() => this.startsUnderWay.delete(underWay));
      this.startsUnderWay.add(underWay);
    }
  }

  /** Releases nothing more. What has been released goes on. */
  async stop(): Promise<void> {
    this.stopped = true;
    await this.turns.stop();
  }

  /** Once stopped: resolves when no workflow is being started. */
  async settle(): Promise<void> {
    await Promise.all([this.scheduler.stop(), ...this.startsUnderWay]);
  }

  private async giveTurns(): Promise<boolean | number> {
    const { store } = this.options;
    const { releases } = this.allowance();
    const open = TURN_CLASSES.filter((turnClass) => releases[turnClass] > 0);
    const [wakeAt, ...lines] = await Promise.all([
      nextWakeAt(store.db),
      ...open.map((turnClass) => this.nextInLine(turnClass, Math.min(releases[turnClass], LANES_IN_A_TURN))),
    ]);
    const restMs = (wakeAt ?? Infinity) - Date.now();
    const woken = restMs <= 0 ? await queuesToWake(store.db, Date.now(), LANES_IN_A_TURN) : [];
    const endpointIds = [...new Set([...lines.flat(), ...woken])];
    if (endpointIds.length === 0) return restMs;
    this.launch(await takeTurns(store, endpointIds, this.allowance()));
    // A queue that is still in line has woken this loop by being saved.
    return woken.length > 0 ? true : restMs;
  }

  /** The tenants after the one served last, round and round, each with an equal number of its endpoints. */
  private async nextInLine(turnClass: TurnClass, most: number): Promise<string[]> {
    const { db } = this.options.store;
    const after = this.lastTenant[turnClass] ?? '';
    const parts = await Promise.all([...new Set([after, ''])].map((from) => tenantsInLine(db, turnClass, from, most)));
    const tenants = [...new Set(parts.flat())].slice(0, most);
    this.lastTenant[turnClass] = tenants.at(-1);
    const each = Math.floor(most / tenants.length);
    return (await Promise.all(tenants.map((tenantId) => queuesInLine(db, turnClass, tenantId, each)))).flat();
  }

  private async callDirectly(call: Call): Promise<void> {
    const { sender, workflows, log } = this.options;
    try {
      const row = await sender.perform(call, 'unscheduled');
      // It may have a workflow that sleeps toward a retry which is no longer needed.
      if (row?.has_workflow && row.status !== 'pending') workflows.recheckDelivery(row.id).catch(() => {});
    } catch (error) {
      log.warn({ delivery_id: call.delivery.id, cause: (error as Error).message }, 'An attempt could not be recorded');
    }
  }

  private async startFirst({ delivery, turnClass, timeoutMs }: Start): Promise<void> {
    const { sender, pacer } = this.options;
    const isLocal = delivery.claim_count === 0 && sender.localSends < LOCAL_SENDS[turnClass];
    const wasFull = await pacer.hold(turnClass, async () => {
      // The place is held until the send begins, or first tasks would pile up here whenever Temporal is the faster.
      const sendBegun = sender.expect(delivery.id, LONGEST_HOLD_MS);
      const isOurs = await this.start(delivery, timeoutMs, isLocal ? 'local' : 'queue');
      if (!isOurs || !isLocal) sender.stopExpecting(delivery.id);
      await sendBegun;
    });
    if (wasFull) this.turns.wake();
  }

  /** Gives a workflow to sleep in to the retries of deliveries that were sent directly. */
  private async scheduleRetries(): Promise<boolean> {
    if (this.stopped || Date.now() < this.startsResumeAt) return false;
    const taken = await takeUnscheduled(this.options.store, this.options.pacer.limit('slow'));
    await Promise.all(
      taken.map(({ delivery, timeoutMs }) => this.start(delivery, timeoutMs, stepFor(delivery, Date.now()))),
    );
    return taken.length > 0;
  }

  private async start(delivery: Delivery, timeoutMs: number, begin: DeliveryInput['begin']): Promise<boolean> {
    const { store, workflows, log } = this.options;
    try {
      return await workflows.startDelivery(delivery, timeoutMs, begin);
    } catch (error) {
      // Not found means only that the delivery's last run ended between our two calls.
      if (!(error instanceof WorkflowNotFoundError)) {
        const { message } = ((error as Error).cause ?? error) as Error;
        if (Date.now() >= this.startsResumeAt)
          log.warn({ cause: message }, 'Temporal does not start workflows; deliveries wait');
        this.startsResumeAt = Date.now() + REST_WHILE_TEMPORAL_FAILS_MS;
      }
      // If this fails too, the row becomes overdue, and is swept.
      await giveBack(store, delivery).catch(() => {});
      return false;
    }
  }
}
