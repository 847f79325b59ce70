import { OPERATOR_TENANT } from '../../../domain/principal';
import { newId } from '../../../domain/ids';
import type { Reader, Table, Transaction } from '../../database';
import { isOneOf, sql } from '../../sql';

/**
 * An event for the tenant `operator`, stored in the commit that causes it and published just after. Publishing it
 * there and then would take that tenant's lock out of order.
 */
export interface OperatorEvent {
  /** The event's id too, so that publishing it twice makes one event. */
  id: string;
  type:
    | 'hookline.endpoint.disabled'
    | 'hookline.endpoint.down'
    | 'hookline.endpoint.up'
    | 'hookline.delivery.exhausted'
    | 'hookline.recovery.completed';
  data: string;
}

const OPERATOR_EVENTS: Table<OperatorEvent> = {
  name: 'operator_events',
  columns: { id: 'text', type: 'text', data: 'text' },
};

export function addOperatorEvents<Data extends { tenant_id: string | null }>(
  tx: Transaction,
  type: OperatorEvent['type'],
  subjects: Data[],
) {
  // The operator's own failures would feed on themselves.
  const told = subjects.filter((data) => data.tenant_id !== OPERATOR_TENANT);
  if (told.length === 0) return;
  tx.insert(
    OPERATOR_EVENTS,
    told.map((data) => ({ id: newId('evt'), type, data: JSON.stringify(data) })),
  );
  tx.wake('operator_events');
}

export function oldestOperatorEvents(reader: Reader, limit: number): Promise<OperatorEvent[]> {
  return reader.all(sql`select * from operator_events order by id limit ${limit}`);
}

export function deleteOperatorEvents(tx: Transaction, operatorEvents: OperatorEvent[]): void {
  tx.run(sql`delete from operator_events where id ${isOneOf(operatorEvents.map((event) => event.id))}`);
}
