import { LRUCache } from 'lru-cache';
import { columnsOf, type LockedRows, type Table } from '../database';

const MOST_ROWS = 20_000;

/**
 * The rows that every commit locks, as the last one left them. This process is the file's only writer, so they need
 * not be read again, and a commit crosses to the writer's thread once and not three times.
 */
export class RowMemory {
  private readonly sources = new Map<LockedRows, LRUCache<string, object>>();

  async recall<Row extends object>(
    source: LockedRows,
    keys: string[],
    read: (keys: string[]) => Promise<Row[]>,
  ): Promise<Row[]> {
    if (!this.sources.has(source)) this.sources.set(source, new LRUCache({ max: MOST_ROWS }));
    const known = this.sources.get(source)!;
    const rows = keys.map((key) => known.get(key) as Row | undefined).filter((row) => row !== undefined);
    if (rows.length < keys.length) {
      for (const row of await read(keys.filter((key) => !known.has(key)))) {
        known.set(row[source.key as keyof Row] as string, row);
        rows.push(row);
      }
    }
    return rows.map((row) => ({ ...row }));
  }

  noteUpdate<Row>(table: Table<Row>, rows: readonly Row[]): void {
    const columns = columnsOf(table);
    for (const [source, known] of this.sources) {
      if (source.table !== table.name) continue;
      for (const row of rows) {
        const remembered = known.peek(row[columns[0]!] as string);
        if (remembered !== undefined) for (const column of columns) (remembered as Row)[column] = row[column];
      }
    }
  }

  /** What any other statement does to a table cannot be told, so all that came from that table is forgotten. */
  noteStatement(text: string): void {
    if (/^\s*select\b/.test(text)) return;
    for (const source of this.sources.keys()) {
      if ([source.table, ...source.alsoReads].some((table) => text.includes(table))) this.sources.delete(source);
    }
  }

  forget(): void {
    this.sources.clear();
  }
}
