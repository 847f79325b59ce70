// A tenant is closed in one commit, and its rows are then purged in steps.
import type { Event } from '../../../domain/event/event';
import { OPERATOR_TENANT } from '../../../domain/principal';
import type { Database, Reader, Transaction } from '../../database';
import { unindexed } from '../../index-choice';
import { FOR_UPDATE, isOneOf, raw, sql } from '../../sql';
import { findDeliveries } from '../deliveries/deliveries';
import { deleteStaleEventTags } from '../events/event-tags';
import { withSeqs } from '../events/events';
import { countAsCancelled } from '../recoveries/outcomes';
import { AT_ONCE, deleteDeliveries, idsOf } from './removal-steps';
import { deleteRollups, scopes } from './rollups';

/** Each of these rows may hold a thousand deliveries. */
const FAN_OUTS_AT_ONCE = 20;

/** Locks the queues first, so a call that is being recorded adds no row afterwards. */
async function deleteEndpoints(tx: Transaction, ids: string[]): Promise<void> {
  await tx.all(sql`select 1 from endpoint_queues where endpoint_id ${isOneOf(ids)} order by endpoint_id ${FOR_UPDATE}`);
  tx.run(sql`delete from endpoint_queues where endpoint_id ${isOneOf(ids)}`);
  tx.run(sql`delete from endpoints where id ${isOneOf(ids)}`);
  for (const id of ids) deleteRollups(tx, scopes.endpoint(id));
}

/**
 * Ends a tenant at once: its keys stop working, and without queues none of its deliveries can be claimed or recorded.
 * It removes only rows whose number has a limit. Returns the ids of the endpoints that the tenant still had.
 */
export async function closeTenant(tx: Transaction, id: string, now: number): Promise<string[]> {
  const endpointIds = await idsOf(tx, sql`select id from endpoints where tenant_id = ${id} and status <> 'deleted'`);
  await deleteEndpoints(tx, endpointIds);
  tx.run(sql`
    update tenants set deleted_at = ${now}, display_name = null, uid = null, metadata = '{}', contacts = '{}'
    where id = ${id}`);
  tx.run(sql`delete from recoveries where tenant_id = ${id} and status = 'running'`);
  return endpointIds;
}

export const closedTenantIds = (reader: Reader) =>
  idsOf(reader, sql`select id from tenants where deleted_at is not null`);

/** Hookline's own events that tell of a tenant and are not yet erased, which removes their tag. */
export function operatorEventsAbout(reader: Reader, tenantId: string, limit: number) {
  return reader.all<Pick<Event, 'tenant_id' | 'seq' | 'id'>>(sql`
    select tenant_id, seq, event_id as id from event_tags
    where tag = ${tenantId} and ${unindexed('tenant_id')} = ${OPERATOR_TENANT} and type like 'hookline.%' limit ${limit}`);
}

/** Removes some of the rows that a tenant has besides its log. True when there may be more. */
async function purgeRecords(tx: Transaction, id: string): Promise<boolean> {
  const endpointIds = await idsOf(tx, sql`select id from endpoints where tenant_id = ${id} limit ${AT_ONCE}`);
  await deleteEndpoints(tx, endpointIds);
  if (endpointIds.length === AT_ONCE) return true;
  const isOwned = sql`tenant_id = ${id}`;
  const subject = `"tenant_id":${JSON.stringify(id)}`;
  for (const [table, condition, limit] of [
    ['operator_events', sql`replace(data, ${subject}, '') <> data`, AT_ONCE],
    ['api_keys', isOwned, AT_ONCE],
    ['fan_outs', isOwned, FAN_OUTS_AT_ONCE],
    ['alerts', isOwned, AT_ONCE],
    ['recoveries', isOwned, AT_ONCE],
  ] as const) {
    const ids = await idsOf(tx, sql`select id from ${raw(table)} where ${condition} limit ${limit}`);
    if (ids.length > 0) tx.run(sql`delete from ${raw(table)} where id ${isOneOf(ids)}`);
    if (ids.length === limit) return true;
  }
  return false;
}

/** Removes some of a closed tenant's rows, and at last its own. True when there is more. */
export function purgeTenant(db: Database, id: string): Promise<boolean> {
  return db.transaction(async (tx) => {
    const closed = await tx.all(sql`select id from tenants where id = ${id} and deleted_at is not null ${FOR_UPDATE}`);
    if (closed.length === 0) return false;
    if (await purgeRecords(tx, id)) return true;
    const deliveryIds = await idsOf(tx, sql`select id from deliveries where tenant_id = ${id} limit ${AT_ONCE}`);
    await countAsCancelled(tx, await findDeliveries(tx, deliveryIds));
    deleteDeliveries(tx, deliveryIds);
    const events = await tx.all<Pick<Event, 'seq'>>(
      sql`select seq from events where tenant_id = ${id} limit ${AT_ONCE}`,
    );
    const seqs = events.map(({ seq }) => seq);
    tx.run(sql`delete from events where ${withSeqs(id, seqs)}`);
    deleteStaleEventTags(tx, id, seqs);
    if (deliveryIds.length === AT_ONCE || events.length === AT_ONCE) return true;
    deleteRollups(tx, scopes.tenant(id));
    tx.run(sql`delete from tenants where id = ${id}`);
    return false;
  });
}
