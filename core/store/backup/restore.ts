import { DEFAULT_TENANT, OPERATOR_TENANT } from '../../domain/principal';
import { type Backup, damaged, type Line, type RowCounts } from './backup-file';
import { columnsOf, type Database, first, StoreUnavailable, type Transaction } from '../database';
import { applyMigrations, lockFormat, MIGRATIONS, refuseNewer, StoreRefused } from '../migrations/migrate';
import { byDialect, raw, type Sql, sql } from '../sql';
import { type AnyRow, type StoredTable, tablesOf } from './tables';

/** The rows that a user has made, in the tables that a first start also writes to. */
const MADE_BY_USERS: Record<string, Sql> = {
  meta: sql`1 = 0`,
  downtime: sql`1 = 0`,
  policy_versions: sql`1 = 0`,
  tenants: sql`id not in (${DEFAULT_TENANT}, ${OPERATOR_TENANT})`,
};

/** A backup may come through a slow pipe. */
const WITHOUT_HURRY = byDialect({ sqlite: 'select 1', postgres: 'set local idle_in_transaction_session_timeout = 0' });

async function dropUnused(tx: Transaction, tables: StoredTable[]): Promise<void> {
  for (const { name } of tables) {
    if (await first(tx, sql`select 1 from ${raw(name)} where ${MADE_BY_USERS[name] ?? sql`1 = 1`} limit 1`)) {
      throw new StoreRefused(
        `The store is not empty: it has ${name}. Restore into a new data folder or database. Nothing was changed.`,
      );
    }
  }
  for (const { name } of tables) tx.run(sql`drop table ${raw(name)}`);
}

/** Names of tables and columns are taken from the store, and only compared with the file's. */
async function load(tx: Transaction, tables: StoredTable[], batches: AsyncIterable<Line[]>): Promise<RowCounts> {
  const counts: RowCounts = {};
  let table: StoredTable | undefined;
  let columns: string[] = [];
  let ended = false;
  for await (const lines of batches) {
    let rows: AnyRow[] = [];
    const insertRows = () => {
      if (!table) return;
      tx.insert(table, rows);
      counts[table.name] = (counts[table.name] ?? 0) + rows.length;
      rows = [];
    };
    for (const line of lines) {
      if (ended || typeof line !== 'object' || line === null) throw damaged();
      if (Array.isArray(line)) {
        if (!table || line.length !== columns.length) throw damaged();
        rows.push(Object.fromEntries(columns.map((column, at) => [column, line[at]!])));
      } else if ('table' in line) {
        insertRows();
        table = tables.find(({ name }) => name === line.table);
        columns = table ? columnsOf(table) : [];
        if (!table || String(line.columns) !== String(columns)) throw damaged();
      } else ended = 'end' in line;
    }
    insertRows();
    // Waiting for each batch keeps memory flat. The checksum comes last, so damage may first show as a bad row.
    await tx
      .all(sql`select 1`)
      .catch((error) => Promise.reject(error instanceof StoreUnavailable ? error : damaged(error)));
  }
  if (!ended || tables.some(({ name }) => !(name in counts))) throw damaged();
  return counts;
}

/** Fills an empty store in one transaction: with the tables as they were at the backup, and then migrated. */
export function restore(db: Database, { header, batches }: Backup, migrations = MIGRATIONS): Promise<RowCounts> {
  refuseNewer(header.format, migrations.length);
  return db.transaction(async (tx) => {
    await tx.all(WITHOUT_HURRY);
    const format = await lockFormat(tx);
    refuseNewer(format, migrations.length);
    await dropUnused(tx, await tablesOf(tx, migrations.slice(0, format)));

    const migrationsThen = migrations.slice(0, header.format);
    await applyMigrations(tx, migrationsThen);
    const tables = await tablesOf(tx, migrationsThen);
    for (const { name } of tables) tx.run(sql`delete from ${raw(name)}`);
    const counts = await load(tx, tables, batches);
    await applyMigrations(tx, migrations);
    return counts;
  });
}
