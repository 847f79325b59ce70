import type { Database, Transaction } from './database';
import { readMeta, writeMeta } from './meta';
import { initial } from './migrations/001-initial';
import { byDialect } from './sql';

/** Migration n is at index n - 1. A released one never changes. */
export const MIGRATIONS: readonly string[] = [initial];

/** The store cannot be opened as it is, and the operator must act. */
export class StoreRefused extends Error {}

const CREATE_META = 'create table if not exists meta (id name primary key, value text not null)';
const ONE_AT_A_TIME = byDialect({ sqlite: 'select 1', postgres: 'select pg_advisory_xact_lock(8070)' });

export function refuseNewer(version: number, known = MIGRATIONS.length): void {
  if (version <= known) return;
  throw new StoreRefused(
    `The data is from a newer release of Hookline (format ${version}; this one knows ${known}). Upgrade Hookline.`,
  );
}

function runScript(tx: Transaction, script: string): void {
  const statements = script.replaceAll('$now', String(Date.now())).split(';');
  for (const statement of statements.filter((text) => text.trim() !== '')) {
    const withNames = (type: string) => statement.replaceAll(/\bname\b/g, type);
    tx.run(byDialect({ sqlite: withNames('text'), postgres: withNames('text collate "C"') }));
  }
}

/** The store's format; 0 when it has no tables yet. Others who ask wait until this transaction ends. */
export async function lockFormat(tx: Transaction): Promise<number> {
  await tx.all(ONE_AT_A_TIME);
  runScript(tx, CREATE_META);
  return Number((await readMeta(tx, 'format_version')) ?? 0);
}

export async function applyMigrations(tx: Transaction, migrations = MIGRATIONS): Promise<void> {
  const version = await lockFormat(tx);
  refuseNewer(version, migrations.length);
  if (version === migrations.length) return;
  for (const script of migrations.slice(version)) runScript(tx, script);
  tx.run(writeMeta('format_version', String(migrations.length)));
}

/** Applies what is missing in one transaction. Any number of processes may call this at once. */
export function migrate(db: Database, migrations = MIGRATIONS): Promise<void> {
  return db.transaction((tx) => applyMigrations(tx, migrations));
}
