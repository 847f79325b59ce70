import type { Delivery } from '../../../domain/delivery/delivery';
import type { Reader, Transaction } from '../../database';
import { leading } from '../../index-choice';
import { isOneOf, sql } from '../../sql';

/** An endpoint's next pending deliveries, oldest first. */
export function pendingAfter(reader: Reader, endpointId: string, afterId: string, limit: number) {
  const lead = leading('endpoint_id', endpointId);
  return reader.all<Pick<Delivery, 'id' | 'stage'>>(sql`
    select id, stage from deliveries
    where ${lead.condition} and status = 'pending' and status <> 'delivered' and id > ${afterId}
    order by ${lead.order(sql`asc`)} id limit ${limit}`);
}

/** Gives deliveries their events' ordering keys, or takes them away. Blocked ones are queued, to be judged anew. */
export function setOrderingKeys(tx: Transaction, ids: string[], isOrdered: boolean): void {
  const eventsKey = sql`
    select e.ordering_key from events e where e.tenant_id = deliveries.tenant_id and e.seq = deliveries.event_seq`;
  const key = isOrdered ? sql`case when replay_of is null then coalesce((${eventsKey}), '') end` : sql`null`;
  tx.run(sql`update deliveries set ordering_key = ${key} where id ${isOneOf(ids)}`);
  tx.run(sql`update deliveries set stage = 'queued' where id ${isOneOf(ids)} and stage = 'blocked'`);
}

export async function endpointsBeingReordered(reader: Reader, limit: number): Promise<string[]> {
  const rows = await reader.all<{ endpoint_id: string }>(
    sql`select endpoint_id from endpoint_queues where reordered_through is not null limit ${limit}`,
  );
  return rows.map((row) => row.endpoint_id);
}
