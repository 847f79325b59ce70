// A pooler in transaction mode, such as PgBouncer, may give each transaction another backend. So settings are made with
// SET LOCAL, and locks end with their transaction. Only prepared statements and LISTEN need a session, and behind a
// pooler neither is used.
import { hash, randomUUID } from 'node:crypto';
import { type ClientBase, escapeIdentifier } from 'pg';
import { PLANNER_SETTINGS } from './postgres-planner';

/** A process that is frozen in a transaction must not hold its locks for ever. */
const IDLE_LIMIT = `set local idle_in_transaction_session_timeout = '30s'`;

/** The statements that begin each kind of transaction. */
export function beginnings(schema: string | null) {
  const settings = [...PLANNER_SETTINGS, ...(schema ? [`search_path = ${escapeIdentifier(schema)}`] : [])];
  const set = settings.map((setting) => `set local ${setting}`).join('; ');
  return {
    read: `begin isolation level read committed; ${set}`,
    write: `begin isolation level read committed; ${set}; ${IDLE_LIMIT}`,
    // A snapshot holds no row locks, so its reader may take its time.
    snapshot: `begin isolation level repeatable read read only; ${set}; set local idle_in_transaction_session_timeout = 0`,
  };
}

/** Every statement begins with a comment that starts so, by which it is recognised in `pg_stat_activity`. */
export const LABEL_START = '/* hookline ';

/** The start of the labels of all processes that use this schema. */
export const labelStartOf = (schema: string | null) =>
  `${LABEL_START}${hash('sha256', schema ?? 'public').slice(0, 8)} `;

/** The comment for the statements of one connection. */
export const newLabel = (schema: string | null) => `${labelStartOf(schema)}${randomUUID()} */ `;

/** A server greets a client with the id of its backend. A pooler has none to give yet, and makes a number up. */
export async function isThroughPooler(client: ClientBase): Promise<boolean> {
  const { rows } = await client.query<{ pid: number }>('select pg_backend_pid() as pid');
  return rows[0]!.pid !== (client as ClientBase & { processID: number }).processID;
}
