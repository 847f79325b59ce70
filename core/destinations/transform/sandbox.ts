// Decides which script runs next, and where. A run begins on a thread that allows it little time. If it needs more, it
// begins again on a second thread with the full bounds, so that light scripts never wait behind heavy or endless ones.
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { FairTurns, type Owner } from './fair-turns';
import type { Run, RunResult } from './interpreter';
import { MAX_CPU_MS, MAX_STEPS } from './limits';
import { type LostRun, ScriptThread } from './script-thread';
import type { Finished } from './thread-main';

/** `busy`: the run's turn did not come within its wait. */
export type SandboxResult = RunResult | { kind: 'busy' };

interface Job extends Owner {
  run: Run;
  /** On the clock of `performance.now()`. */
  givesUpAt: number;
  isHeavy: boolean;
  isRunning: boolean;
  resolve(result: SandboxResult): void;
  reject(error: unknown): void;
}

const LIGHT = { maxSteps: 100_000, maxCpuMs: 100 };
/** A longer input is heavy, whatever the script does. It is also about the most that one batch holds. */
const LIGHT_INPUT_LENGTH = 256 * 1024;
/** After a heavy run, a script stays on the second thread until this many of its runs in a row have been light. */
const LIGHT_RUNS_TO_RETURN = 20;

/**
 * After a run that reached a bound, its script pauses for this many times as long, in proportion to how busy the main
 * thread was. So an endless script takes little CPU from other deliveries, and on an idle process still fails promptly.
 */
const PAUSE_FACTOR = 9;
const PAUSE_CHECK_MS = 100;

const LOSSES = {
  time: `it takes more than ${MAX_CPU_MS / 1000} s`,
  crash: 'it needs more memory or stack than the sandbox has',
};

const asFinished = ({ cause, durationMs }: LostRun): Finished => ({
  result: { kind: 'failed', line: null, message: LOSSES[cause] },
  steps: Infinity,
  durationMs,
});

const laneOf = (isHeavy: boolean) => ({
  isHeavy,
  thread: new ScriptThread(isHeavy ? { maxSteps: MAX_STEPS, maxCpuMs: MAX_CPU_MS } : LIGHT),
  turns: new FairTurns(),
  isWorking: false,
});
type Lane = ReturnType<typeof laneOf>;

const lengthOf = ({ script, input }: Run) => script.length + (input?.length ?? 0);

function firstBatch(jobs: Job[]): Job[] {
  let length = 0;
  const end = jobs.findIndex(({ run }) => (length += lengthOf(run)) > LIGHT_INPUT_LENGTH);
  return end === -1 ? jobs : jobs.slice(0, end + 1);
}

export class Sandbox {
  private readonly jobs = new Set<Job>();
  private readonly light = laneOf(false);
  private readonly heavy = laneOf(true);
  /** By script, how many more light runs it needs. */
  private readonly heavyScripts = new LRUCache<string, number>({ max: 10_000 });
  private pauses: { tenantId: string; script: string; until: number }[] = [];

  /** Rejects only if no thread can be started. */
  run({ tenantId, scriptId }: Owner, run: Run, waitMs: number): Promise<SandboxResult> {
    return new Promise((resolve, reject) => {
      const isHeavy = this.heavyScripts.has(scriptId) || lengthOf(run) > LIGHT_INPUT_LENGTH;
      const givesUpAt = performance.now() + waitMs;
      this.jobs.add({ tenantId, scriptId, run, givesUpAt, isHeavy, isRunning: false, resolve, reject });
      this.wake(isHeavy ? this.heavy : this.light);
    });
  }

  /** It begins once the present turn of the event loop has added all its jobs, which then share one message. */
  private wake(lane: Lane): void {
    if (lane.isWorking) return;
    lane.isWorking = true;
    setImmediate(() => void this.work(lane));
  }

  private async work(lane: Lane): Promise<void> {
    for (let waiting; (waiting = this.waitingIn(lane)).length > 0;) {
      const batch = lane.isHeavy ? waiting.filter((job) => !this.isPaused(job)).slice(0, 1) : firstBatch(waiting);
      await (batch.length > 0 ? this.runBatch(lane, batch) : sleep(PAUSE_CHECK_MS));
    }
    lane.isWorking = false;
  }

  /** In the order of their turns. It first gives back the jobs that have waited too long. */
  private waitingIn({ isHeavy, turns }: Lane): Job[] {
    const now = performance.now();
    this.pauses = this.pauses.filter(({ until }) => until > now);
    for (const job of this.jobs) if (!job.isRunning && now > job.givesUpAt) this.finish(job, { kind: 'busy' });
    return turns.inOrder([...this.jobs].filter((job) => job.isHeavy === isHeavy));
  }

  /** A pause covers all the tenant's endpoints that have the script, and ends when the script is edited. */
  private isPaused({ tenantId, run }: Job): boolean {
    return this.pauses.some((pause) => pause.tenantId === tenantId && pause.script === run.script);
  }

  private async runBatch(lane: Lane, batch: Job[]): Promise<void> {
    const loadBefore = performance.eventLoopUtilization();
    for (const job of batch) job.isRunning = true;
    try {
      const ended = await lane.thread.run(batch.map(({ run }) => run));
      const runs = 'finished' in ended ? [...ended.finished.entries()] : [[ended.lostAt, asFinished(ended)] as const];
      const load = performance.eventLoopUtilization(loadBefore).utilization;
      for (const [at, finished] of runs) this.settle(lane, batch[at]!, finished, load);
    } catch (error) {
      for (const job of batch) if (this.jobs.delete(job)) job.reject(error);
    }
    for (const job of batch) job.isRunning = false;
  }

  private settle(lane: Lane, job: Job, { result, steps, durationMs }: Finished, load: number): void {
    lane.turns.charge(job, durationMs);
    if (lane.isHeavy && steps > MAX_STEPS) {
      const until = performance.now() + PAUSE_FACTOR * load * durationMs;
      this.pauses.push({ tenantId: job.tenantId, script: job.run.script, until });
    }
    const wasHeavy = steps > LIGHT.maxSteps || (lane.isHeavy && durationMs > LIGHT.maxCpuMs);
    if (wasHeavy) this.moveToHeavy(job.scriptId);
    else if (lane.isHeavy) this.countLightRun(job.scriptId);
    if (lane.isHeavy || !wasHeavy) this.finish(job, result);
  }

  private moveToHeavy(scriptId: string): void {
    this.heavyScripts.set(scriptId, LIGHT_RUNS_TO_RETURN);
    for (const job of this.jobs) job.isHeavy ||= job.scriptId === scriptId;
    this.wake(this.heavy);
  }

  private countLightRun(scriptId: string): void {
    const left = (this.heavyScripts.get(scriptId) ?? 0) - 1;
    if (left > 0) this.heavyScripts.set(scriptId, left);
    else this.heavyScripts.delete(scriptId);
  }

  private finish(job: Job, result: SandboxResult): void {
    this.jobs.delete(job);
    job.resolve(result);
  }
}
