import { type Downtime, NO_DOWNTIME } from '../../../domain/downtime';
import { first, type Reader, type Table, type Transaction } from '../../database';
import { FOR_UPDATE, sql } from '../../sql';

const DOWNTIME: Table<{ id: string; record: string }> = { name: 'downtime', columns: { id: 'text', record: 'text' } };
const ONLY_ROW = 'all';

export async function readDowntime(reader: Reader, lock = sql``): Promise<Downtime> {
  const row = await first<{ record: string }>(reader, sql`select record from downtime where id = ${ONLY_ROW} ${lock}`);
  return { ...NO_DOWNTIME, ...JSON.parse(row!.record) };
}

export const lockDowntime = (tx: Transaction) => readDowntime(tx, FOR_UPDATE);

export function writeDowntime(tx: Transaction, downtime: Downtime): void {
  tx.update(DOWNTIME, [{ id: ONLY_ROW, record: JSON.stringify(downtime) }]);
}

/** Active endpoints that are not failing: the one of each tenant that was delivered to last, then the next of each. */
export async function lastDeliveredTo(reader: Reader, ofATenant: number, tenants: number): Promise<string[]> {
  const rows = await reader.all<{ endpoint_id: string }>(sql`
    select endpoint_id from (
      select endpoint_id, newest_delivered_at,
        row_number() over (partition by q.tenant_id order by newest_delivered_at desc) as place
      from endpoint_queues q join endpoints e on e.id = q.endpoint_id
      where newest_delivered_at is not null and failing_since is null and e.status = 'active'
    ) ranked order by place, newest_delivered_at desc limit ${ofATenant * tenants}`);
  return rows.map((row) => row.endpoint_id);
}
