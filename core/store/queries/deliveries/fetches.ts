// A fetch is an attempt that is still open: a consumer has the message, and has not acknowledged it yet.
import type { Reader, Table, Transaction } from '../../database';
import { isOneOf, sql } from '../../sql';

export interface FetchRow {
  delivery_id: string;
  /** The delivery's `claim_count` when it was fetched. */
  claim: number;
  /** JSON: what the log of attempts will need, once the outcome is known. */
  detail: string;
}

const FETCHES: Table<FetchRow> = {
  name: 'fetches',
  columns: { delivery_id: 'text', claim: 'bigint', detail: 'text' },
};

export const insertFetches = (tx: Transaction, rows: FetchRow[]) => tx.insert(FETCHES, rows);

export async function findFetches(reader: Reader, deliveryIds: string[]): Promise<FetchRow[]> {
  return deliveryIds.length === 0
    ? []
    : reader.all(sql`select * from fetches where delivery_id ${isOneOf(deliveryIds)}`);
}

export function deleteFetches(tx: Transaction, deliveryIds: string[]): void {
  tx.run(sql`delete from fetches where delivery_id ${isOneOf(deliveryIds)}`);
}
