import type { TurnClass } from '../../../domain/endpoint/queue';
import { first, type Reader } from '../../database';
import { sql } from '../../sql';

/** The next tenants with a queue in line. It takes one step in an index for each, however many queues they have. */
export async function tenantsInLine(reader: Reader, turnClass: TurnClass, after: string, limit: number) {
  const rows = await reader.all<{ tenant_id: string }>(sql`
    with recursive line (tenant_id, place) as (
      select (select min(tenant_id) from endpoint_queues where turn_class = ${turnClass} and tenant_id > ${after}), 1
      union all
      select (select min(l.tenant_id) from endpoint_queues l where l.turn_class = ${turnClass} and l.tenant_id > line.tenant_id), place + 1
      from line where line.tenant_id is not null and place < ${limit}
    ) select tenant_id from line where tenant_id is not null`);
  return rows.map((row) => row.tenant_id);
}

/** The endpoints of one tenant that have waited longest. */
export async function queuesInLine(reader: Reader, turnClass: TurnClass, tenantId: string, limit: number) {
  const rows = await reader.all<{ endpoint_id: string }>(sql`
    select endpoint_id from endpoint_queues where turn_class = ${turnClass} and tenant_id = ${tenantId}
    order by turn_at limit ${limit}`);
  return rows.map((row) => row.endpoint_id);
}

export async function queuesToWake(reader: Reader, now: number, limit: number) {
  const rows = await reader.all<{ endpoint_id: string }>(
    sql`select endpoint_id from endpoint_queues where wake_at <= ${now} order by wake_at limit ${limit}`,
  );
  return rows.map((row) => row.endpoint_id);
}

export async function nextWakeAt(reader: Reader): Promise<number | null> {
  return (await first<{ at: number | null }>(
    reader,
    sql`select min(wake_at) as at from endpoint_queues where wake_at is not null`,
  ))!.at;
}
