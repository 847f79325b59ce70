import { createReadStream, existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { type Backup, openBackup } from '../../core/store/backup/backup-file';
import { isKeyOf } from '../../core/store/encryption-key';
import { restore } from '../../core/store/backup/restore';
import { refuseWhileInUse } from '../../core/store/drivers/sole-use';
import { findEncryptionKey, openInstallation, STORE_FILE } from '../../runtime/data-folder';
import { ENCRYPTION_KEY_FILE } from '../../runtime/key-file';
import type { Settings } from '../../runtime/settings/settings';
import { StartupError } from '../../runtime/startup-error';
import { describeCounts, explainFileError, withDatabase } from './store-access';

/** Before anything is made: data whose secrets cannot be read would only look restored. */
function refuseWrongKey(settings: Settings, { header }: Backup): void {
  const key = findEncryptionKey(settings);
  if (key !== null && isKeyOf(header.key_check, key)) return;
  const canBeFile = settings.encryptionKey === null;
  throw new StartupError(
    `The backup needs the encryption key that was in use on ${header.made_at}${key ? ', and this is another' : ''}: ` +
      `set HOOKLINE_ENCRYPTION_KEY to it${canBeFile ? `, or copy it to ${path.join(settings.dataDir, ENCRYPTION_KEY_FILE)}` : ''}.`,
  );
}

async function restoreToFolder(settings: Settings, backup: Backup) {
  const { release } = openInstallation(settings, 'all');
  const file = path.join(settings.dataDir, STORE_FILE);
  const isNew = !existsSync(file);
  try {
    return await withDatabase(settings, (db) => restore(db, backup));
  } catch (error) {
    if (isNew) for (const suffix of ['', '-wal', '-shm']) rmSync(file + suffix, { force: true });
    throw error;
  } finally {
    release();
  }
}

async function restoreFrom(settings: Settings, file: string): Promise<void> {
  if (file === '-' && process.stdin.isTTY) throw new StartupError('Pipe a backup into this command, or name a file.');
  const backup = await openBackup(file === '-' ? process.stdin : createReadStream(file));
  refuseWrongKey(settings, backup);
  const counts = await (settings.databaseUrl
    ? withDatabase(settings, (db) => refuseWhileInUse(db).then(() => restore(db, backup)))
    : restoreToFolder(settings, backup));
  console.error(`Restored ${describeCounts(counts)}, as of ${backup.header.made_at}.`);
  console.error('What was pending then goes on when Hookline starts.');
}

export const runRestore = (settings: Settings, file: string) =>
  restoreFrom(settings, file).catch(explainFileError('Nothing was restored'));
