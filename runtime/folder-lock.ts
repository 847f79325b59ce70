import path from 'node:path';
import Database from 'libsql';
import { StartupError } from './startup-error';

export const LOCK_FILE = 'hookline.lock';

/** Collecting a connection as garbage would free its lock. */
const held = new Set<Database.Database>();

/**
 * Keeps other processes from the folder until the function that it gives is called. The lock is an open SQLite
 * transaction, which the kernel ends however this process dies, so none is ever stale.
 */
export function lockFolder(dataDir: string): () => void {
  const connection = new Database(path.join(dataDir, LOCK_FILE));
  try {
    // Without the short wait, two processes that start together could both be refused.
    connection.exec('pragma busy_timeout = 500; pragma journal_mode = memory; begin exclusive');
  } catch (error) {
    connection.close();
    if ((error as NodeJS.ErrnoException).code !== 'SQLITE_BUSY') throw error;
    throw new StartupError(
      `Another Hookline is using ${dataDir}: stop it, or set HOOKLINE_DATA_DIR to another folder.`,
    );
  }
  held.add(connection);
  return () => void (held.delete(connection) && connection.close());
}
