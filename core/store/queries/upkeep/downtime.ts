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
