import type { Actor } from '../../domain/actor';
import { isStaff } from '../../domain/principal';
import { type AuditEntry, type AuditFilter, listAuditEntries } from '../../store/queries/accounts/audit';
import { findTenant } from '../../store/queries/accounts/tenants';
import type { Page, PageRequest } from '../../store/queries/page';
import type { Store } from '../../store/store';

/** A customer sees nothing of an earlier tenant that had the same id. */
export async function readAuditLog(
  store: Store,
  actor: Actor,
  filter: Omit<AuditFilter, 'tenant_id'>,
  page: PageRequest,
): Promise<Page<AuditEntry>> {
  const { tenant_id } = actor;
  if (isStaff(actor)) return listAuditEntries(store.db, { ...filter, tenant_id }, page);
  const tenant = await findTenant(store.db, tenant_id!);
  if (!tenant) return { rows: [], last: null };
  const since = Math.max(filter.since ?? 0, tenant.created_at);
  return listAuditEntries(store.db, { ...filter, tenant_id, since }, page);
}
