import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DatabaseError, PoolClient } from 'pg';
import { type Driver, first, StoreUnavailable, type Transaction } from '../database';
import { allOf, type Sql, sql } from '../sql';
import { openPool } from './postgres-pool';
import { beginnings, LABEL_START, labelStartOf, newLabel } from './postgres-session';
import { readOnce, rethrow, type Send, transact } from './postgres-transaction';
import { readPostgresUrl } from './postgres-url';
import { createWakeUps, pollForWakeUps } from './postgres-wake-ups';
import { createWatchdog } from './postgres-watchdog';

const DEADLOCK = '40P01';
const TRIES = 3;
/** A worker queries at least once a second. */
const WATCH_FOR_OTHERS_MS = 2500;

/** A pooler keeps backends open after their clients have gone, so behind one only those count that are seen to work. */
async function isUsedByOthers(tx: Transaction, schema: string | null, isPooled: boolean): Promise<boolean> {
  if (isPooled) await sleep(WATCH_FOR_OTHERS_MS);
  const isHookline = allOf(
    sql`starts_with(query, ${labelStartOf(schema)}) or application_name = 'hookline' and not starts_with(query, ${LABEL_START})`,
  );
  const isAtWork = sql`(state <> 'idle' or state_change > transaction_timestamp())`;
  const other = await first(
    tx,
    sql`
      select pid from pg_stat_activity
      where datname = current_database() and pid <> pg_backend_pid() and ${allOf(isHookline, isPooled && isAtWork)}`,
  );
  return other !== undefined;
}

export async function openPostgres(databaseUrl: string, connections: number): Promise<Driver> {
  const url = readPostgresUrl(databaseUrl);
  const { pool, config, isPooled } = await openPool(url, connections);
  const begin = beginnings(url.schema);
  const watchdog = createWatchdog(config);
  const labels = new WeakMap<PoolClient, string>();

  function labelOf(client: PoolClient): string {
    if (!labels.has(client)) {
      labels.set(client, newLabel(url.schema));
      watchdog.watch(client, labels.get(client)!);
    }
    return labels.get(client)!;
  }

  async function withConnection<Result>(use: (send: Send) => Promise<Result>): Promise<Result> {
    const client = await pool.connect().catch(rethrow);
    const label = labelOf(client);
    try {
      const result = await use(async (text, values, reusable) => {
        const name = reusable && !isPooled ? hash('sha256', text, 'base64url') : undefined;
        return (await client.query({ name, text: label + text, values })).rows;
      });
      client.release();
      return result;
    } catch (error) {
      client.release(error instanceof StoreUnavailable);
      throw error;
    }
  }

  const wakeUps = isPooled
    ? pollForWakeUps()
    : createWakeUps(config, newLabel(url.schema), (statement) =>
        withConnection((send) => send(statement).catch(rethrow)),
      );

  async function run<Result>(
    beginning: string,
    work: (tx: Transaction) => Promise<Result>,
    tries: number,
  ): Promise<Result> {
    try {
      const { result, topics } = await withConnection((send) => transact(send, beginning, work));
      for (const topic of topics) wakeUps.send(topic);
      return result;
    } catch (error) {
      const deadlocked = error instanceof StoreUnavailable && (error.cause as DatabaseError).code === DEADLOCK;
      if (deadlocked && tries > 1) return run(beginning, work, tries - 1);
      throw error;
    }
  }

  const all = <Row>(query: Sql) => withConnection((send) => readOnce<Row>(send, begin.read, query));

  return {
    dialect: 'postgres',
    all,
    requestReader: { all },
    transaction: (work) => run(begin.write, work, TRIES),
    snapshot: (work) => run(begin.snapshot, work, 1),
    listen: wakeUps.listen,
    isUsedByOthers: () => run(begin.write, (tx) => isUsedByOthers(tx, url.schema, isPooled), 1),
    async close() {
      wakeUps.close();
      await pool.end();
      watchdog.close();
    },
  };
}
