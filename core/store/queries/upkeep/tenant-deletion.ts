// A tenant is closed in one commit, and its rows are then purged in steps.
import type { Event } from '../../../domain/event/event';
import { OPERATOR_TENANT } from '../../../domain/principal';
import type { Database, Reader, Transaction } from '../../database';
import { unindexed } from '../../index-choice';
import { FOR_UPDATE, raw, sql } from '../../sql';
import { findDeliveries } from '../deliveries/deliveries';
import { deleteStaleEventTags } from '../events/event-tags';
import { withSeqs } from '../events/events';
import { countAsCancelled } from '../recoveries/outcomes';
import { AT_ONCE, deleteDeliveries, idsOf } from './removal-steps';
import { deleteRollups, scopes } from './rollups';

/**
 * Ends a tenant at once: its keys stop working, and without queues none of its deliveries can be claimed or recorded.
 * Returns its endpoints' ids.
 */
export async function closeTenant(tx: Transaction, id: string, now: number): Promise<string[]> {
  const endpointIds = await idsOf(
    tx,
    sql`select endpoint_id as id from endpoint_queues where tenant_id = ${id} order by ${unindexed('endpoint_id')} ${FOR_UPDATE}`,
  );
  tx.run(sql`
    update tenants set deleted_at = ${now}, display_name = null, uid = null, metadata = '{}', contacts = '{}'
    where id = ${id}`);
  for (const table of ['api_keys', 'fan_outs', 'endpoint_queues', 'endpoints', 'alerts', 'recoveries'])
    tx.run(sql`delete from ${raw(table)} where tenant_id = ${id}`);
  const subject = `"tenant_id":${JSON.stringify(id)}`;
  tx.run(sql`delete from operator_events where replace(data, ${subject}, '') <> data`);
  for (const endpointId of endpointIds) deleteRollups(tx, scopes.endpoint(endpointId));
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

/** Removes some of a closed tenant's deliveries and events, and at last its row. True when there is more. */
export function purgeTenant(db: Database, id: string): Promise<boolean> {
  return db.transaction(async (tx) => {
    const closed = await tx.all(sql`select id from tenants where id = ${id} and deleted_at is not null ${FOR_UPDATE}`);
    if (closed.length === 0) return false;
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
