import { setTimeout as sleep } from 'node:timers/promises';
import { byTurnClass, type TurnClass } from '../core/domain/endpoint/queue';

/** `polled` is for the workflow tasks that are polled for: retries, and the ends of slow calls. */
type Share = TurnClass | 'polled';

/**
 * How many workflows may be starting at once, in each class; for `direct`, how many rows one commit may release.
 * Temporal and its SDK serve in order of arrival, so each further workflow in hand delays the others by its whole cost.
 * While that slows the healthy endpoints, all other work yields, down to its `least`.
 */
const PLACES: Record<Share, { most: number; least: number; inCrowd: number }> = {
  direct: { most: 192, least: 192, inCrowd: 192 },
  quick: { most: 8, least: 8, inCrowd: 1 },
  backlog: { most: 12, least: 2, inCrowd: 1 },
  unproven: { most: 4, least: 1, inCrowd: 1 },
  slow: { most: 4, least: 1, inCrowd: 1 },
  polled: { most: 8, least: 1, inCrowd: 1 },
};
/** Work that yields fully also rests for so many times its length, to leave the CPU and the store idle. */
const RESTS: Partial<Record<TurnClass | 'bulkWrite', number>> = { slow: 4, unproven: 2, bulkWrite: 1 };
const LONGEST_REST_MS = 500;
/**
 * A healthy endpoint's start that takes `times` as long as the quickest makes the others yield fully, and each that does
 * not eases that by a step. The quickest is slowly forgotten, as Temporal may have moved further away, and has a floor,
 * as a start that is refused takes no time.
 */
const YIELDING = { times: 2, step: 0.02, forgetting: 1.0005, quickestMs: 10, lastsMs: 1000 };
/**
 * With this many publishers in one commit, events come far faster than workflows can deliver them. Publishers wait for
 * us and rows do not mind waiting, so fewer workflows are started meanwhile, each of which costs forty publishes' CPU.
 */
const CROWD = { publishers: 16, lastsMs: 100 };

/** Shares out what one process and its Temporal server can do. */
export class Pacer {
  private readonly taken = byTurnClass(() => 0);
  private lastInBulk: Promise<unknown> = Promise.resolve();
  private quickestMs = Infinity;
  private pressure = 0;
  private yieldingUntil = 0;
  private crowdedUntil = 0;

  limit(share: Share): number {
    const { most, least, inCrowd } = PLACES[share];
    return Date.now() < this.crowdedUntil ? inCrowd : Math.floor(most - this.yielding * (most - least));
  }

  free(turnClass: TurnClass): number {
    return this.limit(turnClass) - this.taken[turnClass];
  }

  notePublishers(inOneCommit: number): void {
    if (inOneCommit >= CROWD.publishers) this.crowdedUntil = Date.now() + CROWD.lastsMs;
  }

  /** Holds a place while `start` runs. True when its class may have been full, and so may have queues that wait. */
  async hold(turnClass: TurnClass, start: () => Promise<void>): Promise<boolean> {
    const startedAt = Date.now();
    if (turnClass === 'quick') {
      if (startedAt >= this.yieldingUntil) this.pressure = 1;
      this.yieldingUntil = startedAt + YIELDING.lastsMs;
    }
    this.taken[turnClass]++;
    await start();
    if (turnClass === 'quick') this.noteQuickStart(Date.now() - startedAt);
    await this.restAfter(startedAt, RESTS[turnClass]);
    return this.taken[turnClass]-- >= PLACES[turnClass].inCrowd;
  }

  /** Runs a long commit. While others yield, these go one at a time. */
  inBulk<Result>(write: () => Promise<Result>): Promise<Result> {
    if (this.yielding === 0) return write();
    const turn = this.lastInBulk.then(() => Date.now());
    const written = turn.then(write);
    const rest = async () => this.restAfter(await turn, RESTS.bulkWrite);
    this.lastInBulk = written.then(rest, rest);
    return written;
  }

  /** From 0 to 1. */
  private get yielding(): number {
    return Date.now() < this.yieldingUntil ? this.pressure : 0;
  }

  private noteQuickStart(tookMs: number): void {
    this.quickestMs = Math.min(Math.max(YIELDING.quickestMs, tookMs), this.quickestMs * YIELDING.forgetting);
    this.pressure = tookMs > YIELDING.times * this.quickestMs ? 1 : Math.max(0, this.pressure - YIELDING.step);
  }

  private async restAfter(startedAt: number, times = 0): Promise<void> {
    const restMs = Math.min(LONGEST_REST_MS, this.yielding * times * (Date.now() - startedAt));
    if (restMs > 0) await sleep(restMs);
  }
}
