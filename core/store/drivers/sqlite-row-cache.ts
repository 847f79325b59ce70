import { LRUCache } from 'lru-cache';
import { columnsOf, type LockedRows, type Table } from '../database';

const MOST_ROWS = 20_000;

/**
 * The rows that nearly every transaction locks: its tenants and endpoint queues. This process is the file's only writer,
 * so they need not be read again, which saves a commit two of its three trips to the writer's thread, and
 * about a quarter of the time that a delivery spends in the store.
 *
 * `tx.update` names its table, rows and columns, and is applied here too. Any other change may have touched anything, so
 * the driver calls `clear`. Statements that run for every delivery should therefore use `tx.insert` and `tx.update`.
 */
export class RowCache {
  private readonly sources = new Map<LockedRows, LRUCache<string, object>>();

  /** Copies of the rows with these keys. `read` fetches those that are not cached. */
  async get<Row extends object>(
    source: LockedRows,
    keys: string[],
    read: (keys: string[]) => Promise<Row[]>,
  ): Promise<Row[]> {
    // Bounded by size and not by `max`, which would allocate room for every row after each `clear`.
    if (!this.sources.has(source))
      this.sources.set(source, new LRUCache({ maxSize: MOST_ROWS, sizeCalculation: () => 1 }));
    const cached = this.sources.get(source)!;
    const rows = keys.map((key) => cached.get(key) as Row | undefined).filter((row) => row !== undefined);
    if (rows.length < keys.length) {
      for (const row of await read(keys.filter((key) => !cached.has(key)))) {
        cached.set(row[source.key as keyof Row] as string, row);
        rows.push(row);
      }
    }
    return rows.map((row) => ({ ...row }));
  }

  /** Gives the columns that must be written: those that differ in some row, or all if a row is not cached. */
  update<Row>(table: Table<Row>, rows: readonly Row[]): (keyof Row & string)[] {
    const [key, ...columns] = columnsOf(table);
    const changed = new Set<keyof Row>();
    const known = new Set<Row>();
    for (const [source, cached] of this.sources) {
      if (source.table !== table.name) continue;
      for (const row of rows) {
        if (!cached.has(row[key!] as string)) continue;
        const copy = cached.peek(row[key!] as string) as Row;
        known.add(row);
        for (const column of columns) {
          if (copy[column] === row[column]) continue;
          copy[column] = row[column];
          changed.add(column);
        }
      }
    }
    return known.size === rows.length ? columns.filter((column) => changed.has(column)) : columns;
  }

  clear(): void {
    this.sources.clear();
  }
}
