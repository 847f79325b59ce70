import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { byTurnClass, type TurnClass } from '../domain/lane';

type Places = Record<TurnClass, number> & {
  /** Workflow tasks that are polled for: retries, and the ends of slow calls. */
  polled: number;
};

/** How many workflows may be starting at once, in each class; for `direct`, how many rows one commit may release. */
const USUAL: Places = { direct: 192, quick: 8, backlog: 12, unproven: 4, slow: 4, polled: 8 };
/**
 * Temporal and its SDK serve in order of arrival, so each further workflow in hand delays the others by its whole cost.
 * While healthy endpoints without a backlog have deliveries, all other work keeps to a few.
 */
const YIELDING: Places = { ...USUAL, backlog: 2, unproven: 1, slow: 1, polled: 1 };
const YIELDS_FOR_MS = 1000;
/** Meanwhile a slow endpoint's start keeps its place for this many times as long as it took, to leave the CPU idle. */
const SLOW_REST = { times: 4, atMostMs: 500 };
/** And a bulk write waits for the healthy endpoints' starts, for about twice as long as it will take at most. */
const GIVES_WAY_MS_A_ROW = 0.15;
/**
 * With this many publishers in one commit, events come far faster than workflows can deliver them. Publishers wait for
 * us and rows do not mind waiting, so fewer workflows are started meanwhile, each of which costs forty publishes' CPU.
 */
const CROWD = { publishers: 16, lastsMs: 100 };
const CROWDED: Places = { ...YIELDING, quick: 1, backlog: 1 };

/** Shares out what Temporal can do for one process. */
export class StartPlaces {
  private readonly taken = byTurnClass(() => 0);
  private readonly changes = new EventEmitter();
  private lastInBulk: Promise<unknown> = Promise.resolve();
  private yieldingUntil = 0;
  private crowdedUntil = 0;

  get limits(): Places {
    const now = Date.now();
    return now < this.crowdedUntil ? CROWDED : now < this.yieldingUntil ? YIELDING : USUAL;
  }

  free(turnClass: TurnClass): number {
    return this.limits[turnClass] - this.taken[turnClass];
  }

  notePublishers(inOneCommit: number): void {
    if (inOneCommit >= CROWD.publishers) this.crowdedUntil = Date.now() + CROWD.lastsMs;
  }

  /** Resolves when a commit of this many rows may go ahead. */
  async giveWay(rows: number): Promise<void> {
    await (this.lastInBulk = this.lastInBulk.then(() => {
      if (this.taken.quick === 0) return null;
      const signal = AbortSignal.timeout(Math.ceil(rows * GIVES_WAY_MS_A_ROW));
      return once(this.changes, 'no quick start', { signal }).catch(() => null);
    }));
  }

  /** Holds a place while `start` runs. True when its class may have been full, and so may have lanes that wait. */
  async hold(turnClass: TurnClass, start: () => Promise<void>): Promise<boolean> {
    if (turnClass === 'quick') this.yieldingUntil = Date.now() + YIELDS_FOR_MS;
    this.taken[turnClass]++;
    const startedAt = Date.now();
    await start();
    if (turnClass === 'slow' && Date.now() < this.yieldingUntil) {
      await sleep(Math.min(SLOW_REST.atMostMs, SLOW_REST.times * (Date.now() - startedAt)));
    }
    const wasFull = this.taken[turnClass]-- >= CROWDED[turnClass];
    if (this.taken.quick === 0) this.changes.emit('no quick start');
    return wasFull;
  }
}
