import { type Database, first, type Reader } from './database';
import { initial } from './migrations/001-initial';
import { byDialect, raw, sql } from './sql';

/** Migration n is at index n - 1. A released one never changes. */
export const MIGRATIONS: readonly string[] = [initial];

/** The store cannot be opened as it is, and the operator must act. */
export class StoreRefused extends Error {}

const CREATE_META = 'create table if not exists meta (id name primary key, value text not null)';
const ONE_AT_A_TIME = byDialect({ sqlite: 'select 1', postgres: 'select pg_advisory_xact_lock(8070)' });

export async function readMeta(reader: Reader, id: string): Promise<string | undefined> {
  return (await first<{ value: string }>(reader, sql`select value from meta where id = ${id}`))?.value;
}

export function writeMeta(id: string, value: string) {
  return sql`insert into meta values (${id}, ${value}) on conflict (id) do update set value = excluded.value`;
}

export function refuseNewer(version: number, known = MIGRATIONS.length): void {
  if (version <= known) return;
  throw new StoreRefused(
    `The data is from a newer release of Hookline (format ${version}; this one knows ${known}). Upgrade Hookline.`,
  );
}

/** Applies what is missing in one transaction. Any number of processes may call this at once. */
export async function migrate(db: Database, migrations = MIGRATIONS): Promise<void> {
  const statementsOf = (script: string) =>
    script
      .replaceAll(/\bname\b/g, db.dialect === 'postgres' ? 'text collate "C"' : 'text')
      .replaceAll('$now', String(Date.now()))
      .split(';')
      .map(raw);

  await db.transaction(async (tx) => {
    await tx.all(ONE_AT_A_TIME);
    statementsOf(CREATE_META).forEach(tx.run);
    const version = Number((await readMeta(tx, 'format_version')) ?? 0);
    refuseNewer(version, migrations.length);
    if (version === migrations.length) return;
    migrations.slice(version).flatMap(statementsOf).forEach(tx.run);
    tx.run(writeMeta('format_version', String(migrations.length)));
  });
}
