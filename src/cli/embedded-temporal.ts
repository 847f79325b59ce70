import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Logger } from 'pino';
import { StartupError } from './startup-error';
import { findFault, sealFile, sealFor, setAside, TEMPORAL_FILE_NAME } from './temporal-file';
import { choosePorts, LOOPBACK } from './temporal-ports';
import { launchTemporal, TEMPORAL_LOG_NAME, type TemporalProcess } from './temporal-process';

const FIRST_RESTART_DELAY_MS = 100;
const LONGEST_RESTART_DELAY_MS = 10_000;
/** A server that lived this long was well, and its restart begins the back-off afresh. */
const STEADY_AFTER_MS = 5_000;

export interface EmbeddedTemporalOptions {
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

export interface EmbeddedTemporal {
  address: string;
  uiUrl: string;
  /** Every port on which it takes HTTP or a client's calls. They stay the same over restarts. */
  ports: number[];
  stop(): Promise<void>;
}

async function serverVersionOf(program: string): Promise<string> {
  const { stdout } = await promisify(execFile)(program, ['--version']).catch(() => ({ stdout: '' }));
  const version = /\(Server ([^,)]+)/.exec(stdout)?.[1];
  if (version) return version;
  throw new StartupError(`${program} does not run as Temporal's CLI: name one that does in TEMPORAL_CLI_PATH.`);
}

/**
 * Runs a Temporal server with its UI on loopback, and keeps it running until `stop` or the end of this process.
 * Resolves once the namespace answers.
 */
export async function startEmbeddedTemporal(options: EmbeddedTemporalOptions): Promise<EmbeddedTemporal> {
  const { program, dataDir, namespace, searchAttributes, log } = options;
  const file = path.join(dataDir, TEMPORAL_FILE_NAME);
  const pidFile = path.join(dataDir, 'temporal.pid');
  const [ports, serverVersion] = await Promise.all([choosePorts(options), serverVersionOf(program)]);
  const seal = sealFor({ serverVersion, namespace, searchAttributes });
  const stopping = new AbortController();
  let server: TemporalProcess | undefined;

  function discardFile(fault: string): void {
    log.warn({ file }, `Temporal's file is set aside, as ${fault}; pending deliveries go on from the store`);
    setAside(file);
  }

  /** Resolves with a server that answers, or leaves none running. */
  async function bringUp(): Promise<TemporalProcess> {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    const fault = existsSync(file) ? findFault(file, seal) : null;
    if (fault) discardFile(fault);
    const isNewFile = !existsSync(file);

    const launched = (server = launchTemporal({ program, dataDir, ports, namespace, searchAttributes }));
    try {
      writeFileSync(pidFile, `${launched.pid}\n`);
      if (await launched.answered) {
        if (isNewFile) sealFile(file, seal);
        return launched;
      }
    } catch (error) {
      await launched.stop();
      throw error;
    }

    const { reason, fileIsDamaged } = await launched.ended;
    rmSync(pidFile, { force: true });
    if (fileIsDamaged && !isNewFile && !stopping.signal.aborted) {
      discardFile('it is damaged');
      return bringUp();
    }
    throw new StartupError(`Temporal did not start (${reason}): see ${path.join(dataDir, TEMPORAL_LOG_NAME)}.`);
  }

  async function watch(running: TemporalProcess): Promise<void> {
    const { reason, fileIsDamaged } = await running.ended;
    rmSync(pidFile, { force: true });
    if (fileIsDamaged) discardFile('it is damaged');
    if (!stopping.signal.aborted) log.warn({ reason }, 'Temporal stopped, and is being restarted');
  }

  async function keepRunning(first: TemporalProcess): Promise<void> {
    let life = watch(first);
    for (let delayMs = FIRST_RESTART_DELAY_MS; ; delayMs = Math.min(2 * delayMs, LONGEST_RESTART_DELAY_MS)) {
      const bornMs = Date.now();
      await life.catch((error: Error) => stopping.signal.aborted || log.error(error.message));
      if (Date.now() - bornMs > STEADY_AFTER_MS) delayMs = FIRST_RESTART_DELAY_MS;
      await sleep(delayMs, null, { signal: stopping.signal }).catch(() => null);
      if (stopping.signal.aborted) return;
      life = bringUp().then(watch);
    }
  }

  const supervision = keepRunning(await bringUp());
  return {
    address: `${LOOPBACK}:${ports.frontend}`,
    uiUrl: `http://${LOOPBACK}:${ports.ui}`,
    ports: Object.values(ports),
    async stop() {
      stopping.abort();
      await server?.stop();
      await supervision;
    },
  };
}
