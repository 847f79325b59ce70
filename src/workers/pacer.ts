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
/** Meanwhile some work is followed by a rest of so many times its length, to leave the CPU and the store idle. */
const RESTS = { slowStart: 4, bulkWrite: 1, atMostMs: 500 };
/**
 * With this many publishers in one commit, events come far faster than workflows can deliver them. Publishers wait for
 * us and rows do not mind waiting, so fewer workflows are started meanwhile, each of which costs forty publishes' CPU.
 */
const CROWD = { publishers: 16, lastsMs: 100 };
const CROWDED: Places = { ...YIELDING, quick: 1, backlog: 1 };

const restAfter = (startedAt: number, times: number) =>
  sleep(Math.min(RESTS.atMostMs, times * (Date.now() - startedAt)));

/** Shares out what one process and its Temporal server can do. */
export class Pacer {
  private readonly taken = byTurnClass(() => 0);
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

  /** Holds a place while `start` runs. True when its class may have been full, and so may have lanes that wait. */
  async hold(turnClass: TurnClass, start: () => Promise<void>): Promise<boolean> {
    const startedAt = Date.now();
    if (turnClass === 'quick') this.yieldingUntil = startedAt + YIELDS_FOR_MS;
    this.taken[turnClass]++;
    await start();
    if (turnClass === 'slow' && Date.now() < this.yieldingUntil) await restAfter(startedAt, RESTS.slowStart);
    return this.taken[turnClass]-- >= CROWDED[turnClass];
  }

  /** Runs a long commit. While others yield, these go one at a time. */
  inBulk<Result>(write: () => Promise<Result>): Promise<Result> {
    if (Date.now() >= this.yieldingUntil) return write();
    const turn = this.lastInBulk.then(() => Date.now());
    const written = turn.then(write);
    const rest = async () => restAfter(await turn, RESTS.bulkWrite);
    this.lastInBulk = written.then(rest, rest);
    return written;
  }
}
