// What the commands that work on the store itself, with no service, have in common.
import { existsSync } from 'node:fs';
import type { RowCounts } from '../../core/store/backup/backup-file';
import type { Database } from '../../core/store/database';
import { openDatabase } from '../../core/store/store';
import { counted } from '../terminal/output';
import { storeLocation } from '../../runtime/data-folder';
import type { Settings } from '../../runtime/settings/settings';
import { StartupError } from '../../runtime/startup-error';

/** Opening a SQLite file would make it, and a mistyped folder would pass for an empty store. */
export function refuseMissingStore(settings: Settings): void {
  const location = storeLocation(settings);
  if ('databaseUrl' in location || existsSync(location.sqlitePath)) return;
  throw new StartupError(`There is no store in ${settings.dataDir}: set HOOKLINE_DATA_DIR or DATABASE_URL.`);
}

/** The store as it is: not migrated, and with no key. */
export async function withDatabase<Result>(settings: Settings, work: (db: Database) => Promise<Result>) {
  const db = await openDatabase(storeLocation(settings));
  try {
    return await work(db);
  } finally {
    await db.close();
  }
}

export function describeCounts({ endpoints = 0, events = 0, deliveries = 0 }: RowCounts): string {
  return `${counted(endpoints, 'endpoint')}, ${counted(events, 'event')} and ${counted(deliveries, 'delivery', 'deliveries')}`;
}

/** For `catch`: a failure of the file system becomes one line that starts with `what`. */
export const explainFileError = (what: string) => (error: NodeJS.ErrnoException) =>
  Promise.reject(error.syscall ? new StartupError(`${what}: ${error.message}.`) : error);
