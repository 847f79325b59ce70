import { once } from 'node:events';
import { createWriteStream, existsSync, renameSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { constants } from 'node:os';
import path from 'node:path';
import { backUp } from '../../core/store/backup/backup';
import type { Database } from '../../core/store/database';
import { ENCRYPTION_KEY_FILE } from '../../runtime/key-file';
import type { Settings } from '../../runtime/settings/settings';
import { StartupError } from '../../runtime/startup-error';
import { describeCounts, explainFileError, refuseMissingStore, withDatabase } from './store-access';

/** The file appears whole or not at all, and is on disk when this resolves. */
async function backUpToFile(db: Database, file: string) {
  const draft = `${file}.${process.pid}.partial`;
  process.on('exit', () => rmSync(draft, { force: true }));
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
  const output = createWriteStream(draft, { flags: 'wx', mode: 0o600, flush: true });
  await once(output, 'open');
  const counts = await backUp(db, output);
  renameSync(draft, file);
  const folder = await open(path.dirname(file));
  await folder.sync().finally(() => folder.close());
  return counts;
}

export async function runBackup(settings: Settings, file: string): Promise<void> {
  refuseMissingStore(settings);
  const isPiped = file === '-';
  if (isPiped && process.stdout.isTTY) throw new StartupError('A backup is not text: redirect it, or name a file.');
  if (!isPiped && existsSync(file)) throw new StartupError(`${file} exists already: name a new file.`);

  const counts = await withDatabase(settings, (db) =>
    isPiped ? backUp(db, process.stdout) : backUpToFile(db, file),
  ).catch(explainFileError('The backup cannot be written'));
  const keyIsSetting = settings.encryptionKey ?? settings.databaseUrl;
  console.error(`Backed up ${describeCounts(counts)}.`);
  console.error(
    `Restoring needs ${keyIsSetting ? 'HOOKLINE_ENCRYPTION_KEY' : path.join(settings.dataDir, ENCRYPTION_KEY_FILE)}: ` +
      'keep a copy of that key somewhere else.',
  );
}
