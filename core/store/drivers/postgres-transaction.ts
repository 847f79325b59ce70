// Connections are in pipeline mode: a statement goes out without waiting for the results of those before it.
import { DatabaseError } from 'pg';
import { columnsOf, lend, StoreUnavailable, type Table, type Topic, type Transaction } from '../database';
import { compile, type Sql } from '../sql';

/**
 * Sends one statement on one connection, and gives its rows. A statement that only finds rows by their primary key is
 * `reusable`: one plan suits all its values, so it may be prepared once. Others are planned for their values each time.
 */
export type Send = <Row>(text: string, params?: unknown[], reusable?: boolean) => Promise<Row[]>;

/** The classes of SQLSTATE for a lost connection, a refused login, a full disk, a shutdown or a standby. */
const TROUBLE = /^(08|25006|25P03|28|3D|40|53|55P03|57|58)/;

/** A fault in the statement stays as it is. Anything else means that the store is unavailable. */
export function rethrow(error: Error): never {
  throw error instanceof DatabaseError && !TROUBLE.test(error.code ?? '') ? error : new StoreUnavailable(error);
}

function sendQuery<Row>(send: Send, query: Sql, reusable = false): Promise<Row[]> {
  const { text, params } = compile(query, 'postgres');
  return send(text, params, reusable);
}

/** Any number of rows as one array for each column, so that one statement writes them all. */
function unnested<Row>(table: Table<Row>, rows: readonly Row[]) {
  const columns = columnsOf(table);
  const arrays = columns.map((column, at) => `$${at + 1}::${table.columns[column]}[]`);
  return { source: `unnest(${arrays}) as given (${columns})`, values: columns.map((it) => rows.map((row) => row[it])) };
}

/** One query in a transaction of its own, in one round trip. */
export async function readOnce<Row>(send: Send, begin: string, query: Sql): Promise<Row[]> {
  const sent = [send(begin), sendQuery<Row>(send, query), send('commit')] as const;
  await Promise.allSettled(sent);
  for (const statement of sent) await statement.catch(rethrow);
  return sent[1];
}

export async function transact<Result>(send: Send, begin: string, work: (tx: Transaction) => Promise<Result>) {
  const topics = new Set<Topic>();
  let firstError: Error | null = null;
  const note = (error: Error) => void (firstError ??= error);
  const write = (text: string, values?: unknown[]) => send(text, values, values !== undefined).catch(note);
  const read = <Row>(query: Sql, reusable: boolean) =>
    sendQuery<Row>(send, query, reusable).catch((error) => rethrow((firstError ??= error)));
  const tx: Transaction = {
    all: (query) => read(query, false),
    lock: (source, keys) => read(source.query(keys), true),
    run: (statement) => void sendQuery(send, statement).catch(note),
    insert(table, rows) {
      if (rows.length === 0) return;
      const { source, values } = unnested(table, rows);
      void write(`insert into ${table.name} (${columnsOf(table)}) select * from ${source}`, values);
    },
    update(table, rows) {
      if (rows.length === 0) return;
      const { source, values } = unnested(table, rows);
      const [key, ...columns] = columnsOf(table);
      const assignments = columns.map((column) => `${column} = given.${column}`);
      void write(`update ${table.name} t set ${assignments} from ${source} where t.${key} = given.${key}`, values);
    },
    wake: (topic) => void topics.add(topic),
  };

  void write(begin);
  const result = await lend(tx, work).catch(async (error) => {
    await write('rollback');
    throw error;
  });
  // After a failed statement, PostgreSQL takes a commit for a rollback and reports no error of its own.
  await write('commit');
  if (firstError) rethrow(firstError);
  return { result, topics };
}
