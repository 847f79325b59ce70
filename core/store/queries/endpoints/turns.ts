import type { DispatchGroup } from '../../../domain/endpoint/queue';
import { type Database, first, type Reader, type Transaction } from '../../database';
import { sql } from '../../sql';

const endpointIdsOf = (rows: { endpoint_id: string }[]) => rows.map((row) => row.endpoint_id);

/** The next tenants with a queue in the group. It takes one step in an index for each, however many queues they have. */
export async function tenantsInGroup(reader: Reader, group: DispatchGroup, after: string, limit: number) {
  const rows = await reader.all<{ tenant_id: string }>(sql`
    with recursive found (tenant_id, number) as (
      select (select min(tenant_id) from endpoint_queues where dispatch_group = ${group} and tenant_id > ${after}), 1
      union all
      select (
        select min(q.tenant_id) from endpoint_queues q where q.dispatch_group = ${group} and q.tenant_id > found.tenant_id
      ), number + 1 from found where found.tenant_id is not null and number < ${limit}
    ) select tenant_id from found where tenant_id is not null`);
  return rows.map((row) => row.tenant_id);
}

/** The endpoints of one tenant that have waited longest for a turn. */
export async function queuesInGroup(reader: Reader, group: DispatchGroup, tenantId: string, limit: number) {
  return endpointIdsOf(
    await reader.all(sql`
      select endpoint_id from endpoint_queues where dispatch_group = ${group} and tenant_id = ${tenantId}
      order by turn_at limit ${limit}`),
  );
}

/**
 * Those of the queues that no other worker is giving a turn, which are then ours until the commit. `skip locked` on the
 * queues' rows would also skip a busy endpoint for as long as its publishers keep its row locked.
 */
export async function reserveTurns({ dialect }: Database, tx: Transaction, endpointIds: string[]): Promise<string[]> {
  if (dialect === 'sqlite') return endpointIds;
  return endpointIdsOf(
    await tx.all(sql`
      select value as endpoint_id from json_array_elements_text(cast(${JSON.stringify(endpointIds)} as json))
      where pg_try_advisory_xact_lock(hashtextextended(value, 0))`),
  );
}

export async function queuesToWake(reader: Reader, now: number, limit: number) {
  return endpointIdsOf(
    await reader.all(
      sql`select endpoint_id from endpoint_queues where wake_at <= ${now} order by wake_at limit ${limit}`,
    ),
  );
}

export async function nextWakeAt(reader: Reader): Promise<number | null> {
  const query = sql`select min(wake_at) as at from endpoint_queues where wake_at is not null`;
  return (await first<{ at: number | null }>(reader, query))!.at;
}
