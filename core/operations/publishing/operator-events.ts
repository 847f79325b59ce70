import { OPERATOR_TENANT } from '../../domain/principal';
import { timeOfId } from '../../domain/ids';
import { deleteOperatorEvents, oldestOperatorEvents } from '../../store/queries/events/operator-events';
import type { Store } from '../../store/store';
import type { Publish } from './publish';

const AT_ONCE = 200;

/** Publishes Hookline's own events to the tenant `operator`. True when more may be waiting. */
export async function publishOperatorEvents(store: Store, publish: Publish): Promise<boolean> {
  const operatorEvents = await oldestOperatorEvents(store.db, AT_ONCE);
  if (operatorEvents.length === 0) return false;
  await publish.each(
    operatorEvents.map(({ id, type, data }) => {
      const value: { tenant_id: string | null } = JSON.parse(data);
      // By this tag the event is found again, to be erased when the tenant that it tells of is deleted.
      const tags = value.tenant_id ? [value.tenant_id] : [];
      return { tenant_id: OPERATOR_TENANT, id, type, data, value, tags, occurred_at: timeOfId(id), fieldPrefix: '' };
    }),
  );
  await store.db.transaction(async (tx) => deleteOperatorEvents(tx, operatorEvents));
  return operatorEvents.length === AT_ONCE;
}
