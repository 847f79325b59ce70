import type { Log } from '../core/operations/ports';

export interface Loop {
  /** Has the next round start now, or as soon as the one under way has ended. */
  wake(): void;
  stop(): Promise<void>;
}

interface LoopOptions {
  name: string;
  log: Log;
  /** The longest rest between two rounds. */
  everyMs: number;
  /** Gives true to go again at once, or the milliseconds after which to, if that is sooner than `everyMs`. */
  round: () => Promise<boolean | number | void>;
}

const REST_AFTER_FAILURE_MS = 250;

/** Runs rounds one after another until stopped. A failure is logged when it is new, and the loop goes on. */
export function startLoop({ name, log, everyMs, round }: LoopOptions): Loop {
  let woken = false;
  let stopped = false;
  let endRest: (() => void) | null = null;
  let lastFailure: string | null = null;

  async function rest(ms: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => (timer = setTimeout((endRest = resolve), ms)));
    clearTimeout(timer);
    endRest = null;
  }

  async function run(): Promise<void> {
    while (!stopped) {
      woken = false;
      try {
        const next = await round();
        lastFailure = null;
        if (next !== true && !woken && !stopped)
          await rest(Math.min(everyMs, typeof next === 'number' ? next : Infinity));
      } catch (error) {
        const cause = (error as Error).message;
        if (cause !== lastFailure) log.warn({ cause }, `The ${name} failed, and keeps trying`);
        lastFailure = cause;
        if (!stopped) await rest(Math.max(REST_AFTER_FAILURE_MS, Math.min(everyMs, 5000)));
      }
    }
  }

  const running = Promise.resolve().then(run);
  return {
    wake() {
      woken = true;
      if (lastFailure === null) endRest?.();
    },
    stop() {
      stopped = true;
      endRest?.();
      return running;
    },
  };
}
