import { rmSync } from 'node:fs';
import path from 'node:path';
import { readStoreHeader } from '../../core/store/backup/backup';
import type { Database } from '../../core/store/database';
import { changeKey, isKeyOf } from '../../core/store/encryption-key';
import { refuseWhileInUse } from '../../core/store/drivers/sole-use';
import { counted } from '../terminal/output';
import { findEncryptionKey } from '../../runtime/data-folder';
import { lockFolder } from '../../runtime/folder-lock';
import { ENCRYPTION_KEY_FILE, newKey, readKeyFile, writeKeyFile } from '../../runtime/key-file';
import { type Environment, readAs } from '../../runtime/settings/read-setting';
import { asEncryptionKey, cleaned } from '../../runtime/settings/setting-values';
import type { Settings } from '../../runtime/settings/settings';
import { StartupError } from '../../runtime/startup-error';
import { refuseMissingStore, withDatabase } from './store-access';

const SETTING = 'HOOKLINE_NEW_ENCRYPTION_KEY';

/** Does nothing where an interrupted run had already committed. */
async function moveStoreTo(db: Database, oldKey: string, nextKey: string): Promise<void> {
  if (isKeyOf((await readStoreHeader(db)).key_check, nextKey))
    return console.error('The store has the new key already.');
  const count = await changeKey(db, oldKey, nextKey);
  console.error(`The secrets of ${counted(count, 'endpoint')} are now encrypted with the new key.`);
}

/** The new key is on disk before the store takes it, and the old one stays, so no crash leaves the store without. */
async function changeKeyInFolder(db: Database, dataDir: string, chosenKey: string | null): Promise<void> {
  const file = path.join(dataDir, ENCRYPTION_KEY_FILE);
  const nextFile = `${file}.next`;
  const oldKey = readKeyFile(file, asEncryptionKey)!;
  // The key of an interrupted run stays as it is: the store may have it by now.
  writeKeyFile(nextFile, chosenKey ?? newKey());
  const nextKey = readKeyFile(nextFile, asEncryptionKey)!;
  await moveStoreTo(db, oldKey, nextKey);

  const oldFile = `${file}.until-${new Date().toISOString().replaceAll(/[-:]/g, '')}`;
  writeKeyFile(oldFile, oldKey);
  writeKeyFile(file, nextKey, { replace: true });
  rmSync(nextFile);
  console.error(`The new key is in ${file}. Earlier backups need the old one, which is in ${oldFile}.`);
  if (chosenKey !== null && chosenKey !== nextKey) await changeKeyInFolder(db, dataDir, chosenKey);
}

export async function runChangeKey(settings: Settings, env: Environment): Promise<void> {
  refuseMissingStore(settings);
  const oldKey = findEncryptionKey(settings)!;
  const typed = cleaned(env[SETTING]);
  const chosenKey = typed === null ? null : readAs(SETTING, typed, asEncryptionKey);
  if (chosenKey === oldKey) throw new StartupError(`${SETTING} is the same as the key in use.`);
  if (settings.encryptionKey && chosenKey === null) {
    throw new StartupError(`${SETTING} must be set to the new key: \`openssl rand -hex 32\` makes a good one.`);
  }

  const release = settings.databaseUrl ? () => {} : lockFolder(settings.dataDir);
  await withDatabase(settings, async (db) => {
    await refuseWhileInUse(db);
    if (!settings.encryptionKey) return changeKeyInFolder(db, settings.dataDir, chosenKey);
    await moveStoreTo(db, oldKey, chosenKey!);
    console.error('Set HOOKLINE_ENCRYPTION_KEY to the new key. Keep the old one for as long as earlier backups.');
  }).finally(release);
}
