import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { MINUTE } from '../../domain/duration';
import type { Run } from './interpreter';
import type { Finished, ThreadData } from './thread-main';

/** A run that took the thread down with it. `lostAt` is its index in the batch. */
export interface LostRun {
  lostAt: number;
  cause: 'time' | 'crash';
  durationMs: number;
}

/** `finished` has the first runs of the batch, as many as there was time for. */
type BatchResult = { finished: Finished[] } | LostRun;

const WATCH_EVERY_MS = 25;
const IDLE_MS = MINUTE;
/** QuickJS must reach the bound on its own stack before the thread reaches this one. */
const THREAD_STACK_MB = 32;

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** A thread that runs one batch of scripts at a time. It starts when it is needed, and stops when it has been idle. */
export class ScriptThread {
  private thread: { worker: Worker; running: Int32Array; idleTimer: NodeJS.Timeout } | null = null;
  private isBusy = false;

  constructor(private readonly bounds: { maxSteps: number; maxCpuMs: number }) {}

  /** Rejects only if the thread cannot be started. */
  run(batch: Run[]): Promise<BatchResult> {
    const { worker, running, idleTimer } = (this.thread ??= this.start());
    const sentAt = performance.now();
    this.isBusy = true;

    return new Promise((resolve, reject) => {
      const end = () => {
        this.isBusy = false;
        clearInterval(watch);
        idleTimer.refresh();
        worker.off('message', onMessage).off('error', onError);
      };
      const lose = (position: number, cause: LostRun['cause']) => {
        end();
        this.stop();
        resolve({ lostAt: position - 1, cause, durationMs: performance.now() - sentAt });
      };
      const onMessage = (finished: Finished[]) => {
        end();
        resolve({ finished });
      };
      const onError = (error: Error) => {
        if (running[0]) return lose(running[0], 'crash');
        end();
        this.stop();
        reject(error);
      };
      const watch = this.watch(running, (position) => lose(position, 'time'));
      // oxlint-disable-next-line require-post-message-target-origin
      worker.on('message', onMessage).on('error', onError).postMessage(batch);
    });
  }

  /**
   * Time counts against a run only as far as this process has had the CPU, so neither a busy machine nor a frozen
   * process fails a script. Node 20 cannot tell one thread's CPU time.
   */
  private watch(running: Int32Array, onOverrun: (position: number) => void): NodeJS.Timeout {
    let seen = { position: 0, at: 0, cpuMs: 0 };
    return setInterval(() => {
      const now = { position: Atomics.load(running, 0), at: performance.now(), cpuMs: cpuMs() };
      if (now.position === 0 || now.position !== seen.position) seen = now;
      else if (Math.min(now.at - seen.at, now.cpuMs - seen.cpuMs) > this.bounds.maxCpuMs) onOverrun(now.position);
    }, WATCH_EVERY_MS);
  }

  private start() {
    const running = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const workerData: ThreadData = { maxSteps: this.bounds.maxSteps, running };
    const resourceLimits = { stackSizeMb: THREAD_STACK_MB };
    const worker = new Worker(join(__dirname, 'thread-main.js'), { workerData, resourceLimits, env: {} });
    // An error may still arrive from a thread that has been given up.
    worker.on('error', () => {}).unref();
    const idleTimer = setTimeout(() => this.isBusy || this.stop(), IDLE_MS).unref();
    return { worker, running, idleTimer };
  }

  private stop(): void {
    clearTimeout(this.thread?.idleTimer);
    void this.thread?.worker.terminate();
    this.thread = null;
  }
}
