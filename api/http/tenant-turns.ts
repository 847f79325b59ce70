import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { Semaphore } from 'async-mutex';

const RUNNING_AT_ONCE = 2;
/** The most of the process's time that one tenant's requests get in the long run. */
const SHARE_OF_TIME = 1 / 5;
/** The working time that a quiet tenant saves up, and the most that a busy one can owe. */
const MOST_CREDIT_MS = 200;

export type TurnKind = 'read' | 'change';

/** The clock, the time for which the event loop has not been idle, and a way to wait. Tests replace them. */
const REAL_TIME = {
  nowMs: () => performance.now(),
  busyMs: () => performance.eventLoopUtilization().active,
  sleep: (ms: number): Promise<void> => sleep(ms),
};

/** Polls deliver events, as the dispatcher does, so they run a few at a time but are not held to a share of the time. */
export function pollTurns(): Pick<TenantTurns, 'run'> {
  const turns = new Semaphore(RUNNING_AT_ONCE);
  return { run: (work) => turns.runExclusive(work) };
}

/**
 * Runs one tenant's requests a few at a time, and pauses between them once they have used more than their share of the
 * process. They are charged by time, so it holds whatever makes a request costly. A read's wait for the store is free.
 * A change pays for its wait too, since other commits may be waiting behind its own.
 */
export class TenantTurns {
  private readonly turns = new Semaphore(RUNNING_AT_ONCE);
  private readonly running = { read: 0, change: 0 };
  private creditMs = MOST_CREDIT_MS;
  private settled = { nowMs: 0, busyMs: 0 };

  constructor(private readonly time = REAL_TIME) {}

  run<Result>(work: () => Promise<Result>, kind: TurnKind = 'read'): Promise<Result> {
    return this.turns.runExclusive(async () => {
      this.settle();
      if (this.creditMs < 0) await this.time.sleep(-this.creditMs / SHARE_OF_TIME);
      this.settle();
      this.running[kind]++;
      try {
        return await work();
      } finally {
        this.settle();
        this.running[kind]--;
      }
    });
  }

  /** Adds the credit that was earned since the last call, and takes off the time that was used. */
  private settle(): void {
    const [nowMs, busyMs] = [this.time.nowMs(), this.time.busyMs()];
    const passedMs = nowMs - this.settled.nowMs;
    const earnedMs = passedMs * SHARE_OF_TIME;
    const usedMs = this.running.change > 0 ? passedMs : this.running.read > 0 ? busyMs - this.settled.busyMs : 0;
    this.creditMs = Math.max(-MOST_CREDIT_MS, Math.min(MOST_CREDIT_MS, this.creditMs + earnedMs - usedMs));
    this.settled = { nowMs, busyMs };
  }
}
