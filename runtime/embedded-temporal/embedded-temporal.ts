import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { StartupError } from '../startup-error';
import { enforceSizeLimit, whyTooLarge } from './size-limit';
import { finishFile, prepareFile, removeFile, setAside, TEMPORAL_FILE_NAME } from './temporal-file';
import { choosePorts, chooseUiUpstreamHost, LOOPBACK } from './temporal-ports';
import {
  describeProgram,
  launchTemporal,
  TEMPORAL_LOG_NAME,
  type TemporalEnd,
  type TemporalProcess,
} from './temporal-process';
import { startUiProxy } from './ui-proxy';

const FIRST_RESTART_DELAY_MS = 100;
const LONGEST_RESTART_DELAY_MS = 10_000;
/** After a server has run this long, the delay before a restart is reset. */
const STEADY_AFTER_MS = 5_000;

interface EmbeddedTemporalOptions {
  program: string;
  /** The caller holds this folder's lock: no other server uses it. */
  dataDir: string;
  port: number;
  uiPort: number;
  /** Where people reach the UI, if not on loopback. */
  uiUrl?: string | null;
  /** The most that its file may take on disk. */
  maxBytes?: number;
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
 * Resolves once it serves the namespace.
 */
export async function startEmbeddedTemporal(options: EmbeddedTemporalOptions): Promise<EmbeddedTemporal> {
  const { program, dataDir, namespace, searchAttributes, maxBytes = Infinity, log } = options;
  const file = path.join(dataDir, TEMPORAL_FILE_NAME);
  const pidFile = path.join(dataDir, 'temporal.pid');
  const [ports, { serverVersion, hasNewsFeed }] = await Promise.all([choosePorts(options), describeProgram(program)]);
  const address = `${LOOPBACK}:${ports.frontend}`;
  const uiHost = chooseUiUpstreamHost();
  const identity = { serverVersion, namespace, searchAttributes };
  const stopping = new AbortController();
  let server: TemporalProcess;

  function discardFile(fault: string): void {
    log.warn({ file }, `Temporal's file is set aside, as ${fault}; pending deliveries go on from the store`);
    setAside(file);
  }

  function removeFileIfTooLarge(): void {
    const reason = whyTooLarge(file, maxBytes);
    if (!reason) return;
    log.warn({ file }, `Temporal's file is replaced, as ${reason}; pending deliveries go on from the store`);
    removeFile(file);
  }

  async function cleanUpAfterExit(): Promise<TemporalEnd> {
    const end = await server.ended;
    rmSync(pidFile, { force: true });
    if (end.fileIsDamaged) discardFile('it is damaged');
    return end;
  }

  /** Resolves with a server that is ready, or rejects and leaves none running. */
  async function bringUp(hasPanicked = false): Promise<void> {
    stopping.signal.throwIfAborted();
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    removeFileIfTooLarge();
    const fault = existsSync(file) ? prepareFile(file, identity) : null;
    if (fault) discardFile(fault);
    const isNewFile = !existsSync(file);

    server = launchTemporal({ program, dataDir, ports, uiHost, namespace, searchAttributes, hasNewsFeed });
    if (!(await server.ready)) {
      const { reason, fileIsDamaged } = await cleanUpAfterExit();
      if (fileIsDamaged && !isNewFile) return bringUp();
      // Now and then the server panics as it starts, and starts well the next time.
      if (reason.includes('panic:') && !hasPanicked) return bringUp(true);
      throw new StartupError(`Temporal did not start (${reason}): see ${path.join(dataDir, TEMPORAL_LOG_NAME)}.`);
    }
    if (isNewFile) {
      await server.kill();
      finishFile(file, identity);
      return bringUp();
    }
    await writeFile(pidFile, `${server.pid}\n`).catch((error: Error) => log.warn(error.message));
  }

  async function awaitExit(): Promise<void> {
    const { reason } = await cleanUpAfterExit();
    if (!stopping.signal.aborted) log.warn({ reason }, 'Temporal stopped, and is being restarted');
  }

  async function keepRunning(): Promise<void> {
    let run = awaitExit();
    for (let delayMs = FIRST_RESTART_DELAY_MS; ; delayMs = Math.min(2 * delayMs, LONGEST_RESTART_DELAY_MS)) {
      const startedMs = Date.now();
      await run.catch((error: Error) => stopping.signal.aborted || log.error(error.message));
      if (Date.now() - startedMs > STEADY_AFTER_MS) delayMs = FIRST_RESTART_DELAY_MS;
      await sleep(delayMs, null, { signal: stopping.signal }).catch(() => null);
      if (stopping.signal.aborted) return;
      run = bringUp().then(awaitExit);
    }
  }

  const upstream = { host: uiHost, port: ports.uiUpstream };
  const stopUiProxy = await startUiProxy({ port: ports.ui, upstream, publicUrl: options.uiUrl ?? null });
  await bringUp().catch(async (error) => {
    await stopUiProxy();
    throw error;
  });
  const supervision = keepRunning();
  // The restart after a kill removes a file that is too large.
  const sizeLimit = enforceSizeLimit({ file, maxBytes, address, namespace, replaceFile: () => server.kill(), log });
  return {
    address,
    uiUrl: `http://${LOOPBACK}:${ports.ui}`,
    ports: Object.values(ports),
    async stop() {
      stopping.abort();
      await Promise.all([sizeLimit.stop(), stopUiProxy(), server.kill()]);
      await supervision;
    },
  };
}
