import type { Database, Transaction } from '../database';
import { readMeta, writeMeta } from '../queries/meta';
import { initial } from './001-initial';
import { dispatch } from './002-dispatch';
import { audit } from './003-audit';
import { type Migration, SORTED_TEXT } from './migration';
import { byDialect, sql } from '../sql';

/** Migration n is at index n - 1. A released one never changes. */
export const MIGRATIONS: readonly Migration[] = [initial, dispatch, audit];

/** The store cannot be opened as it is, and the operator must act. */
export class StoreRefused extends Error {}

const CREATE_META = sql`create table if not exists meta (id ${SORTED_TEXT} primary key, value text not null)`;
const ONE_AT_A_TIME = byDialect({ sqlite: 'select 1', postgres: 'select pg_advisory_xact_lock(8070)' });

export function refuseNewer(version: number, known = MIGRATIONS.length): void {
  if (version <= known) return;
  throw new StoreRefused(
    `The data is from a newer release of Hookline (format ${version}; this one knows ${known}). Upgrade Hookline.`,
  );
}

/** The store's format; 0 when it has no tables yet. Others who ask wait until this transaction ends. */
export async function lockFormat(tx: Transaction): Promise<number> {
  await tx.all(ONE_AT_A_TIME);
  tx.run(CREATE_META);
  return Number((await readMeta(tx, 'format_version')) ?? 0);
}

export async function applyMigrations(tx: Transaction, migrations = MIGRATIONS): Promise<void> {
  const version = await lockFormat(tx);
  refuseNewer(version, migrations.length);
  if (version === migrations.length) return;
  for (const migration of migrations.slice(version)) {
    for (const statement of migration.statements(Date.now())) tx.run(statement);
  }
  tx.run(writeMeta('format_version', String(migrations.length)));
}

/** Applies what is missing in one transaction. Any number of processes may call this at once. */
export function migrate(db: Database, migrations = MIGRATIONS): Promise<void> {
  return db.transaction((tx) => applyMigrations(tx, migrations));
}
