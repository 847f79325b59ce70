import { execFile } from 'node:child_process';
import { appendFileSync, renameSync, statSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { StartupError } from '../startup-error';
import { DAMAGE_MESSAGE, TEMPORAL_FILE_NAME } from './temporal-file';
import { LOOPBACK, type TemporalPorts } from './temporal-ports';
import { TUNING_ARGUMENTS, TUNING_ENVIRONMENT } from './temporal-tuning';
import { spawnTethered } from './tethered-process';

export const TEMPORAL_LOG_NAME = 'temporal.log';

const NO_NEWS_FLAG = '--ui-disable-news-fetch';
const LOG_LIMIT_BYTES = 1024 * 1024;
const READY_POLL_MS = 20;
const READY_TIMEOUT_MS = 60_000;

interface TemporalLaunch {
  program: string;
  dataDir: string;
  ports: TemporalPorts;
  uiHost: string;
  namespace: string;
  searchAttributes: string[];
  hasNewsFeed: boolean;
}

export interface TemporalEnd {
  /** The signal or exit code, and the program's last error if it printed one. */
  reason: string;
  /** It was ended because it met damage in its file. */
  fileIsDamaged: boolean;
}

/** One run of the `temporal` program. */
export interface TemporalProcess {
  pid: number | undefined;
  /** True once it serves the namespace; false if the process ends first, or is ended for taking too long. */
  ready: Promise<boolean>;
  ended: Promise<TemporalEnd>;
  /** Ends it at once. Its commits are safe however it ends, and a gentle stop would wait seconds for open polls. */
  kill(): Promise<void>;
}

/** Reads the program's version. Newer ones have a UI that fetches news from the internet unless told not to. */
export async function describeProgram(program: string): Promise<{ serverVersion: string; hasNewsFeed: boolean }> {
  const ask = async (...args: string[]) => (await promisify(execFile)(program, args).catch(() => null))?.stdout ?? '';
  const [version, help] = await Promise.all([ask('--version'), ask('server', 'start-dev', '--help')]);
  const serverVersion = /\(Server ([^,)]+)/.exec(version)?.[1];
  if (serverVersion) return { serverVersion, hasNewsFeed: help.includes(NO_NEWS_FLAG) };
  throw new StartupError(`${program} does not run as Temporal's CLI: name one that does in TEMPORAL_CLI_PATH.`);
}

function commandLine({ ports, uiHost, namespace, searchAttributes, hasNewsFeed }: TemporalLaunch): string[] {
  return [
    'server',
    'start-dev',
    `--ip=${LOOPBACK}`,
    `--port=${ports.frontend}`,
    `--ui-ip=${uiHost}`,
    `--ui-port=${ports.uiUpstream}`,
    `--http-port=${ports.http}`,
    `--metrics-port=${ports.metrics}`,
    // Relative, because Temporal puts the path into a URI without escaping it.
    `--db-filename=${TEMPORAL_FILE_NAME}`,
    `--namespace=${namespace}`,
    '--log-level=error',
    ...(hasNewsFeed ? [NO_NEWS_FLAG] : []),
    ...searchAttributes.map((name) => `--search-attribute=${name}=Keyword`),
    ...TUNING_ARGUMENTS,
  ];
}

/** Keeps the latest lines, in two files of a bounded size. */
function appendToLog(file: string, line: string): void {
  try {
    appendFileSync(file, `${line}\n`, { mode: 0o600 });
    if (statSync(file).size > LOG_LIMIT_BYTES) renameSync(file, `${file}.1`);
  } catch {
    // Temporal logs most when the disk is full, and a lost line must not stop Hookline.
  }
}

async function servesNamespace({ ports, namespace }: TemporalLaunch): Promise<boolean> {
  const url = `http://${LOOPBACK}:${ports.http}/api/v1/namespaces/${encodeURIComponent(namespace)}`;
  const response = await fetch(url, { signal: AbortSignal.timeout(1_000) }).catch(() => null);
  await response?.body?.cancel();
  return response?.ok ?? false;
}

export function launchTemporal(launch: TemporalLaunch): TemporalProcess {
  // It gets none of Hookline's secrets, and none of the TEMPORAL_* settings that are meant for a client.
  const { PATH, HOME, TMPDIR } = process.env;
  const env = { PATH, HOME, TMPDIR, ...TUNING_ENVIRONMENT };
  const child = spawnTethered(launch.program, commandLine(launch), { cwd: launch.dataDir, env });

  let running = true;
  let fileIsDamaged = false;
  let lastError = '';
  child.stdout.resume();
  child.on('error', (error) => (lastError = error.message));
  createInterface({ input: child.stderr }).on('line', (line) => {
    appendToLog(path.join(launch.dataDir, TEMPORAL_LOG_NAME), line);
    if (/^(Error|panic):/.test(line)) lastError = line;
    if (DAMAGE_MESSAGE.test(line)) {
      fileIsDamaged = true;
      child.kill('SIGKILL');
    }
  });
  const ended = new Promise<TemporalEnd>((resolve) => {
    child.once('close', (code, signal) => {
      running = false;
      resolve({ reason: [signal ?? `exit code ${code}`, lastError].filter(Boolean).join(', '), fileIsDamaged });
    });
  });

  async function awaitReady(): Promise<boolean> {
    const deadlineMs = Date.now() + READY_TIMEOUT_MS;
    while (!(await servesNamespace(launch))) {
      if (!running) return false;
      if (Date.now() > deadlineMs) {
        lastError = `not ready within ${READY_TIMEOUT_MS / 1000} s`;
        child.kill('SIGKILL');
      }
      await sleep(READY_POLL_MS);
    }
    return true;
  }

  async function kill(): Promise<void> {
    child.kill('SIGKILL');
    await ended;
  }

  return { pid: child.pid, ready: awaitReady(), ended, kill };
}
