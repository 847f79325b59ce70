// Removes what is older than a cutoff. Each function is one bounded step.
import { MINUTE } from '../../../domain/duration';
import { type Event, firstSeqAt } from '../../../domain/event/event';
import { firstIdAt } from '../../../domain/ids';
import type { Database } from '../../database';
import { unindexed } from '../../index-choice';
import { FOR_UPDATE, isOneOf, type Sql, sql } from '../../sql';
import { lockTenantHeads } from '../accounts/tenants';
import { deleteStaleEventTags } from '../events/event-tags';
import { IS_REDATED } from '../events/event-times';
import { withSeqs } from '../events/events';
import { AT_ONCE, deleteDeliveries, idsOf, removeSome } from './removal-steps';
import { deleteRollups, scopes } from './rollups';

/** One step of a walk through the deliveries made before `cutoff`. Returns where to go on from, or null at the end. */
export async function removeEndedDeliveries(db: Database, cutoff: number, afterId = ''): Promise<string | null> {
  const rows = await db.all<{ id: string; ended_at: number | null }>(sql`
    select id, case when stage is null then ended_at end as ended_at from deliveries
    where id > ${afterId} and id < ${firstIdAt('dlv', cutoff)} order by id limit ${AT_ONCE}`);
  const expired = rows.filter(({ ended_at }) => ended_at !== null && ended_at < cutoff).map(({ id }) => id);
  if (expired.length > 0) await db.transaction(async (tx) => deleteDeliveries(tx, expired));
  return rows.length === AT_ONCE ? rows.at(-1)!.id : null;
}

type EventRef = Pick<Event, 'tenant_id' | 'seq' | 'created_at'>;

const HAS_NO_DELIVERY = sql`
  not exists (select 1 from deliveries d where d.event_id = events.id and ${unindexed('d.tenant_id')} = events.tenant_id)
  and not exists (select 1 from fan_outs f where f.tenant_id = events.tenant_id)`;

const FIRST_EVENT: EventRef = { created_at: 0, seq: 0, tenant_id: '' };

/** The same for events, which go once they have no delivery left. */
export function removeUnusedEvents(db: Database, cutoff: number, after = FIRST_EVENT): Promise<EventRef | null> {
  const range = sql`(seq, tenant_id) > (${after.seq}, ${after.tenant_id}) and seq < ${firstSeqAt(cutoff)}`;
  return removeEventsAmong(db, sql`${range} order by seq, tenant_id`);
}

/** The same for those that are older than their `seq` says, because the clock was set back. */
export function removeRedatedEvents(db: Database, cutoff: number, after = FIRST_EVENT): Promise<EventRef | null> {
  const position = sql`(${after.created_at}, ${after.seq}, ${after.tenant_id})`;
  const range = sql`${IS_REDATED} and (created_at, seq, tenant_id) > ${position} and created_at < ${cutoff}`;
  return removeEventsAmong(db, sql`${range} order by created_at, seq, tenant_id`);
}

async function removeEventsAmong(db: Database, orderedRange: Sql): Promise<EventRef | null> {
  const rows = await db.all<EventRef & { unused: number }>(sql`
    select tenant_id, seq, created_at, case when ${HAS_NO_DELIVERY} then 1 else 0 end as unused from events
    where ${orderedRange} limit ${AT_ONCE}`);
  const unused = rows.filter((row) => row.unused);
  const tenantIds = [...new Set(unused.map((row) => row.tenant_id))];
  if (unused.length > 0) {
    await db.transaction(async (tx) => {
      // A replay holds its tenant's lock, so none can be adding a delivery of these events.
      await lockTenantHeads(tx, tenantIds);
      for (const tenantId of tenantIds) {
        const seqs = unused.filter((row) => row.tenant_id === tenantId).map((row) => row.seq);
        tx.run(sql`delete from events where ${withSeqs(tenantId, seqs)} and ${HAS_NO_DELIVERY}`);
        deleteStaleEventTags(tx, tenantId, seqs);
      }
    });
  }
  return rows.length === AT_ONCE ? rows.at(-1)! : null;
}

/** Removes some of what else has had its time. True when there may be more. */
export async function removeExpiredRecords(db: Database, cutoff: number, now: number): Promise<boolean> {
  const expired = {
    rollups: sql`expires_at < ${now}`,
    api_keys: sql`portal = 1 and expires_at < ${Math.min(cutoff, now)}`,
    alerts: sql`id < ${firstIdAt('alr', cutoff)} and coalesce(acknowledged_at, updated_at) < ${cutoff} and mail_due_at is null`,
    poll_tests: sql`expires_at < ${now - MINUTE}`,
    recoveries: sql`id < ${firstIdAt('rec', cutoff)} and ended_at < ${cutoff}`,
  };
  let more = false;
  for (const [table, condition] of Object.entries(expired)) more = (await removeSome(db, table, condition)) || more;
  return more;
}

/** A deleted endpoint's row goes once nothing refers to it, and its workflow has been told. True when there may be more. */
export async function removeDeletedEndpoints(db: Database, cutoff: number): Promise<boolean> {
  const isUnused = sql`
    status = 'deleted' and status_changed_at < ${cutoff}
    and (select 1 from deliveries d where d.endpoint_id = endpoints.id limit 1) is null
    and (select 1 from alerts a where a.endpoint_id = endpoints.id limit 1) is null
    and (select 1 from recoveries r where r.endpoint_id = endpoints.id limit 1) is null
    and (select 1 from fan_outs f where f.tenant_id = endpoints.tenant_id limit 1) is null
    and (select signal_at from endpoint_queues q where q.endpoint_id = endpoints.id) is null`;
  const found = await idsOf(db, sql`select id from endpoints where ${isUnused} limit ${AT_ONCE}`);
  if (found.length === 0) return false;
  await db.transaction(async (tx) => {
    // A queue's lock covers its endpoint.
    await tx.all(
      sql`select 1 from endpoint_queues where endpoint_id ${isOneOf(found)} order by endpoint_id ${FOR_UPDATE}`,
    );
    const ids = await idsOf(tx, sql`delete from endpoints where id ${isOneOf(found)} and ${isUnused} returning id`);
    tx.run(sql`delete from endpoint_queues where endpoint_id ${isOneOf(ids)}`);
    for (const id of ids) deleteRollups(tx, scopes.endpoint(id));
  });
  return found.length === AT_ONCE;
}
