import type { Clock } from '../../domain/clock';
import type { Exchange } from '../../domain/delivery/outcome';
import { SECOND } from '../../domain/duration';

const TICK_MS = 250;
const SHORTEST_STALL_MS = SECOND;
/** A stall that took less of a call than this left the receiver time enough. */
const SHARE_OF_A_CALL = 0.1;
const NO_STALL = { from: 0, to: 0 };

/** Notices when this process does not run, as when it is stopped with SIGSTOP or its machine is paused. */
export class StallWatch {
  private tickAt: number;
  private lastStall = NO_STALL;
  private readonly timer = setInterval(() => this.tick(), TICK_MS).unref();

  constructor(private readonly clock: Clock) {
    this.tickAt = clock.now();
  }

  /** Whether a stall took so much of the call that its failure says nothing of the receiver. */
  spoiled({ startedAt, durationMs }: Exchange): boolean {
    this.tick();
    const stalledMs = this.lastStall.to - Math.max(this.lastStall.from, startedAt);
    return stalledMs >= Math.max(SHORTEST_STALL_MS, SHARE_OF_A_CALL * durationMs);
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private tick(): void {
    const now = this.clock.now();
    if (now - this.tickAt >= SHORTEST_STALL_MS) this.lastStall = { from: this.tickAt, to: now };
    // The clock has been set back, and a stall that is dated ahead of it would excuse every call until then.
    if (now < this.lastStall.to) this.lastStall = NO_STALL;
    this.tickAt = now;
  }
}
