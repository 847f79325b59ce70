import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { StartupError } from '../startup-error';
import { findFault, finishFile, setAside, TEMPORAL_FILE_NAME } from './temporal-file';
import { choosePorts, LOOPBACK } from './temporal-ports';
import {
  describeProgram,
  launchTemporal,
  TEMPORAL_LOG_NAME,
  type TemporalEnd,
  type TemporalProcess,
} from './temporal-process';

const FIRST_RESTART_DELAY_MS = 100;
const LONGEST_RESTART_DELAY_MS = 10_000;
/** A server that lived this long was well, and its restart begins the back-off afresh. */
const STEADY_AFTER_MS = 5_000;

interface EmbeddedTemporalOptions {
  program: string;
  /** The caller holds this folder's lock: no other server uses it. */
  dataDir: string;
  port: number;
  uiPort: number;
  namespace: string;
  /** Each is registered as a Keyword. */
  searchAttributes: string[];
  log: Logger;
}

interface EmbeddedTemporal {
  address: string;
  uiUrl: string;
  /** Every port on which it takes HTTP or a client's calls. They stay the same over restarts. */
  ports: number[];
  stop(): Promise<void>;
}

/**
 * Runs a Temporal server with its UI on loopback, and keeps it running until `stop` or the end of this process.
 * Resolves once the namespace answers.
 */
export async function startEmbeddedTemporal(options: EmbeddedTemporalOptions): Promise<EmbeddedTemporal> {
  const { program, dataDir, namespace, searchAttributes, log } = options;
  const file = path.join(dataDir, TEMPORAL_FILE_NAME);
  const pidFile = path.join(dataDir, 'temporal.pid');
  const [ports, { serverVersion, hasNewsFeed }] = await Promise.all([choosePorts(options), describeProgram(program)]);
  const purpose = { serverVersion, namespace, searchAttributes };
  const stopping = new AbortController();
  let server: TemporalProcess;

  function discardFile(fault: string): void {
    log.warn({ file }, `Temporal's file is set aside, as ${fault}; pending deliveries go on from the store`);
    setAside(file);
  }

  async function clearUpAfterEnd(): Promise<TemporalEnd> {
    const end = await server.ended;
    rmSync(pidFile, { force: true });
    if (end.fileIsDamaged) discardFile('it is damaged');
    return end;
  }

  /** Resolves with a server that answers, or rejects and leaves none running. */
  async function bringUp(hasPanicked = false): Promise<void> {
    stopping.signal.throwIfAborted();
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    const fault = existsSync(file) ? findFault(file, purpose) : null;
    if (fault) discardFile(fault);
    const isNewFile = !existsSync(file);

    server = launchTemporal({ program, dataDir, ports, namespace, searchAttributes, hasNewsFeed });
    if (!(await server.answered)) {
      const { reason, fileIsDamaged } = await clearUpAfterEnd();
      if (fileIsDamaged && !isNewFile) return bringUp();
      // Now and then the server panics as it starts, and starts well the next time.
      if (reason.includes('panic:') && !hasPanicked) return bringUp(true);
      throw new StartupError(`Temporal did not start (${reason}): see ${path.join(dataDir, TEMPORAL_LOG_NAME)}.`);
    }
    if (isNewFile) {
      await server.kill();
      finishFile(file, purpose);
      return bringUp();
    }
    await writeFile(pidFile, `${server.pid}\n`).catch((error: Error) => log.warn(error.message));
  }

  async function awaitDeath(): Promise<void> {
    const { reason } = await clearUpAfterEnd();
    if (!stopping.signal.aborted) log.warn({ reason }, 'Temporal stopped, and is being restarted');
  }

  async function keepRunning(): Promise<void> {
    let life = awaitDeath();
    for (let delayMs = FIRST_RESTART_DELAY_MS; ; delayMs = Math.min(2 * delayMs, LONGEST_RESTART_DELAY_MS)) {
      const bornMs = Date.now();
      await life.catch((error: Error) => stopping.signal.aborted || log.error(error.message));
      if (Date.now() - bornMs > STEADY_AFTER_MS) delayMs = FIRST_RESTART_DELAY_MS;
      await sleep(delayMs, null, { signal: stopping.signal }).catch(() => null);
      if (stopping.signal.aborted) return;
      life = bringUp().then(awaitDeath);
    }
  }

  await bringUp();
  const supervision = keepRunning();
  return {
    address: `${LOOPBACK}:${ports.frontend}`,
    uiUrl: `http://${LOOPBACK}:${ports.ui}`,
    ports: Object.values(ports),
    async stop() {
      stopping.abort();
      await server.kill();
      await supervision;
    },
  };
}
