// Shares the event loop between tenants' long computations and everything else.

/** How long a computation runs before the event loop gets a turn. */
const SLICE_MS = 1;

interface Job {
  steps: Iterator<void>;
  resolve(): void;
  reject(error: unknown): void;
}

/** True once the job has ended. */
function runSlice({ steps, resolve, reject }: Job): boolean {
  const end = performance.now() + SLICE_MS;
  try {
    while (!steps.next().done) if (performance.now() > end) return false;
    resolve();
  } catch (error) {
    reject(error);
  }
  return true;
}

/**
 * Runs generators to their ends. One that is short ends at once. The others share one slice for each turn of the event
 * loop, by tenant in rotation, so however much work a tenant causes, only that tenant waits for it.
 */
export class TimeSlices {
  /** The next tenant to run is the first. */
  private readonly waiting = new Map<string, Job[]>();

  run(tenantId: string, steps: Iterator<void>): Promise<void> {
    return new Promise((resolve, reject) => {
      const job = { steps, resolve, reject };
      const jobs = this.waiting.get(tenantId);
      if (jobs) return void jobs.push(job);
      if (runSlice(job)) return;
      if (this.waiting.size === 0) setImmediate(() => this.runNext());
      this.waiting.set(tenantId, [job]);
    });
  }

  private runNext(): void {
    const [tenantId, jobs] = this.waiting.entries().next().value!;
    this.waiting.delete(tenantId);
    const end = performance.now() + SLICE_MS;
    while (jobs.length > 0 && performance.now() < end && runSlice(jobs[0]!)) jobs.shift();
    if (jobs.length > 0) this.waiting.set(tenantId, jobs);
    if (this.waiting.size > 0) setImmediate(() => this.runNext());
  }
}
