// The embedded server's SQLite file. It holds nothing that Hookline's store cannot rebuild, so a doubtful one is set
// aside and never repaired. Temporal does not migrate the file, finish a half-made one, or add search attributes to it.
import { createHash } from 'node:crypto';
import { existsSync, renameSync, rmSync } from 'node:fs';
import Database from 'libsql';

export const TEMPORAL_FILE_NAME = 'temporal.db';

/** What SQLite says, here or in Temporal's log, on meeting a damaged file. */
export const DAMAGE_MESSAGE = /database disk image is malformed|file is not a database|malformed database schema/;

const BUSY_TIMEOUT_MS = 5_000;

/** A number, never 0, for all that is fixed when a file is made. It is kept in the file's header, as `user_version`. */
export function sealFor(made: { serverVersion: string; namespace: string; searchAttributes: string[] }): number {
  const facts = JSON.stringify([made.serverVersion, made.namespace, made.searchAttributes.toSorted()]);
  return createHash('sha256').update(facts).digest().readInt32BE() | 1;
}

function withDatabase<T>(file: string, use: (database: Database.Database) => T): T {
  const database = new Database(file);
  try {
    database.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    return use(database);
  } finally {
    database.close();
  }
}

/**
 * Why an existing file cannot be used, or null. It reads the header and the schema alone, since a file may have
 * gigabytes; damage further in shows in Temporal's log.
 */
export function findFault(file: string, seal: number): string | null {
  try {
    const query = 'SELECT user_version, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version';
    const [found] = withDatabase(file, (database) => database.prepare(query).raw().get() as number[]);
    if (found === seal) return null;
    return found === 0 ? 'it is half made' : 'it was made for another version or namespace';
  } catch (error) {
    if (DAMAGE_MESSAGE.test((error as Error).message)) return 'it is damaged';
    throw error;
  }
}

/** Marks a file as complete, once Temporal has made it and answered from it. */
export function sealFile(file: string, seal: number): void {
  withDatabase(file, (database) => database.exec(`PRAGMA user_version = ${seal}; PRAGMA wal_checkpoint(FULL)`));
}

/** Moves the file and its journals out of the way, in place of the last that were, so that they do not pile up. */
export function setAside(file: string): void {
  for (const suffix of ['', '-wal', '-shm', '-journal']) {
    const destination = `${file}.set-aside${suffix}`;
    rmSync(destination, { force: true });
    if (existsSync(file + suffix)) renameSync(file + suffix, destination);
  }
}
