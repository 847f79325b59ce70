// Runs on a thread of its own, so that a sync to disk or a long query never looks like a slow receiver.
import { parentPort, workerData } from 'node:worker_threads';
import Libsql from 'libsql';
import { LRUCache } from 'lru-cache';

export interface Statement {
  text: string;
  /** The statement runs once for each list of values. */
  runs: unknown[][];
  reads: boolean;
}

/** The rows of each query, and whether any query changed rows; or the error that stopped the rest. */
export type Reply = { results: unknown[][]; queryWrote: boolean } | { error: { message: string; code: string } };

const db = new Libsql(workerData.path);
const prepared = new LRUCache<string, Libsql.Statement>({ max: 500, memoMethod: (text) => db.prepare(text) });

/** `run` does not finish a statement that gives a row or finds the file locked, and no commit works until it has. */
const LEFT_UNDER_WAY_BY_RUN = /^(pragma|begin)/;

/** After a failed write, nothing may run until the rollback: SQLite may have ended the transaction by itself. */
let failure: Reply | null = null;

function runEach(statement: Libsql.Statement, runs: unknown[][]): void {
  for (const values of runs) statement.run(values);
}

const totalChanges = () => (prepared.memo('select total_changes() as count').get() as { count: number }).count;

function execute(statements: Statement[]): Reply {
  if (statements[0]?.text === 'rollback') {
    failure = null;
    if (db.inTransaction) db.exec('rollback');
    return { results: [], queryWrote: false };
  }
  if (failure) return failure;
  const wasInTransaction = db.inTransaction;
  const results: unknown[][] = [];
  let queryWrote = false;
  function query(text: string, values: unknown[]): void {
    const changesBefore = totalChanges();
    results.push(prepared.memo(text).all(values));
    queryWrote ||= totalChanges() !== changesBefore;
  }
  try {
    for (const { text, runs, reads } of statements) {
      if (reads) query(text, runs[0]!);
      else if (LEFT_UNDER_WAY_BY_RUN.test(text)) db.exec(text);
      else runEach(prepared.memo(text), runs);
    }
    return { results, queryWrote };
  } catch (error) {
    // A statement that has failed is not reset, and would fail again.
    prepared.clear();
    const { message, code } = error as Error & { code: string };
    const reply = { error: { message, code } };
    if (wasInTransaction || statements[0]!.text.startsWith('begin')) failure = reply;
    return reply;
  }
}

parentPort!.on('message', (statements: Statement[] | 'close') => {
  if (statements !== 'close') return parentPort!.postMessage(execute(statements));
  db.close();
  parentPort!.close();
});
