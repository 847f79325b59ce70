import { type Event, firstSeqAt } from '../../../domain/event/event';
import { firstIdAt } from '../../../domain/ids';
import type { Database, Reader, Transaction } from '../../database';
import { deleteRollups, scopes } from './rollups';
import { FOR_UPDATE, isOneOf, raw, type Sql, sql } from '../../sql';
import { lockTenantHeads } from '../accounts/tenants';
import { unindexed } from '../../index-choice';
import { findDeliveries } from '../deliveries/deliveries';
import { countAsCancelled } from '../recoveries/outcomes';
import { deleteStaleEventTags } from '../events/event-tags';
import { withSeqs } from '../events/events';

/** Keeps each transaction short, so that sending never waits long for it. */
const AT_ONCE = 500;

const idsOf = async (reader: Reader, query: Sql) => (await reader.all<{ id: string }>(query)).map(({ id }) => id);

function deleteDeliveries(tx: Transaction, ids: string[]): void {
  tx.run(sql`delete from attempts where delivery_id ${isOneOf(ids)}`);
  tx.run(sql`delete from deliveries where id ${isOneOf(ids)}`);
}

/** One step of a walk through the deliveries made before `cutoff`. Returns where to go on from, or null at the end. */
export async function removeEndedDeliveries(db: Database, cutoff: number, afterId = ''): Promise<string | null> {
  const rows = await db.all<{ id: string; ended_at: number | null }>(sql`
    select id, case when stage is null then ended_at end as ended_at from deliveries
    where id > ${afterId} and id < ${firstIdAt('dlv', cutoff)} order by id limit ${AT_ONCE}`);
  const expired = rows.filter(({ ended_at }) => ended_at !== null && ended_at < cutoff).map(({ id }) => id);
  if (expired.length > 0) await db.transaction(async (tx) => deleteDeliveries(tx, expired));
  return rows.length === AT_ONCE ? rows.at(-1)!.id : null;
}

type EventRef = Pick<Event, 'tenant_id' | 'seq'>;

const HAS_NO_DELIVERY = sql`
  not exists (select 1 from deliveries d where d.event_id = events.id and ${unindexed('d.tenant_id')} = events.tenant_id)
  and not exists (select 1 from fan_outs f where f.tenant_id = events.tenant_id)`;

/** The same for events, which go once they have no delivery left. */
export async function removeUnusedEvents(db: Database, cutoff: number, after: EventRef = { seq: 0, tenant_id: '' }) {
  const rows = await db.all<EventRef & { unused: number }>(sql`
    select tenant_id, seq, case when ${HAS_NO_DELIVERY} then 1 else 0 end as unused from events
    where (seq, tenant_id) > (${after.seq}, ${after.tenant_id}) and seq < ${firstSeqAt(cutoff)}
    order by seq, tenant_id limit ${AT_ONCE}`);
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
    alerts: sql`id < ${firstIdAt('alr', cutoff)} and acknowledged_at < ${cutoff} and mail_due_at is null`,
    recoveries: sql`id < ${firstIdAt('rec', cutoff)} and ended_at < ${cutoff}`,
  };
  let more = false;
  for (const [table, condition] of Object.entries(expired)) {
    const ids = await idsOf(db, sql`select id from ${raw(table)} where ${condition} limit ${AT_ONCE}`);
    if (ids.length > 0)
      await db.transaction(async (tx) => tx.run(sql`delete from ${raw(table)} where id ${isOneOf(ids)}`));
    more ||= ids.length === AT_ONCE;
  }
  return more;
}

/**
 * Ends a tenant at once: its keys stop working, and without queues none of its deliveries can be claimed or recorded.
 * Returns its endpoints' ids.
 */
export async function closeTenant(tx: Transaction, id: string, now: number): Promise<string[]> {
  const endpointIds = await idsOf(
    tx,
    sql`select endpoint_id as id from endpoint_queues where tenant_id = ${id} order by ${unindexed('endpoint_id')} ${FOR_UPDATE}`,
  );
  tx.run(sql`update tenants set deleted_at = ${now}, display_name = null, contacts = '{}' where id = ${id}`);
  for (const table of ['api_keys', 'fan_outs', 'endpoint_queues', 'endpoints', 'alerts', 'recoveries'])
    tx.run(sql`delete from ${raw(table)} where tenant_id = ${id}`);
  for (const endpointId of endpointIds) deleteRollups(tx, scopes.endpoint(endpointId));
  return endpointIds;
}

export const closedTenantIds = (reader: Reader) =>
  idsOf(reader, sql`select id from tenants where deleted_at is not null`);

/** Removes some of a closed tenant's deliveries and events, and at last its row. True when there is more. */
export function purgeTenant(db: Database, id: string): Promise<boolean> {
  return db.transaction(async (tx) => {
    const closed = await tx.all(sql`select id from tenants where id = ${id} and deleted_at is not null ${FOR_UPDATE}`);
    if (closed.length === 0) return false;
    const deliveryIds = await idsOf(tx, sql`select id from deliveries where tenant_id = ${id} limit ${AT_ONCE}`);
    await countAsCancelled(tx, await findDeliveries(tx, deliveryIds));
    deleteDeliveries(tx, deliveryIds);
    const events = await tx.all<EventRef>(sql`select seq from events where tenant_id = ${id} limit ${AT_ONCE}`);
    const seqs = events.map(({ seq }) => seq);
    tx.run(sql`delete from events where ${withSeqs(id, seqs)}`);
    deleteStaleEventTags(tx, id, seqs);
    if (deliveryIds.length === AT_ONCE || events.length === AT_ONCE) return true;
    deleteRollups(tx, scopes.tenant(id));
    tx.run(sql`delete from tenants where id = ${id}`);
    return false;
  });
}
