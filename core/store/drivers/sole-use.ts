import { type Database, StoreRefused } from '../database';

/**
 * For work that no running process would notice. On PostgreSQL an idle API process may go unseen; `sealedIfCurrent`
 * keeps that one from doing harm.
 */
export async function refuseWhileInUse(db: Database): Promise<void> {
  if (await db.isUsedByOthers())
    throw new StoreRefused('Hookline is running on this database: stop every process of it first.');
}
