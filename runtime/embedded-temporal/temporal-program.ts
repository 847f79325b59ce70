import { chmod, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { findOnPath, isProgram } from './find-on-path';
import { StartupError } from '../startup-error';
import { TEMPORAL_CLI_VERSION, temporalSources, type TemporalSource } from './temporal-sources';

interface Search {
  /** TEMPORAL_CLI_PATH, if it is set. */
  configuredPath: string | null;
  /** Told of each download, which may take a while. */
  report: (line: string) => void;
  /** Where to fetch the program from, in order of preference. */
  sources?: TemporalSource[];
}

/**
 * The absolute path of the `temporal` program: the configured one, else the one on PATH, else the one in the user's
 * cache folder, which is fetched if it is not there yet.
 */
export async function findTemporalProgram({
  configuredPath,
  report,
  sources = temporalSources,
}: Search): Promise<string> {
  if (configuredPath !== null) {
    const configured = isProgram(configuredPath) ? path.resolve(configuredPath) : findOnPath(configuredPath);
    if (configured) return configured;
    throw new StartupError(`TEMPORAL_CLI_PATH is ${configuredPath}, which is not a program that can be run.`);
  }
  const cached = path.join(cacheFolder(), `temporal-${TEMPORAL_CLI_VERSION}-${process.platform}-${process.arch}`);
  const found = findOnPath('temporal') ?? (isProgram(cached) ? cached : null);
  if (found) return found;

  const failures: string[] = [];
  for (const source of sources) {
    report(`Fetching the temporal program from ${source.name}`);
    try {
      await fetchTo(cached, source);
      return cached;
    } catch (error) {
      failures.push(`${source.name}: ${lastLineOf(error as Error)}`);
    }
  }
  throw new StartupError(
    `The temporal program could not be fetched (${failures.join('; ')}). ` +
      'Install it as https://docs.temporal.io/cli says, and put it on PATH or name it in TEMPORAL_CLI_PATH.',
  );
}

function cacheFolder(): string {
  const usual = path.join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
  return path.resolve(process.env.XDG_CACHE_HOME || usual, 'hookline');
}

/** The program appears whole or not at all, also when several processes fetch it at once. */
async function fetchTo(destination: string, source: TemporalSource): Promise<void> {
  await mkdir(path.dirname(destination), { recursive: true });
  const scratch = await mkdtemp(`${destination}.partial-`);
  try {
    const program = await source.fetchInto(scratch);
    await chmod(program, 0o755);
    await rename(program, destination);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** A failed command's message ends with what it printed last, which is where tools give the reason. */
function lastLineOf(error: Error): string {
  return error.message.trim().split('\n').at(-1)!.trim();
}
