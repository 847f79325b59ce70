import type { Reader } from '../database';
import type { Sql } from '../sql';
import { SqliteConnection } from './sqlite-connection';

export const openReader = (path: string) => new SqliteConnection(path, ['query_only = on', 'cache_size = -8000']);

/** Gives each query a connection of its own, and opens another when all are busy. The caller bounds how many that is. */
export class ReaderPool implements Reader {
  private readonly opened: SqliteConnection[];
  private readonly idle: SqliteConnection[];
  private closed = false;

  constructor(private readonly path: string) {
    this.opened = [openReader(path)];
    this.idle = [...this.opened];
  }

  async all<Row>(query: Sql): Promise<Row[]> {
    // A closed connection gives the right error.
    if (this.closed) return this.opened[0]!.all(query);
    let connection = this.idle.pop();
    if (!connection) this.opened.push((connection = openReader(this.path)));
    try {
      return await connection.all<Row>(query);
    } finally {
      this.idle.push(connection);
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all(this.opened.map((connection) => connection.close()));
  }
}
