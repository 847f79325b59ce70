// Hookline may share a database with another application, but never a table.
import { findTable } from '../backup/tables';
import { type Database, first, type Reader, StoreRefused } from '../database';
import { readMeta } from '../queries/meta';
import { sql } from '../sql';
import type { Migration } from './migration';

/** Null when a table called `meta` is there and is not Hookline's. */
async function formatInMeta(reader: Reader): Promise<number | null> {
  const meta = await findTable(reader, 'meta');
  if (!meta) return 0;
  if (JSON.stringify(meta.columns) !== JSON.stringify({ id: 'text', value: 'text' })) return null;
  const format = await readMeta(reader, 'format_version');
  if (format !== undefined) return Number(format);
  return (await first(reader, sql`select 1 from meta limit 1`)) ? null : 0;
}

/** The store's format; 0 when it has no tables yet. Refuses a database in which a name that is still needed is taken. */
export async function readFormat(reader: Reader, migrations: readonly Migration[]): Promise<number> {
  const format = await formatInMeta(reader);
  const needed = migrations.slice(format ?? 0).flatMap((migration) => migration.newTables);
  const found = await Promise.all([...new Set(needed)].map((name) => findTable(reader, name)));
  const taken = [...(format === null ? ['meta'] : []), ...found.flatMap((table) => table?.name ?? [])];
  if (taken.length === 0) return format!;
  const fix = format
    ? 'Rename those tables, or move Hookline to a database of its own with `hookline backup` and `hookline restore`.'
    : 'Give Hookline a database of its own or, on PostgreSQL, a schema: add schema=hookline to the query of DATABASE_URL.';
  throw new StoreRefused(
    `The database has another application's tables under names that Hookline needs: ${taken.join(', ')}. Nothing was changed. ${fix}`,
  );
}

/** Whether a first start could make the tables and, if it is missing, their schema. */
export async function mayCreateTables(db: Database): Promise<boolean> {
  if (db.dialect === 'sqlite') return true;
  const query = sql`
    select 1 where coalesce(has_schema_privilege(current_schema(), 'create'), has_database_privilege(current_database(), 'create'))`;
  return (await first(db, query)) !== undefined;
}
