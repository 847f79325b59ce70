// The relay's queries on the application's own database.
import { type Client, escapeIdentifier } from 'pg';
import { MAX_BATCH_BYTES, MAX_BATCH_EVENTS, MAX_EVENT_BYTES } from '../../core/domain/event/event';
import { OUTBOX } from './outbox-sql';

export interface OutboxRow {
  position: string;
  /** Random, so that no other row of any outbox has it. */
  row_key: string;
  /** Times are RFC 3339. */
  created_at: string;
  tenant_id: string | null;
  type: string;
  /** Null when it is over an event's limit, and so was not read. */
  data: string | null;
  id: string | null;
  occurred_at: string | null;
  contains_pii: boolean | null;
  ordering_key: string | null;
  tags: string[] | null;
}

export interface Refusal {
  position: string;
  reason: string;
}

/** The database ends the session of a relay that has held the lock this long in silence, and another takes over. */
const FROZEN_AFTER = '1min';

// The lock lets one relay work at a time, which keeps the order. Under read committed, the select that follows it sees
// what the last holder deleted.
const beginIn = (schema: string | null) => `
  begin isolation level read committed;
  ${schema === null ? '' : `set local search_path = ${escapeIdentifier(schema)};`}
  set local idle_in_transaction_session_timeout = '${FROZEN_AFTER}';
  select pg_advisory_xact_lock(hashtext('${OUTBOX}'), '${OUTBOX}'::regclass::oid::int)`;

// It keeps no cursor, as a transaction that commits late adds rows behind positions that were already published.
const OLDEST_ROWS = `
  select position::text, row_key, to_json(created_at) as created_at, tenant_id, type, id, contains_pii, ordering_key, tags,
    to_json(occurred_at) as occurred_at, case when data_bytes <= ${MAX_EVENT_BYTES} then data::text end as data
  from (
    select *, sum(least(data_bytes, ${MAX_EVENT_BYTES})) over (order by position) as bytes_so_far
    from (select * from ${OUTBOX} where refused_at is null order by position limit ${MAX_BATCH_EVENTS}) oldest
  ) batch
  where bytes_so_far <= ${MAX_BATCH_BYTES / 2} order by batch.position`;

const SET_ASIDE = `
  update ${OUTBOX} set refused_at = now(), refused_reason = refusal.reason
  from json_to_recordset($1) as refusal(position bigint, reason text) where ${OUTBOX}.position = refusal.position`;

/**
 * Hands the oldest rows to `publish`, then deletes them, except for those that it refused. Gives how many there were.
 * If this fails at any point, the rows stay and are published again under the same ids. Close the client then.
 */
export async function drainBatch(
  client: Client,
  schema: string | null,
  publish: (rows: OutboxRow[]) => Promise<Refusal[]>,
): Promise<number> {
  await client.query(beginIn(schema));
  const { rows } = await client.query<OutboxRow>(OLDEST_ROWS);
  if (rows.length > 0) {
    const refusals = await publish(rows);
    if (refusals.length > 0) await client.query(SET_ASIDE, [JSON.stringify(refusals)]);
    const positions = rows.map((row) => row.position);
    await client.query(`delete from ${OUTBOX} where position = any($1) and refused_at is null`, [positions]);
  }
  await client.query('commit');
  return rows.length;
}
