import { CatalogCache } from './catalog';
import type { Cipher } from './cipher';
import type { Database } from './database';
import { unlock } from './encryption-key';
import { EndpointCache } from './endpoint-cache';
import { migrate } from './migrate';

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
