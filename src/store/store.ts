import { randomBytes } from 'node:crypto';
import { CatalogCache } from './catalog';
import { type Cipher, createCipher } from './cipher';
import { type Database, type Transaction } from './database';
import { EndpointCache } from './endpoint-cache';
import { migrate, readMeta, StoreRefused, writeMeta } from './migrate';
import { sql } from './sql';

/** The database, with the key to its secrets and what this process remembers of it. */
export interface Store {
  db: Database;
  cipher: Cipher;
  catalogs: CatalogCache;
  endpoints: EndpointCache;
}

export type StoreLocation = { databaseUrl: string } | { sqlitePath: string };

export function openDatabase(location: StoreLocation): Promise<Database> {
  return 'databaseUrl' in location
    ? (require('./postgres') as typeof import('./postgres')).openPostgres(location.databaseUrl)
    : (require('./sqlite') as typeof import('./sqlite')).openSqlite(location.sqlitePath);
}

const KEY_CHECK = 'key_check';

/** A salt, and a value sealed with the key, by which a wrong key is known. */
export function newKeyCheck(encryptionKey: string) {
  const salt = randomBytes(16).toString('hex');
  const cipher = createCipher(encryptionKey, salt);
  return { cipher, write: (tx: Transaction) => tx.run(writeMeta(KEY_CHECK, `${salt}:${cipher.seal('', KEY_CHECK)}`)) };
}

export function cipherFor(encryptionKey: string, keyCheck: string): Cipher {
  const [salt, sealed] = keyCheck.split(':') as [string, string];
  const cipher = createCipher(encryptionKey, salt);
  try {
    cipher.open(sealed, KEY_CHECK);
  } catch {
    throw new StoreRefused('HOOKLINE_ENCRYPTION_KEY is not the key that this data was encrypted with.');
  }
  return cipher;
}

function unlock(db: Database, encryptionKey: string): Promise<Cipher> {
  return db.transaction(async (tx) => {
    // Locks a row that always exists, so that processes that start together agree on one salt.
    tx.run(sql`update meta set value = value where id = 'format_version'`);
    const keyCheck = await readMeta(tx, KEY_CHECK);
    if (keyCheck) return cipherFor(encryptionKey, keyCheck);
    const { cipher, write } = newKeyCheck(encryptionKey);
    write(tx);
    return cipher;
  });
}

export async function openStore(location: StoreLocation, encryptionKey: string): Promise<Store> {
  const db = await openDatabase(location);
  try {
    await migrate(db);
    const cipher = await unlock(db, encryptionKey);
    const catalogs = new CatalogCache();
    await db.transaction((tx) => catalogs.recordVersions(tx));
    return { db, cipher, catalogs, endpoints: new EndpointCache(cipher) };
  } catch (error) {
    await db.close();
    throw error;
  }
}
