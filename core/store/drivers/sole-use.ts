import { type Database, first } from '../database';
import { StoreRefused } from '../migrations/migrate';
import { sql } from '../sql';

/**
 * For work that no running process would notice. SQLite is guarded by the data folder's lock. On PostgreSQL an idle
 * API process may hold no connection and go unseen; `sealedIfCurrent` keeps that one from doing harm.
 */
export async function refuseWhileInUse(db: Database): Promise<void> {
  if (db.dialect === 'sqlite') return;
  const other = await first(
    db,
    sql`
      select pid from pg_stat_activity
      where datname = current_database() and application_name = 'hookline' and pid <> pg_backend_pid()`,
  );
  if (other) throw new StoreRefused('Hookline is running on this database: stop every process of it first.');
}
