// The embedded server's SQLite file. It holds nothing that Hookline's store cannot rebuild, so a doubtful one is set
// aside and never repaired. Temporal does not migrate the file, finish a half-made one, or add search attributes to it.
import { createHash } from 'node:crypto';
import { closeSync, existsSync, openSync, readSync, renameSync, rmSync, statSync } from 'node:fs';
import Database from 'libsql';
import { INDEXES_VERSION, replaceIndexes } from './visibility-indexes';

export const TEMPORAL_FILE_NAME = 'temporal.db';

/** What SQLite says on meeting a damaged file. */
export const DAMAGE_MESSAGE = /database disk image is malformed|file is not a database|malformed database schema/;

const JOURNAL_SUFFIXES = ['-wal', '-shm', '-journal'];

/** What Temporal fixes when it makes a file. */
export interface FileIdentity {
  serverVersion: string;
  namespace: string;
  searchAttributes: string[];
}

/** The file with its journals. */
const partsOf = (file: string) => [file, ...JOURNAL_SUFFIXES.map((suffix) => file + suffix)];

export const setAsideCopyOf = (file: string) => `${file}.set-aside`;

/**
 * Reads SQLite's file header (https://sqlite.org/fileformat.html), which takes no lock and no time whatever the file's
 * size. It shows the file as of its last checkpoint.
 */
export function readHeader(file: string) {
  const header = Buffer.alloc(100);
  const descriptor = openSync(file, 'r');
  try {
    readSync(descriptor, header);
  } finally {
    closeSync(descriptor);
  }
  const [pageBytes, pages, freePages] = [header.readUInt16BE(16), header.readUInt32BE(28), header.readUInt32BE(36)];
  return {
    usedBytes: (pages - freePages) * pageBytes,
    /** `PRAGMA user_version`. */
    identityHash: header.readInt32BE(60),
    /** `PRAGMA application_id`. */
    indexesVersion: header.readInt32BE(68),
  };
}

/** Never 0, which is what a file has until `finishFile` has run. */
function hashOf({ serverVersion, namespace, searchAttributes }: FileIdentity): number {
  const facts = JSON.stringify([serverVersion, namespace, searchAttributes.toSorted()]);
  return createHash('sha256').update(facts).digest().readInt32BE() | 1;
}

/** Gives a file that Temporal has made, and does not have open, its indexes, and marks it as complete. */
export function finishFile(file: string, identity: FileIdentity): void {
  const database = new Database(file);
  try {
    database.exec('BEGIN');
    replaceIndexes(database, identity.namespace);
    // The checkpoint moves the two marks from the write-ahead log to the header, where `readHeader` looks.
    database.exec(`
      PRAGMA user_version = ${hashOf(identity)}; PRAGMA application_id = ${INDEXES_VERSION}; COMMIT;
      PRAGMA wal_checkpoint(TRUNCATE);`);
  } finally {
    database.close();
  }
}

/**
 * Brings an existing file's indexes up to date. Gives null if the file can be used, and otherwise why not. Damage
 * behind the header mostly shows only later, in Temporal's log.
 */
export function prepareFile(file: string, identity: FileIdentity): string | null {
  const { identityHash, indexesVersion } = readHeader(file);
  if (identityHash === 0) return 'it is half made';
  if (identityHash !== hashOf(identity)) return 'it is not one that this version of Temporal and Hookline made';
  try {
    if (indexesVersion !== INDEXES_VERSION) finishFile(file, identity);
    return null;
  } catch (error) {
    return `its indexes cannot be rebuilt (${(error as Error).message})`;
  }
}

/** The size of a file with its journals; 0 if there is none. */
export function bytesOnDisk(file: string): number {
  return partsOf(file).reduce((bytes, part) => bytes + (statSync(part, { throwIfNoEntry: false })?.size ?? 0), 0);
}

export function removeFile(file: string): void {
  for (const part of partsOf(file)) rmSync(part, { force: true });
}

/** Moves the file out of the way. It replaces the last one that was set aside, so that they do not pile up. */
export function setAside(file: string): void {
  const copy = setAsideCopyOf(file);
  removeFile(copy);
  for (const part of partsOf(file).filter(existsSync)) renameSync(part, copy + part.slice(file.length));
}
