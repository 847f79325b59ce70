import { SECOND } from '../../domain/duration';
import { findReady } from '../../store/queries/endpoints/polls';
import type { Store } from '../../store/store';

/** A wake-up from the store can be missed, so every waiting poll's endpoint is also checked this often. */
const CHECK_EVERY_MS = SECOND;
/** After a wake-up, only queues that have become ready within this time are read, however many polls wait. */
const RECENT_MS = 2 * SECOND;

/** One long poll's place among those that wait for its endpoint. */
export class Waiter {
  /** It has been told to look, and may leave before taking all that there is. */
  wasEverWoken = false;
  isOver = false;
  private isWoken = false;
  private resume: (() => void) | undefined;

  wake(): void {
    this.isWoken = this.wasEverWoken = true;
    this.resume?.();
  }

  readonly end = (): void => {
    this.isOver = true;
    this.resume?.();
  };

  /** Resolves with true when something may have become ready since the last call, and with false when the wait is over. */
  async next(): Promise<boolean> {
    if (!this.isWoken && !this.isOver) await new Promise<void>((resolve) => (this.resume = resolve));
    this.isWoken = false;
    return !this.isOver;
  }
}

/** This process's long polls. One query serves them all, and none is made while no poll waits. */
export class WaitingPolls {
  /** By endpoint id, longest waiting first. */
  private readonly waiters = new Map<string, Set<Waiter>>();
  private timer: NodeJS.Timeout | undefined;
  private isListening = false;
  private isChecking = false;
  private mustCheck = false;
  private isClosed = false;

  constructor(private readonly store: Store) {}

  /** Runs `poll` with a waiter, whose wait is over after `waitMs`, on `signal`, or when the process stops. */
  async during<Result>(
    endpointId: string,
    { waitMs, signal }: { waitMs: number; signal: AbortSignal },
    poll: (waiter: Waiter) => Promise<Result>,
  ): Promise<Result> {
    const waiter = new Waiter();
    if (waitMs === 0 || this.isClosed || signal.aborted) {
      waiter.end();
      return poll(waiter);
    }
    const timer = setTimeout(waiter.end, waitMs);
    signal.addEventListener('abort', waiter.end);
    this.join(endpointId, waiter);
    try {
      return await poll(waiter);
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', waiter.end);
      this.leave(endpointId, waiter);
    }
  }

  /** Ends every wait, and lets no other begin. */
  close(): void {
    this.isClosed = true;
    for (const waiters of this.waiters.values()) for (const waiter of waiters) waiter.end();
  }

  private join(endpointId: string, waiter: Waiter): void {
    if (!this.isListening) this.store.db.listen('pull', () => void this.checkRecent());
    this.isListening = true;
    this.timer ??= setInterval(() => void this.wakeReady({ endpointIds: [...this.waiters.keys()] }), CHECK_EVERY_MS);
    this.waiters.set(endpointId, (this.waiters.get(endpointId) ?? new Set<Waiter>()).add(waiter));
  }

  private leave(endpointId: string, waiter: Waiter): void {
    const others = this.waiters.get(endpointId)!;
    others.delete(waiter);
    if (others.size === 0) this.waiters.delete(endpointId);
    else if (waiter.wasEverWoken) this.wakeFirst(endpointId);
    if (this.waiters.size > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
  }

  /** Only one at a time, or every poll of a shared endpoint would try to claim the same delivery. */
  private wakeFirst(endpointId: string): void {
    this.waiters.get(endpointId)?.values().next().value?.wake();
  }

  /** Wake-ups that come during a query share the next one. */
  private async checkRecent(): Promise<void> {
    this.mustCheck = true;
    if (this.isChecking) return;
    this.isChecking = true;
    while (this.mustCheck && this.waiters.size > 0) {
      this.mustCheck = false;
      await this.wakeReady({ since: this.store.clock.now() - RECENT_MS });
    }
    this.isChecking = false;
  }

  private async wakeReady(among: Parameters<typeof findReady>[1]): Promise<void> {
    // If the store is out of reach, the timer asks again.
    const ready = await findReady(this.store.db, among, this.store.clock.now()).catch(() => []);
    for (const { endpoint_id } of ready) this.wakeFirst(endpoint_id);
  }
}
