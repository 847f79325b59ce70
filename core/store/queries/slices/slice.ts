// The queries of this folder read a list in either direction, from any position in it.
import { type Condition, raw, type Sql, sql } from '../../sql';

export interface Slice<Key> {
  limit: number;
  direction: 'asc' | 'desc';
  /** Only rows that come after this position, in that direction. */
  beyond?: Key | undefined;
}

/** Epoch milliseconds. `from` is inclusive, and `before` is not. */
export interface Period {
  from?: number | undefined;
  before?: number | undefined;
}

/** The condition that `columns` lie beyond the slice's position, which `valuesOf` writes as SQL. */
export function isBeyond<Key>({ direction, beyond }: Slice<Key>, columns: string, valuesOf: (key: Key) => Sql) {
  return beyond !== undefined && sql`(${raw(columns)}) ${raw(direction === 'asc' ? '>' : '<')} (${valuesOf(beyond)})`;
}

export function inOrder({ direction, limit }: Slice<unknown>, ...columns: string[]): Sql {
  return sql`order by ${raw(columns.map((column) => `${column} ${direction}`).join(', '))} limit ${limit}`;
}

/** `valueAt` gives the column's lowest value for a time. */
export function during({ from, before }: Period, column: string, valueAt: (ms: number) => number | string) {
  return [
    from !== undefined && sql`${raw(column)} >= ${valueAt(from)}`,
    before !== undefined && sql`${raw(column)} < ${valueAt(before)}`,
  ] satisfies Condition[];
}

/** Puts rows from several queries in the slice's order, and keeps as many as it takes. */
export function merged<Row>(slice: Slice<unknown>, rows: Row[], keyOf: (row: Row) => number | string): Row[] {
  const sign = slice.direction === 'asc' ? 1 : -1;
  return rows.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -sign : sign)).slice(0, slice.limit);
}
