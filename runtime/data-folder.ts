import { chmodSync, existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { StoreLocation } from '../core/store/store';
import { LOCK_FILE, lockFolder } from './folder-lock';
import { ADMIN_KEY_FILE, ENCRYPTION_KEY_FILE, newKey, readKeyFile, writeKeyFile } from './key-file';
import { asBearerKey, asEncryptionKey } from './settings/setting-values';
import type { Settings } from './settings/settings';
import { StartupError } from './startup-error';

export const STORE_FILE = 'hookline.db';

export type Role = 'all' | 'api' | 'worker';

/** Where one Hookline keeps its data, and its keys. The admin key's file is null where that key is a setting. */
export interface Installation {
  location: StoreLocation;
  adminKey: string;
  adminKeyFile: string | null;
  encryptionKey: string;
  /** Frees the folder's lock. */
  release(): void;
}

export function storeLocation({ databaseUrl, databaseConnections, dataDir }: Settings): StoreLocation {
  const place = databaseUrl ? { databaseUrl } : { sqlitePath: path.join(dataDir, STORE_FILE) };
  return databaseConnections === null ? place : { ...place, connections: databaseConnections };
}

/** The key to the store. Null only where there is no store yet, so that a new key can harm nothing. */
export function findEncryptionKey({ encryptionKey, databaseUrl, dataDir }: Settings): string | null {
  if (encryptionKey) return encryptionKey;
  if (databaseUrl) {
    throw new StartupError(
      'HOOKLINE_ENCRYPTION_KEY must be set beside DATABASE_URL, and kept safe: `openssl rand -hex 32` makes a good one.',
    );
  }
  const key = readKeyFile(path.join(dataDir, ENCRYPTION_KEY_FILE), asEncryptionKey);
  if (key || !existsSync(path.join(dataDir, STORE_FILE))) return key;
  throw new StartupError(
    `${dataDir} has a store but not its ${ENCRYPTION_KEY_FILE}: put that file back, ` +
      'or set HOOKLINE_ENCRYPTION_KEY to the key that the store was made with.',
  );
}

function refuseUnfitFor(role: 'api' | 'worker', { databaseUrl, temporal, adminKey }: Settings): void {
  const needed = {
    DATABASE_URL: databaseUrl,
    TEMPORAL_ADDRESS: temporal.address,
    ...(role === 'api' && { HOOKLINE_ADMIN_KEY: adminKey }),
  };
  const missing = Object.entries(needed).flatMap(([name, value]) => (value === null ? [name] : []));
  if (missing.length === 0) return;
  const names = new Intl.ListFormat('en-GB').format(missing);
  throw new StartupError(`${names} must be set for \`hookline ${role}\`; \`hookline start\` runs without.`);
}

/** Makes the folder, or closes an existing one to other users, unless it is one that they may need, such as /tmp. */
function prepareFolder(dataDir: string): void {
  if (mkdirSync(dataDir, { recursive: true, mode: 0o700 })) writeFileSync(path.join(dataDir, '.gitignore'), '*\n');
  if ((statSync(dataDir).mode & 0o077) === 0) return;
  const names = readdirSync(dataDir).filter((name) => name !== 'lost+found' && !name.startsWith('.'));
  const ourNames = [STORE_FILE, LOCK_FILE, ENCRYPTION_KEY_FILE, ADMIN_KEY_FILE];
  if (names.length === 0 || names.some((name) => ourNames.includes(name))) return chmodSync(dataDir, 0o700);
  throw new StartupError(
    `${dataDir} holds other files, and other users can read it: set HOOKLINE_DATA_DIR to a folder of Hookline's own.`,
  );
}

function openFolder(settings: Settings): Installation {
  const { dataDir } = settings;
  let release = () => {};
  try {
    prepareFolder(dataDir);
    release = lockFolder(dataDir);
    const adminKeyFile = settings.adminKey ? null : path.join(dataDir, ADMIN_KEY_FILE);
    if (findEncryptionKey(settings) === null) writeKeyFile(path.join(dataDir, ENCRYPTION_KEY_FILE), newKey());
    if (adminKeyFile && !existsSync(adminKeyFile)) writeKeyFile(adminKeyFile, newKey());
    return {
      location: storeLocation(settings),
      adminKey: settings.adminKey ?? readKeyFile(adminKeyFile!, asBearerKey)!,
      adminKeyFile,
      encryptionKey: findEncryptionKey(settings)!,
      release,
    };
  } catch (error) {
    release();
    if (error instanceof StartupError) throw error;
    const fix = 'set HOOKLINE_DATA_DIR to a folder that this user owns and can write to';
    throw new StartupError(`${dataDir} cannot be the data folder (${(error as Error).message}): ${fix}.`);
  }
}

/**
 * Finds the store and the keys, and makes what a first start needs. No other process can lock the folder until
 * `release`. Where the settings leave nothing to keep in a folder, as for `api` and `worker`, none is touched.
 */
export function openInstallation(settings: Settings, role: Role): Installation {
  if (role !== 'all') refuseUnfitFor(role, settings);
  if (settings.databaseUrl === null) return openFolder(settings);

  const encryptionKey = findEncryptionKey(settings)!;
  // A worker serves no API, so its key is one that nobody knows.
  const adminKey = settings.adminKey ?? (role === 'worker' ? newKey() : null);
  if (adminKey === null || settings.temporal.address === null) return openFolder(settings);
  const location = storeLocation(settings);
  return { location, adminKey, adminKeyFile: null, encryptionKey, release() {} };
}
