import { randomBytes } from 'node:crypto';
import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { readAs } from './settings/read-setting';
import { cleaned } from './settings/setting-values';

export const ADMIN_KEY_FILE = 'admin.key';
export const ENCRYPTION_KEY_FILE = 'encryption.key';

export const newKey = () => randomBytes(32).toString('hex');

/** Null if there is no such file. `read` is the reader of the setting that the file stands in for. */
export function readKeyFile(file: string, read: (text: string) => string): string | null {
  return existsSync(file) ? readAs(`The key in ${file}`, cleaned(readFileSync(file, 'utf8')) ?? '', read) : null;
}

/**
 * The file appears whole or not at all, and is on disk when this returns. Unless `replace` is given, one that is there
 * already stays, so that of two processes that race, both read the same key afterwards.
 */
export function writeKeyFile(file: string, key: string, { replace = false } = {}): void {
  const draft = `${file}.${process.pid}.partial`;
  try {
    writeFileSync(draft, `${key}\n`, { mode: 0o600, flush: true });
    (replace ? renameSync : linkSync)(draft, file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  } finally {
    rmSync(draft, { force: true });
  }
  const folder = openSync(path.dirname(file), 'r');
  fsyncSync(folder);
  closeSync(folder);
}
