import { firstIdAt } from '../../../domain/ids';
import { first, type Reader, type Table, type Transaction } from '../../database';
import { sql } from '../../sql';

export type Promised = [deliveryId: string, endpointId: string, eventId: string];

/** Deliveries that a publisher's commit has promised, and whose rows are yet to be written. */
export interface FanOut {
  id: string;
  tenant_id: string;
  deliveries: Promised[];
}

export type FanOutRef = Pick<FanOut, 'id' | 'tenant_id'>;
type Row = FanOutRef & { deliveries: string };

const FAN_OUTS: Table<Row> = { name: 'fan_outs', columns: { id: 'text', tenant_id: 'text', deliveries: 'text' } };

export function insertFanOuts(tx: Transaction, fanOuts: FanOut[]): void {
  tx.insert(
    FAN_OUTS,
    fanOuts.map((it) => ({ ...it, deliveries: JSON.stringify(it.deliveries) })),
  );
}

/** Gives nothing when another has taken it. */
export async function takeFanOut(tx: Transaction, id: string): Promise<Promised[]> {
  const row = await first<Row>(tx, sql`delete from fan_outs where id = ${id} returning *`);
  return row ? JSON.parse(row.deliveries) : [];
}

export async function promisedTo(reader: Reader, tenantId: string): Promise<Promised[]> {
  const rows = await reader.all<Row>(sql`select * from fan_outs where tenant_id = ${tenantId}`);
  return rows.flatMap((row) => JSON.parse(row.deliveries));
}

export function oldestFanOut(reader: Reader, madeBefore: number): Promise<FanOutRef | undefined> {
  return first(
    reader,
    sql`select id, tenant_id from fan_outs where id < ${firstIdAt('row', madeBefore)} order by id limit 1`,
  );
}
