import { chunksOf } from '../../../domain/chunks';
import { firstIdAt } from '../../../domain/ids';
import { first, type Reader, type Table, type Transaction } from '../../database';
import { isOneOf, sql } from '../../sql';

export type Promised = [deliveryId: string, endpointId: string, eventId: string];

/** Deliveries that a publisher's commit has promised, and whose rows are yet to be written. */
export interface FanOut {
  id: string;
  tenant_id: string;
  /** The `seq` of its first event. A tenant's lists are written in this order. */
  first_seq: number;
  deliveries: Promised[];
}

type Row = Omit<FanOut, 'deliveries'> & { delivery_count: number; deliveries: string };

const FAN_OUTS: Table<Row> = {
  name: 'fan_outs',
  columns: { id: 'text', tenant_id: 'text', first_seq: 'bigint', delivery_count: 'bigint', deliveries: 'text' },
};

export function insertFanOuts(tx: Transaction, fanOuts: FanOut[]): void {
  tx.insert(
    FAN_OUTS,
    fanOuts.map((it) => ({ ...it, delivery_count: it.deliveries.length, deliveries: JSON.stringify(it.deliveries) })),
  );
}

/**
 * Deletes the tenant's oldest lists, as many as hold `most` deliveries, and gives those in order. `nextSeq` is the
 * `first_seq` of the oldest list that is left. Call it under the tenant's lock.
 */
export async function takeOldestFanOuts(tx: Transaction, tenantId: string, most: number) {
  const oldest = await tx.all<Omit<Row, 'deliveries'>>(sql`
    select id, first_seq, delivery_count from fan_outs where tenant_id = ${tenantId}
    order by first_seq, id limit ${most + 1}`);
  const [taken = [], left] = chunksOf(oldest, (row) => row.delivery_count, most);
  const ids = taken.map(({ id }) => id);
  const rows = await tx.all<Row>(sql`delete from fan_outs where id ${isOneOf(ids)} returning id, deliveries`);
  const lists = new Map(rows.map(({ id, deliveries }) => [id, JSON.parse(deliveries) as Promised[]]));
  return { promised: ids.flatMap((id) => lists.get(id)!), nextSeq: left?.[0]!.first_seq ?? Infinity };
}

/** Those of these tenants that have lists yet to be written. */
export async function tenantsWithFanOuts(reader: Reader, tenantIds: string[]): Promise<Set<string>> {
  if (tenantIds.length === 0) return new Set();
  const query = sql`select distinct tenant_id from fan_outs where tenant_id ${isOneOf(tenantIds)}`;
  return new Set((await reader.all<Row>(query)).map((row) => row.tenant_id));
}

export async function promisedTo(reader: Reader, tenantId: string): Promise<Promised[]> {
  const rows = await reader.all<Row>(sql`select * from fan_outs where tenant_id = ${tenantId}`);
  return rows.flatMap((row) => JSON.parse(row.deliveries));
}

export function oldestFanOut(
  reader: Reader,
  madeBefore: number,
): Promise<Pick<FanOut, 'id' | 'tenant_id'> | undefined> {
  return first(
    reader,
    sql`select id, tenant_id from fan_outs where id < ${firstIdAt('row', madeBefore)} order by id limit 1`,
  );
}
