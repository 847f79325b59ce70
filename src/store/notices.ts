import { OPERATOR_TENANT } from '../domain/caller';
import { newId } from '../domain/ids';
import type { Reader, Table, Transaction } from './database';
import { isOneOf, sql } from './sql';

/**
 * An event for the tenant `operator`, stored in the commit that causes it and published just after. Publishing it
 * there and then would take that tenant's lock out of order.
 */
export interface Notice {
  /** The event's id too, so that publishing it twice makes one event. */
  id: string;
  type: 'hookline.endpoint.disabled' | 'hookline.delivery.exhausted' | 'hookline.recovery.completed';
  data: string;
}

const NOTICES: Table<Notice> = { name: 'notices', columns: { id: 'text', type: 'text', data: 'text' } };

export function addNotices<Data extends { tenant_id: string }>(
  tx: Transaction,
  type: Notice['type'],
  subjects: Data[],
) {
  // The operator's own failures would feed on themselves.
  const told = subjects.filter((data) => data.tenant_id !== OPERATOR_TENANT);
  if (told.length === 0) return;
  tx.insert(
    NOTICES,
    told.map((data) => ({ id: newId('evt'), type, data: JSON.stringify(data) })),
  );
  tx.wake('notices');
}

export function oldestNotices(reader: Reader, limit: number): Promise<Notice[]> {
  return reader.all(sql`select * from notices order by id limit ${limit}`);
}

export function deleteNotices(tx: Transaction, notices: Notice[]): void {
  tx.run(sql`delete from notices where id ${isOneOf(notices.map((notice) => notice.id))}`);
}
