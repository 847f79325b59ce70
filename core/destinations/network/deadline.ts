/** A timer later than this shows that the event loop was held up. */
const STALL_MS = 10;
const MAX_GRACE_MS = 1000;

/**
 * One timer that bounds a series of steps. The step under way sets `onExpiry`, and so decides what running out of
 * time means: the same limit is `connect_failed` while connecting and `timeout` once connected.
 */
export class Deadline {
  expired = false;
  onExpiry: (() => void) | null = null;
  private timer: NodeJS.Timeout;
  private cancelled = false;

  constructor(readonly limitMs: number) {
    const dueAt = performance.now() + limitMs;
    this.timer = setTimeout(() => this.giveBackStall(performance.now() - dueAt), limitMs);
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
    setImmediate(() => {
      if (this.cancelled) return;
      this.expired = true;
      this.onExpiry?.();
    });
  }
}
