// What retention and the deletion of a tenant share. Both work in short transactions, so sending never waits long.
import type { Database, Reader, Transaction } from '../../database';
import { isOneOf, raw, type Sql, sql } from '../../sql';
import { deleteFetches } from '../deliveries/fetches';

export const AT_ONCE = 500;

export const idsOf = async (reader: Reader, query: Sql) =>
  (await reader.all<{ id: string }>(query)).map(({ id }) => id);

export function deleteDeliveries(tx: Transaction, ids: string[]): void {
  tx.run(sql`delete from attempts where delivery_id ${isOneOf(ids)}`);
  deleteFetches(tx, ids);
  tx.run(sql`delete from deliveries where id ${isOneOf(ids)}`);
}

/** Deletes some of the rows that meet the condition. True when there may be more. */
export async function removeSome(db: Database, table: string, condition: Sql): Promise<boolean> {
  const ids = await idsOf(db, sql`select id from ${raw(table)} where ${condition} limit ${AT_ONCE}`);
  if (ids.length > 0)
    await db.transaction(async (tx) => tx.run(sql`delete from ${raw(table)} where id ${isOneOf(ids)}`));
  return ids.length === AT_ONCE;
}
