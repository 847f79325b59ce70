import { type Database, first, StoreRefused, type Transaction } from '../database';
import { writeMeta } from '../queries/meta';
import { initial } from './001-initial';
import { dispatch } from './002-dispatch';
import { audit } from './003-audit';
import { search } from './004-search';
import { urlSecrets } from './005-url-secrets';
import { events } from './006-events';
import { recoveries } from './007-recoveries';
import { svix } from './008-svix';
import { boundedWork } from './009-bounded-work';
import { polling } from './010-polling';
import { transformations } from './011-transformations';
import { type Migration, SORTED_TEXT } from './migration';
import { readFormat } from './ownership';
import { byDialect, perDialect, raw, sql } from '../sql';

/** Migration n is at index n - 1. A released one never changes. */
export const MIGRATIONS: readonly Migration[] = [
  initial,
  dispatch,
  audit,
  search,
  urlSecrets,
  events,
  recoveries,
  svix,
  boundedWork,
  polling,
  transformations,
];

export { StoreRefused };

const CREATE_META = sql`create table if not exists meta (id ${SORTED_TEXT} primary key, value text not null)`;
const ONE_AT_A_TIME = byDialect({ sqlite: 'select 1', postgres: 'select pg_advisory_xact_lock(8070)' });
/** The one schema that the search path names, as SQL writes it, if it does not exist. */
const MISSING_SCHEMA = sql`
  select path from current_setting('search_path') path where current_schema() is null and path not like '%$user%'`;
const INSUFFICIENT_PRIVILEGE = '42501';

export function refuseNewer(version: number, known = MIGRATIONS.length): void {
  if (version <= known) return;
  throw new StoreRefused(
    `The data is from a newer release of Hookline (format ${version}; this one knows ${known}). Upgrade Hookline.`,
  );
}

/** The store's format; 0 when it has no tables yet. Others who ask wait until this transaction ends. */
export async function lockFormat(tx: Transaction, migrations = MIGRATIONS): Promise<number> {
  await tx.all(ONE_AT_A_TIME);
  const format = await readFormat(tx, migrations);
  if (format > 0) return format;
  const missing = await first<{ path: string }>(
    tx,
    perDialect({ sqlite: sql`select 1 where false`, postgres: MISSING_SCHEMA }),
  );
  if (missing) tx.run(sql`create schema ${raw(missing.path)}`);
  tx.run(CREATE_META);
  return 0;
}

export async function applyMigrations(tx: Transaction, migrations = MIGRATIONS): Promise<void> {
  const version = await lockFormat(tx, migrations);
  refuseNewer(version, migrations.length);
  if (version === migrations.length) return;
  for (const migration of migrations.slice(version)) {
    for (const statement of migration.statements(Date.now())) tx.run(statement);
  }
  tx.run(writeMeta('format_version', String(migrations.length)));
}

/** Applies what is missing in one transaction. Any number of processes may call this at once. */
export async function migrate(db: Database, migrations = MIGRATIONS): Promise<void> {
  try {
    await db.transaction((tx) => applyMigrations(tx, migrations));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== INSUFFICIENT_PRIVILEGE) throw error;
    throw new StoreRefused(
      `The user in DATABASE_URL cannot set up Hookline's tables: ${message}. Make it the owner of the database or the schema.`,
    );
  }
}
