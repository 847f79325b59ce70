import { setTimeout as sleep } from 'node:timers/promises';
import type { Capacity } from '../core/dispatch/capacity';
import { ANY_TIME, OVERDUE_AT_ONCE, takeUnscheduled } from '../core/dispatch/deadlines';
import { POLL_MS } from '../core/dispatch/queue-work';
import type { Launcher, Released } from '../core/dispatch/released';
import { createRoundRobin, ROWS_IN_A_TURN, takeTurns } from '../core/dispatch/turns';
import { GRACE_MS, type OwnedStage } from '../core/domain/delivery/delivery';
import { stoppedWithin } from '../core/domain/downtime';
import { ENDPOINT_CLASSES, type EndpointClass } from '../core/domain/endpoint/queue';
import type { Sender } from '../core/operations/delivery/send';
import { takeOverdueWithFetches } from '../core/operations/polling/end-fetches';
import type { Log } from '../core/operations/ports';
import type { Topic } from '../core/store/database';
import { deadlinesIn } from '../core/store/queries/deliveries/deliveries';
import { nextWakeAt, queuesToWake } from '../core/store/queries/endpoints/turns';
import { readDowntime } from '../core/store/queries/upkeep/downtime';
import type { Store } from '../core/store/store';
import { type Loop, startLoop } from './loop';
import type { WorkflowStarter } from './workflow-starter';

/** After the store has been out of reach, a sender that is alive records its call within this time. */
const TIME_TO_RECORD_MS = 7000;

/** Rows that move with no call, as a deleted endpoint's do, are held back by no limit, and would keep the store busy. */
const REST_PER_MS_OF_WORK = 3;

interface DispatcherOptions {
  store: Store;
  sender: Sender;
  starter: WorkflowStarter;
  log: Log;
}

/** The loops that ask core/dispatch for rows, as far as this process has room, and then call or start what they get. */
export class Dispatcher implements Launcher {
  private readonly loops: Loop[] = [];

  constructor(private readonly options: DispatcherOptions) {
    for (const endpointClass of ENDPOINT_CLASSES) {
      this.giveTurns('direct', endpointClass);
      options.starter.onRoom(endpointClass, this.giveTurns('workflow', endpointClass).wake);
    }
    this.loop('waking of limited queues', 'wake_times', () => this.wakeQueues());
    this.loop('sending of due retries', 'delayed', () => this.sweep('delayed'));
    this.loop('scheduling of retries', 'unscheduled', () => this.scheduleRetries());
    this.loop('sweep', null, () => this.sweepAll());
  }

  capacity(): Capacity {
    return this.options.sender.capacity(this.options.starter.freeStarts());
  }

  launch({ calls, starts }: Released): void {
    const { sender, starter, log } = this.options;
    for (const start of starts) starter.startToSend(start);
    for (const call of calls) {
      sender.sendDirectly(call).catch((error: Error) => {
        log.warn({ delivery_id: call.delivery.id, cause: error.message }, 'An attempt could not be recorded');
      });
    }
  }

  /** Releases nothing more. What has been released goes on. */
  async stop(): Promise<void> {
    await Promise.all(this.loops.map((loop) => loop.stop()));
  }

  private loop(name: string, topic: Topic | null, round: () => Promise<boolean | number>): Loop {
    const loop = startLoop({ name, log: this.options.log, everyMs: POLL_MS, round });
    if (topic) this.options.store.db.listen(topic, loop.wake);
    this.loops.push(loop);
    return loop;
  }

  /** A queue that still has rows after its turn wakes the loop again, by being saved. */
  private giveTurns(mode: 'direct' | 'workflow', endpointClass: EndpointClass): Loop {
    const { store, starter } = this.options;
    const group = `${mode}:${endpointClass}` as const;
    const nextShares = createRoundRobin(store, group);
    return this.loop('dispatcher', group, async () => {
      const rows = mode === 'direct' ? ROWS_IN_A_TURN : starter.freeStarts()[endpointClass];
      const shares = rows > 0 ? await nextShares(rows) : null;
      if (!shares?.size) return false;
      const capacity = this.capacity();
      const startedMs = performance.now();
      const released = await takeTurns(store, shares, capacity);
      this.launch(released);
      if (released.calls.length + released.starts.length > 0) return false;
      // The queues stay in their group for a worker that has room, or are left to the one that is serving them now.
      if (capacity.wasFull || (mode === 'direct' && released.turns === 0)) await sleep(POLL_MS / 2);
      else await sleep(Math.min(POLL_MS / 2, REST_PER_MS_OF_WORK * (performance.now() - startedMs)));
      return false;
    });
  }

  /** A queue whose rate limit or hold has run out gets a turn, which also puts it back in its group. */
  private async wakeQueues(): Promise<boolean | number> {
    const { store } = this.options;
    const restMs = ((await nextWakeAt(store.db)) ?? Infinity) - store.clock.now();
    if (restMs > 0) return restMs;
    const endpointIds = await queuesToWake(store.db, store.clock.now(), ROWS_IN_A_TURN);
    this.launch(await takeTurns(store, new Map(endpointIds.map((id) => [id, 1])), this.capacity()));
    return true;
  }

  /** Gives true if more rows may be overdue, and otherwise the time until the next one is. */
  private async sweep(stage: OwnedStage, before = this.options.store.clock.now()): Promise<true | number> {
    const { store } = this.options;
    const [due, [next]] = await Promise.all([
      deadlinesIn(store.db, stage, before, OVERDUE_AT_ONCE),
      stage === 'delayed' ? deadlinesIn(store.db, stage, ANY_TIME, 1) : [],
    ]);
    if (due.length === 0) return (next?.deadline_at ?? Infinity) - store.clock.now();
    this.launch(await takeOverdueWithFetches(this.options, stage, due, this.capacity()));
    return true;
  }

  /**
   * A lease also runs out while the store is down, and its holder must get the chance to record its call, or we would
   * send twice. So just after such a time only the leases of a process that is known to be dead are taken.
   */
  private async sweepAll(): Promise<boolean> {
    const { db, clock } = this.options.store;
    const mustWait = stoppedWithin(await readDowntime(db), TIME_TO_RECORD_MS, clock.now());
    let hasMore = false;
    for (const stage of Object.keys(GRACE_MS) as OwnedStage[]) {
      if (stage === 'delayed') continue;
      if ((await this.sweep(stage, stage === 'sending' && mustWait ? 0 : clock.now())) === true) hasMore = true;
    }
    return hasMore;
  }

  /** Gives a workflow to sleep in to the retries of calls that were made without one. */
  private async scheduleRetries(): Promise<boolean> {
    const { store, starter } = this.options;
    const room = starter.freeStarts().slow;
    const starts = room > 0 ? await takeUnscheduled(store, room) : [];
    const keptUp = await Promise.all(starts.map((start) => starter.startToSleep(start)));
    // Temporal had to queue a first task, so further starts would only wait in front of other retries.
    if (keptUp.includes(false)) await sleep(POLL_MS / 2);
    return starts.length > 0;
  }
}
