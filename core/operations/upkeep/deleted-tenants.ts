import { closedTenantIds, operatorEventsAbout, purgeTenant } from '../../store/queries/upkeep/tenant-deletion';
import type { Store } from '../../store/store';
import { eraseWithin } from '../publishing/erase-event';

const OPERATOR_EVENTS_AT_ONCE = 20;

/** Removes some of what is left of a deleted tenant, including Hookline's own events about it. True when there is more. */
export async function eraseDeletedTenant(store: Store, id: string): Promise<boolean> {
  const events = await operatorEventsAbout(store.db, id, OPERATOR_EVENTS_AT_ONCE);
  if (events.length === 0) return purgeTenant(store.db, id);
  for (const event of events) await store.db.transaction((tx) => eraseWithin(store, tx, event));
  return true;
}

/** One step for any deleted tenant. False when there is none. */
export async function eraseDeletedTenants(store: Store): Promise<boolean> {
  const [id] = await closedTenantIds(store.db);
  if (id) await eraseDeletedTenant(store, id);
  return id !== undefined;
}
