import { createContext, Script } from 'node:vm';

const timed = { script: new Script('work()'), context: createContext({}) };

/** The processor time that this process has used, which unlike the clock does not run on while the machine is busy. */
export const cpuTimeMs = () => process.cpuUsage().user / 1000;

/**
 * Runs `work`, and throws once it has run for `limitMs`. A small schema can take exponential time, through `$ref`s
 * that fan out. V8 stops the work by the clock, so when the process hardly ran in that time, it starts again with more.
 */
export function withinTimeLimit<Result>(limitMs: number, work: () => Result): Result {
  timed.context.work = work;
  for (let timeout = limitMs; ; timeout *= 2) {
    const before = cpuTimeMs();
    try {
      return timed.script.runInContext(timed.context, { timeout });
    } catch (error) {
      const isTimeout = (error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
      if (!isTimeout || cpuTimeMs() - before > 0.8 * limitMs) throw error;
    }
  }
}
