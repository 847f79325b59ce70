import { type Clock, systemClock } from '../domain/clock';
import { CatalogCache } from './queries/events/catalog';
import type { Cipher } from './cipher';
import type { Database } from './database';
import { unlock } from './encryption-key';
import { EndpointCache } from './endpoint-cache';
import { migrate } from './migrations/migrate';

/** The database, with the key to its secrets, the clock that dates its rows, and what this process remembers of it. */
export interface Store {
  db: Database;
  cipher: Cipher;
  clock: Clock;
  catalogs: CatalogCache;
  endpoints: EndpointCache;
}

export type StoreLocation = { databaseUrl: string } | { sqlitePath: string };

export function openDatabase(location: StoreLocation): Promise<Database> {
  return 'databaseUrl' in location
    ? (require('./drivers/postgres') as typeof import('./drivers/postgres')).openPostgres(location.databaseUrl)
    : (require('./drivers/sqlite') as typeof import('./drivers/sqlite')).openSqlite(location.sqlitePath);
}

export async function openStore(location: StoreLocation, encryptionKey: string, clock = systemClock): Promise<Store> {
  const db = await openDatabase(location);
  try {
    await migrate(db);
    const cipher = await unlock(db, encryptionKey);
    const catalogs = new CatalogCache();
    await db.transaction((tx) => catalogs.recordVersions(tx));
    return { db, cipher, clock, catalogs, endpoints: new EndpointCache(cipher) };
  } catch (error) {
    await db.close();
    throw error;
  }
}
