import { DatabaseError, Pool, type PoolClient, type QueryConfig, type QueryResult, types } from 'pg';
import {
  columnsOf,
  type Database,
  lend,
  StoreUnavailable,
  type Table,
  type Topic,
  type Transaction,
} from '../database';
import { createWakeUps } from './postgres-wake-ups';
import { createWatchdog } from './postgres-watchdog';
import { StoreRefused } from '../migrations/migrate';
import { compile, type Sql } from '../sql';

// Every query is written for an index. A plan made while a table was empty would scan it, and be kept as it grows.
const SESSION = `
  set enable_seqscan = off; set enable_hashjoin = off; set enable_mergejoin = off; set enable_bitmapscan = off;
  set enable_sort = off; set enable_incremental_sort = off; set jit = off;
  set idle_in_transaction_session_timeout = '30s'; select pg_backend_pid() as pid`;

/** A snapshot holds no row locks, so its reader may take its time. */
const BEGIN_SNAPSHOT = `
  begin isolation level repeatable read read only; set local idle_in_transaction_session_timeout = 0`;

const CONNECT_TIMEOUT_MS = 5000;
const MOST_PREPARED = 500;
const DEADLOCK = '40P01';
/** The classes of SQLSTATE for a lost connection, a refused login, a full disk, a shutdown or a standby. */
const TROUBLE = /^(08|25006|25P03|28|3D|40|53|55P03|57|58)/;

const preparedNames = new Map<string, string>();

function prepared(text: string, values: unknown[]): QueryConfig {
  if (!preparedNames.has(text) && preparedNames.size < MOST_PREPARED) preparedNames.set(text, `s${preparedNames.size}`);
  return { name: values.length > 0 ? preparedNames.get(text) : undefined, text, values };
}

function rethrow(error: Error): never {
  throw error instanceof DatabaseError && !TROUBLE.test(error.code ?? '') ? error : new StoreUnavailable(error);
}

function send(client: Pool | PoolClient, query: Sql) {
  const { text, params } = compile(query, 'postgres');
  return client.query(prepared(text, params));
}

/** Any number of rows as one array a column, so that one prepared statement writes them all. */
function unnested<Row>(table: Table<Row>, rows: readonly Row[]) {
  const columns = columnsOf(table);
  const arrays = columns.map((column, at) => `$${at + 1}::${table.columns[column]}[]`);
  return { source: `unnest(${arrays}) as given (${columns})`, values: columns.map((it) => rows.map((row) => row[it])) };
}

/** The client is in pipeline mode: statements go out without waiting for the answers to those before. */
async function transact<Result>(client: PoolClient, begin: string, work: (tx: Transaction) => Promise<Result>) {
  const topics = new Set<Topic>();
  let firstError: Error | null = null;
  const note = (error: Error) => void (firstError ??= error);
  const write = (text: string, values: unknown[] = []) => client.query(prepared(text, values)).catch(note);
  const tx: Transaction = {
    all: (query) =>
      send(client, query).then(
        ({ rows }) => rows,
        (error) => rethrow((firstError ??= error)),
      ),
    lock: (source, keys) => tx.all(source.query(keys)),
    run: (statement) => void send(client, statement).catch(note),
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
  // After a failed statement PostgreSQL answers a commit by rolling back, with no error of its own.
  await write('commit');
  if (firstError) rethrow(firstError);
  return { result, topics };
}

export async function openPostgres(connectionString: string): Promise<Database> {
  const config = {
    connectionString,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    application_name: 'hookline',
  };
  const getTypeParser = (oid: number) =>
    oid === types.builtins.INT8 || oid === types.builtins.NUMERIC ? Number : types.getTypeParser(oid);
  const pool = new Pool({ ...config, max: 10, pipeline: true, types: { getTypeParser } } as object);
  // A broken connection fails its queries, and the pool drops it. Unheard, the event would end the process.
  pool.on('error', () => {});
  const watchdog = createWatchdog(config);
  pool.on('connect', (client) => {
    client.on('error', () => {});
    const results = client.query(SESSION) as Promise<unknown> as Promise<QueryResult<{ pid: number }>[]>;
    watchdog.watch(
      client,
      results.then((all) => all.at(-1)!.rows[0]!.pid),
    );
  });
  const wakeUps = createWakeUps(config, pool);
  async function close(): Promise<void> {
    wakeUps.close();
    await pool.end();
    watchdog.close();
  }

  try {
    const [{ server_encoding }] = (await pool.query('show server_encoding').catch(rethrow)).rows;
    if (!['UTF8', 'SQL_ASCII'].includes(server_encoding)) {
      throw new StoreRefused(
        `The database's encoding is ${server_encoding}, which cannot hold every event. Create it with ENCODING 'UTF8'.`,
      );
    }
  } catch (error) {
    await close();
    throw error;
  }

  async function run<Result>(
    begin: string,
    work: (tx: Transaction) => Promise<Result>,
    triesLeft = 3,
  ): Promise<Result> {
    const client = await pool.connect().catch(rethrow);
    try {
      const { result, topics } = await transact(client, begin, work);
      client.release();
      for (const topic of topics) wakeUps.send(topic);
      return result;
    } catch (error) {
      client.release(error instanceof StoreUnavailable);
      const deadlocked = error instanceof StoreUnavailable && (error.cause as DatabaseError).code === DEADLOCK;
      if (deadlocked && triesLeft > 1) return run(begin, work, triesLeft - 1);
      throw error;
    }
  }

  return {
    dialect: 'postgres',
    all: (query) => send(pool, query).then(({ rows }) => rows, rethrow),
    transaction: (work) => run('begin isolation level read committed', work),
    snapshot: (work) => run(BEGIN_SNAPSHOT, work, 1),
    listen: wakeUps.listen,
    close,
  };
}
