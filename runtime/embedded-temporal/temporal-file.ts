// The embedded server's SQLite file. It holds nothing that Hookline's store cannot rebuild, so a doubtful one is set
// aside and never repaired. Temporal does not migrate the file, finish a half-made one, or add search attributes to it.
import { createHash } from 'node:crypto';
import { closeSync, existsSync, openSync, readSync, renameSync, rmSync } from 'node:fs';
import Database from 'libsql';

export const TEMPORAL_FILE_NAME = 'temporal.db';

/** What SQLite says, in Temporal's log, on meeting a damaged file. */
export const DAMAGE_MESSAGE = /database disk image is malformed|file is not a database|malformed database schema/;

/** Where the header of a SQLite file keeps `PRAGMA user_version`, as four bytes. */
const SEAL_OFFSET = 60;

/** All that is fixed when a file is made. */
interface FilePurpose {
  serverVersion: string;
  namespace: string;
  searchAttributes: string[];
}

/** A number for the purpose that is never 0, which is what a file has before it is sealed. */
function sealFor({ serverVersion, namespace, searchAttributes }: FilePurpose): number {
  const facts = JSON.stringify([serverVersion, namespace, searchAttributes.toSorted()]);
  return createHash('sha256').update(facts).digest().readInt32BE() | 1;
}

/**
 * Why an existing file cannot be used, or null. It reads the header alone, since a file may have gigabytes; damage
 * further in shows in Temporal's log.
 */
export function findFault(file: string, purpose: FilePurpose): string | null {
  const seal = Buffer.alloc(4);
  const descriptor = openSync(file, 'r');
  readSync(descriptor, seal, { position: SEAL_OFFSET });
  closeSync(descriptor);
  if (seal.readInt32BE() === sealFor(purpose)) return null;
  return seal.readInt32BE() === 0 ? 'it is half made' : 'it is not one that this version of Temporal and Hookline made';
}

/**
 * Completes a file that Temporal has just made and no longer has open, and seals it as fit for its purpose.
 *
 * Temporal's table of searchable workflows comes with some sixty indexes, most on columns that stay empty here, and a
 * workflow is written to it three times. Keeping them up is nearly half of the server's work, so only those stay that
 * the UI's list and a search by id, status or Hookline's attributes use. Any other search still works, by a scan.
 */
export function finishFile(file: string, purpose: FilePurpose): void {
  const database = new Database(file);
  try {
    const kept = new Set(['default_idx', 'by_workflow_id', 'by_status', ...attributeIndexes(database, purpose)]);
    const query = "SELECT name FROM pragma_index_list('executions_visibility') WHERE origin = 'c'";
    const indexes = database.prepare(query).all() as { name: string }[];
    const drops = indexes.filter(({ name }) => !kept.has(name)).map(({ name }) => `DROP INDEX ${name};`);
    // The checkpoint moves the seal from the write-ahead log to the header, where `findFault` looks.
    database.exec(`
      BEGIN; ${drops.join(' ')} PRAGMA user_version = ${sealFor(purpose)}; COMMIT;
      PRAGMA wal_checkpoint(TRUNCATE);`);
  } finally {
    database.close();
  }
}

/** Temporal picks a column at random for each search attribute, and names it in the namespace's Protobuf record. */
function attributeIndexes(database: Database.Database, { namespace }: FilePurpose): string[] {
  const { data } = database.prepare('SELECT data FROM namespaces WHERE name = ?').get([namespace]) as {
    data: ArrayBuffer;
  };
  return [
    ...Buffer.from(data)
      .toString('latin1')
      .matchAll(/Keyword(\d\d)/g),
  ].map(([, column]) => `by_keyword_${column}`);
}

/** Moves the file and its journals out of the way, in place of the last that were, so that they do not pile up. */
export function setAside(file: string): void {
  for (const suffix of ['', '-wal', '-shm', '-journal']) {
    const destination = `${file}.set-aside${suffix}`;
    rmSync(destination, { force: true });
    if (existsSync(file + suffix)) renameSync(file + suffix, destination);
  }
}
