import { OPERATOR_TENANT } from '../domain/caller';
import { timeOfId } from '../domain/ids';
import { deleteNotices, oldestNotices } from '../store/notices';
import type { Store } from '../store/store';
import type { Publish } from './publish';

const AT_ONCE = 200;

/** Publishes Hookline's own events to the tenant `operator`. True when more may be waiting. */
export async function publishNotices(store: Store, publish: Publish): Promise<boolean> {
  const notices = await oldestNotices(store.db, AT_ONCE);
  if (notices.length === 0) return false;
  await publish(
    notices.map(({ id, type, data }) => {
      const occurred_at = timeOfId(id);
      return { tenant_id: OPERATOR_TENANT, id, type, data, value: JSON.parse(data), occurred_at, fieldPrefix: '' };
    }),
  );
  await store.db.transaction(async (tx) => deleteNotices(tx, notices));
  return notices.length === AT_ONCE;
}
