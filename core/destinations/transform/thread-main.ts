// The program of a thread that runs scripts. script-thread.ts starts it.
import { parentPort, workerData } from 'node:worker_threads';
import { createInterpreter, type Run, type RunResult } from './interpreter';

export interface ThreadData {
  maxSteps: number;
  /** Shared with the main thread. Holds the position in the batch, from 1, of the run that is under way; else 0. */
  running: Int32Array;
}

export interface Finished {
  result: RunResult;
  steps: number;
  durationMs: number;
}

/** No further run of a batch is begun after this long, so that those which have arrived since get their turn. */
const SLICE_MS = 10;
const WARM_UP = {
  script: 'function handler(webhook) { return webhook; }',
  input: '{"payload":{}}',
  maxOutputLength: 99,
};

// QuickJS asks this thread's Date for the time zone. A script must give the same bytes on every machine.
// oxlint-disable-next-line no-extend-native
Date.prototype.getTimezoneOffset = () => 0;

async function serve({ maxSteps, running }: ThreadData): Promise<void> {
  const interpret = await createInterpreter();
  interpret(WARM_UP, maxSteps);
  parentPort!.on('message', (batch: Run[]) => {
    const finished: Finished[] = [];
    const sliceEnd = performance.now() + SLICE_MS;
    for (const run of batch) {
      const startedAt = performance.now();
      if (finished.length > 0 && startedAt > sliceEnd) break;
      Atomics.store(running, 0, finished.length + 1);
      finished.push({ ...interpret(run, maxSteps), durationMs: performance.now() - startedAt });
    }
    Atomics.store(running, 0, 0);
    // oxlint-disable-next-line require-post-message-target-origin
    parentPort!.postMessage(finished);
  });
}

void serve(workerData);
