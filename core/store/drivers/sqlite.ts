import { EventEmitter } from 'node:events';
import { columnsOf, type Driver, lend, StoreUnavailable, type Table, type Topic, type Transaction } from '../database';
import { compile } from '../sql';
import { SqliteConnection } from './sqlite-connection';
import { openReader, ReaderPool } from './sqlite-readers';
import { RowCache } from './sqlite-row-cache';

const WRITER_PRAGMAS = [
  'journal_mode = wal',
  'synchronous = full',
  // On macOS a plain fsync leaves the data in the drive's cache. Other systems ignore these two.
  'fullfsync = on',
  'checkpoint_fullfsync = on',
  'cache_size = -16000',
  'temp_store = memory',
  'wal_autocheckpoint = 8000',
  'journal_size_limit = 67108864',
  // Erased payloads must not linger in free pages.
  'secure_delete = on',
];

/** Bounds how long the first transaction of a group waits for those that share its commit. */
const MOST_IN_A_GROUP = { transactions: 8, writes: 1000 };

interface Waiting {
  work: (tx: Transaction) => Promise<unknown>;
  resolve: (result: never) => void;
  reject: (error: unknown) => void;
  /** It was in a group in which a statement failed, and now gets a commit of its own. */
  suspect?: true;
}

function transactionOn(writer: SqliteConnection, cache: RowCache, topics: Set<Topic>): Transaction {
  const writeEach = <Row>(text: string, columns: (keyof Row)[], rows: readonly Row[]) => {
    if (rows.length === 0) return;
    const runs = rows.map((row) => columns.map((column) => row[column]));
    writer.write(text, runs);
  };
  return {
    all: (query) => writer.all(query),
    lock: (source, keys) => cache.get(source, keys, (unknown) => writer.all(source.query(unknown))),
    run(statement) {
      const { text, params } = compile(statement, 'sqlite');
      cache.clear();
      writer.write(text, [params]);
    },
    insert<Row>(table: Table<Row>, rows: readonly Row[]) {
      const columns = columnsOf(table);
      writeEach(`insert into ${table.name} (${columns}) values (${columns.map(() => '?')})`, columns, rows);
    },
    update<Row>(table: Table<Row>, rows: readonly Row[]) {
      const [key] = columnsOf(table);
      const columns = cache.update(table, rows);
      if (columns.length === 0) return;
      const assignments = columns.map((column) => `${column} = ?`);
      writeEach(`update ${table.name} set ${assignments} where ${key} = ?`, [...columns, key!], rows);
    },
    wake: (topic) => void topics.add(topic),
  };
}

/** One writer, whose waiting transactions share a commit, and readers that never wait for it. */
export async function openSqlite(path: string): Promise<Driver> {
  const cache = new RowCache();
  const writer = new SqliteConnection(path, WRITER_PRAGMAS, () => cache.clear());
  const reader = openReader(path);
  const requestReader = new ReaderPool(path);
  async function close(): Promise<void> {
    await Promise.all([reader.close(), requestReader.close()]);
    // The last connection to close empties the write-ahead log, which may hold pages from before an erasure.
    await writer.close();
  }
  await writer.flush().catch(async (error) => {
    await close();
    throw error;
  });
  const listeners = new EventEmitter();
  const waiting: Waiting[] = [];
  let draining: Promise<void> | null = null;

  /** No member learns its outcome before the commit, since it may have read what an earlier one wrote. */
  async function commitGroup(): Promise<void> {
    const group: Waiting[] = [];
    const afterCommit: (() => void)[] = [];
    const writesBefore = writer.writes;
    const hasRoom = () =>
      !group[0]!.suspect &&
      group.length < MOST_IN_A_GROUP.transactions &&
      writer.writes - writesBefore < MOST_IN_A_GROUP.writes;
    writer.write('begin immediate');
    do {
      const member = waiting.shift()!;
      const topics = new Set<Topic>();
      // For the first member, the transaction itself is the point to roll back to.
      const isFirst = group.push(member) === 1;
      if (!isFirst) writer.write('savepoint member');
      try {
        const result = await lend(transactionOn(writer, cache, topics), member.work);
        afterCommit.push(() => {
          member.resolve(result as never);
          for (const topic of topics) listeners.emit(topic);
        });
      } catch (error) {
        cache.clear();
        if (isFirst) return writer.rollback().then(() => member.reject(error));
        writer.write('rollback to member');
        afterCommit.push(() => member.reject(error));
      }
      if (!isFirst) writer.write('release member');
    } while (waiting.length > 0 && hasRoom());
    try {
      writer.write('commit');
      await writer.flush();
    } catch (error) {
      cache.clear();
      await writer.rollback();
      if (group.length === 1 || error instanceof StoreUnavailable) for (const { reject } of group) reject(error);
      else waiting.unshift(...group.map((member) => ({ ...member, suspect: true as const })));
      return;
    }
    const tellAll = () => afterCommit.forEach((tell) => tell());
    // The next group goes to the thread first, to be written while this one's callers are busy with their results.
    if (waiting.length > 0) setImmediate(tellAll);
    else tellAll();
  }

  async function drain(): Promise<void> {
    while (waiting.length > 0) await commitGroup();
    draining = null;
  }

  return {
    dialect: 'sqlite',
    all: (query) => reader.all(query),
    requestReader,
    transaction: (work) =>
      new Promise((resolve, reject) => {
        waiting.push({ work, resolve, reject });
        draining ??= Promise.resolve().then(drain);
      }),
    async snapshot(work) {
      const connection = new SqliteConnection(path, ['query_only = on']);
      connection.write('begin');
      return work(connection).finally(() => connection.close());
    },
    listen: (topic, listener) => void listeners.on(topic, listener),
    isUsedByOthers: async () => false,
    async close() {
      await draining;
      await close();
    },
  };
}
