import { SqliteConnection } from './sqlite-connection';

/**
 * Writes the file afresh and empties its write-ahead log, so that neither holds a byte of what has been overwritten.
 * `secure_delete` alone leaves copies of rows that moved between pages. No other connection may be in a transaction.
 */
export async function rewriteSqliteFile(path: string): Promise<void> {
  const connection = new SqliteConnection(path, ['temp_store = file']);
  connection.write('vacuum');
  connection.write('pragma wal_checkpoint(truncate)');
  await connection.flush().finally(() => connection.close());
}
