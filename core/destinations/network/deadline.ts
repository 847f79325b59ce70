/** A timer later than this shows that the event loop was held up. */
const STALL_MS = 10;
const MAX_GRACE_MS = 1000;

/**
 * One timer that bounds a series of steps. The step under way sets `onExpiry`, and so decides what running out of
 * time means: the same limit is `connect_failed` while connecting and `timeout` once connected.
 */
export class Deadline {
  onExpiry: (() => void) | null = null;
  private timer: NodeJS.Timeout;
  private cancelled = false;
  private hasExpired = false;
  private readonly dueAt: number;

  constructor(readonly limitMs: number) {
    this.dueAt = performance.now() + limitMs;
    this.timer = setTimeout(() => this.giveBackStall(performance.now() - this.dueAt), limitMs);
  }

  /**
   * Ask before sending. A process that wakes from a long freeze may get here before its timers have run, and by then
   * its lease has run out and another may have sent the same message.
   */
  get expired(): boolean {
    if (performance.now() > this.dueAt + 2 * MAX_GRACE_MS) this.expire();
    return this.hasExpired;
  }

  /** Settles as `step` does, or rejects with `failure()` when time runs out first. */
  race<T>(step: Promise<T>, failure: () => Error): Promise<T> {
    return new Promise((resolve, reject) => {
      step.then(resolve, reject);
      this.onExpiry = () => reject(failure());
      if (this.expired) this.onExpiry();
    });
  }

  cancel(): void {
    this.cancelled = true;
    clearTimeout(this.timer);
  }

  /** While this process stood still it could neither send nor read, and that time is not the receiver's. */
  private giveBackStall(lateMs: number): void {
    if (lateMs < STALL_MS) this.expireAfterPendingIo();
    else this.timer = setTimeout(() => this.expireAfterPendingIo(), Math.min(lateMs, MAX_GRACE_MS));
  }

  /** Timers run before sockets are read, and immediates after: a response that has already arrived wins. */
  private expireAfterPendingIo(): void {
    setImmediate(() => this.expire());
  }

  private expire(): void {
    if (this.cancelled || this.hasExpired) return;
    this.hasExpired = true;
    this.onExpiry?.();
  }
}
