// The store's tables as the database itself describes them, so that a copy needs no second list of their columns.
import type { ColumnType, Reader, Table } from '../database';
import type { Migration } from '../migrations/migration';
import { allOf, raw, Sql, sql } from '../sql';

export type AnyRow = Record<string, string | number | null>;

export interface StoredTable extends Table<AnyRow> {
  key: string[];
}

interface Column {
  name: string;
  type: ColumnType;
  /** From 1; 0 for a column outside the primary key. */
  key_position: number;
}

const ROWS_AT_ONCE = 1000;
const BYTES_AT_ONCE = 4 * 1024 * 1024;

function describe(table: string): Sql {
  const queries = {
    sqlite: sql`select name, lower(type) as type, pk as key_position from pragma_table_info(${table}) order by cid`,
    postgres: sql`
      select attname as name, format_type(atttypid, null) as type,
        coalesce(array_position(indkey::smallint[], attnum) + 1, 0) as key_position
      from pg_attribute left join pg_index on indrelid = attrelid and indisprimary
      where attrelid = to_regclass(${table}) and attnum > 0 and not attisdropped order by attnum`,
  };
  return new Sql((dialect, params) => queries[dialect].render(dialect, params));
}

/** Undefined when there is no such table. */
export async function findTable(reader: Reader, name: string): Promise<StoredTable | undefined> {
  const columns = await reader.all<Column>(describe(name));
  if (columns.length === 0) return undefined;
  const key = columns.filter((it) => it.key_position > 0).toSorted((a, b) => a.key_position - b.key_position);
  return { name, columns: Object.fromEntries(columns.map((it) => [it.name, it.type])), key: key.map((it) => it.name) };
}

/** The tables that these migrations have made. Others in the same database are not Hookline's. */
export async function tablesOf(reader: Reader, migrations: readonly Migration[]): Promise<StoredTable[]> {
  const named = migrations.flatMap((migration) => migration.newTables);
  const tables = await Promise.all([...new Set(['meta', ...named])].map((name) => findTable(reader, name)));
  return tables.filter((table) => table !== undefined);
}

/** Every row, in order of key. Rows are weighed before they are read, since one may hold a megabyte. */
export async function* rowsOf(reader: Reader, { name, columns, key }: StoredTable): AsyncGenerator<AnyRow[]> {
  const texts = Object.keys(columns).filter((column) => columns[column] === 'text');
  const weight = raw(['0', ...texts.map((column) => `coalesce(octet_length(${column}), 0)`)].join(' + '));
  const order = raw(key.join());
  for (let past: Sql | null = null; ;) {
    const rest = sql`from ${raw(name)} where ${allOf(past)} order by ${order}`;
    const weights = await reader.all<{ bytes: number }>(sql`select ${weight} as bytes ${rest} limit ${ROWS_AT_ONCE}`);
    let count = 0;
    for (let bytes = 0; count < weights.length && bytes < BYTES_AT_ONCE; count++) bytes += weights[count]!.bytes;
    if (count === 0) return;
    const rows: AnyRow[] = await reader.all<AnyRow>(sql`select * ${rest} limit ${count}`);
    yield rows;
    const lastKey = key.map((column) => sql`${rows.at(-1)![column]!}`).reduce((list, value) => sql`${list}, ${value}`);
    past = sql`(${order}) > (${lastKey})`;
  }
}
