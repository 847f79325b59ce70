import type { DispatchGroup } from '../domain/endpoint/queue';
import type { Dialect, Sql } from './sql';

export type ColumnType = 'text' | 'bigint';

/** The columns that one kind of write sets. */
export interface Table<Row> {
  name: string;
  columns: { [Column in keyof Row]-?: ColumnType };
}

/** A query that locks rows by their keys. On SQLite its rows are cached: see drivers/sqlite-row-cache.ts. */
export interface LockedRows {
  table: string;
  key: string;
  query(keys: string[]): Sql;
}

export interface Reader {
  /** Queries made in one turn of the event loop are sent together. */
  all<Row>(query: Sql): Promise<Row[]>;
}

/**
 * Writes are not awaited: they are sent with the next read or the commit, in order, and one that fails makes the
 * transaction fail. Take locks in one order: tenants, then queues, each by id. A queue's lock covers its endpoint and
 * its deliveries.
 */
export interface Transaction extends Reader {
  /** The rows of these distinct keys, in any order. */
  lock<Row extends object>(source: LockedRows, keys: string[]): Promise<Row[]>;
  run(statement: Sql): void;
  insert<Row>(table: Table<Row>, rows: readonly NoInfer<Row>[]): void;
  /** Finds each row by the table's first column. */
  update<Row>(table: Table<Row>, rows: readonly NoInfer<Row>[]): void;
  /** Wakes the loop that waits on `topic`, once this has committed. */
  wake(topic: Topic): void;
}

export type Topic =
  DispatchGroup | 'wake_times' | 'delayed' | 'unscheduled' | 'health_changes' | 'recoveries' | 'operator_events';

export interface Database extends Reader {
  readonly dialect: Dialect;
  /** Resolves once the commit is synced to disk. `work` may be run again, so it must change nothing outside. */
  transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result>;
  /** Reads from one unchanging view of the store, without holding up writers. */
  snapshot<Result>(work: (reader: Reader) => Promise<Result>): Promise<Result>;
  /** A wake-up can be missed, so listeners also poll. */
  listen(topic: Topic, listener: () => void): void;
  /** The same database, within the share of its connections that one tenant's API requests get; null is the operator. */
  forRequestsOf(tenantId: string | null): Database;
  /** Whether another process of Hookline is connected. Always false on SQLite, which the data folder's lock guards. */
  isUsedByOthers(): Promise<boolean>;
  close(): Promise<void>;
}

/** What each kind of database provides. A query of `requestReader` never delays one of `all`, given a free connection. */
export type Driver = Omit<Database, 'forRequestsOf'> & { requestReader: Reader };

/** The store cannot be opened as it is, and the operator must act. */
export class StoreRefused extends Error {}

/** The store is down, full or out of reach: our trouble, and worth another try. */
export class StoreUnavailable extends Error {
  constructor(cause: Error) {
    super(`The store is not available: ${cause.message || (cause as NodeJS.ErrnoException).code}`, { cause });
  }
}

/**
 * Runs `work`, and then takes the transaction away from it. When one branch of a `Promise.all` throws, the others go
 * on, and their writes would land after the rollback, in no transaction or in somebody else's.
 */
export async function lend<Result>(tx: Transaction, work: (tx: Transaction) => Promise<Result>): Promise<Result> {
  let ended = false;
  const open = () => {
    if (ended) throw new Error('The transaction has ended.');
    return tx;
  };
  try {
    return await work({
      all: (query) => open().all(query),
      lock: (source, keys) => open().lock(source, keys),
      run: (statement) => open().run(statement),
      insert: (table, rows) => open().insert(table, rows),
      update: (table, rows) => open().update(table, rows),
      wake: (topic) => open().wake(topic),
    });
  } finally {
    ended = true;
  }
}

export async function first<Row>(reader: Reader, query: Sql): Promise<Row | undefined> {
  return (await reader.all<Row>(query))[0];
}

export function columnsOf<Row>(table: Table<Row>) {
  return Object.keys(table.columns) as (keyof Row & string)[];
}
