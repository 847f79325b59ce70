import { type Clock, systemClock } from '../domain/clock';
import { CatalogCache } from './queries/events/catalog';
import type { Cipher } from './cipher';
import { defaultConnections, shareConnections } from './connection-shares';
import type { Database } from './database';
import { rewriteSqliteFile } from './drivers/sqlite-rewrite';
import { unlock } from './encryption-key';
import { EndpointCache } from './endpoint-cache';
import { migrate } from './migrations/migrate';
import { scrubUrls } from './migrations/scrub-urls';

/** The database, with the key to its secrets, the clock that dates its rows, and what this process remembers of it. */
export interface Store {
  db: Database;
  cipher: Cipher;
  clock: Clock;
  catalogs: CatalogCache;
  endpoints: EndpointCache;
}

export type StoreLocation = ({ databaseUrl: string } | { sqlitePath: string }) & { connections?: number | undefined };

/** Loads only the driver that is needed. */
export async function openDatabase({ connections = defaultConnections(), ...at }: StoreLocation): Promise<Database> {
  const driver = await ('databaseUrl' in at
    ? (require('./drivers/postgres') as typeof import('./drivers/postgres')).openPostgres(at.databaseUrl, connections)
    : (require('./drivers/sqlite') as typeof import('./drivers/sqlite')).openSqlite(at.sqlitePath));
  return shareConnections(driver, connections);
}

/** The store as an API request uses it. See `Database.forRequestsOf`. */
export const storeForRequest = (store: Store, tenantId: string | null): Store => ({
  ...store,
  db: store.db.forRequestsOf(tenantId),
});

export async function openStore(location: StoreLocation, encryptionKey: string, clock = systemClock): Promise<Store> {
  const db = await openDatabase(location);
  try {
    await migrate(db);
    const cipher = await unlock(db, encryptionKey);
    await scrubUrls(db, cipher, async () =>
      'sqlitePath' in location ? rewriteSqliteFile(location.sqlitePath) : undefined,
    );
    const catalogs = new CatalogCache();
    await db.transaction((tx) => catalogs.recordVersions(tx));
    return { db, cipher, clock, catalogs, endpoints: new EndpointCache(cipher) };
  } catch (error) {
    await db.close();
    throw error;
  }
}
