// Each function here does a bounded step, in a short transaction, and is true when there may be more to do.
import type { Database } from '../../database';
import { allOf, equals, isOneOf, sql } from '../../sql';
import { AT_ONCE, removeSome } from '../upkeep/removal-steps';
import type { AuditEntry } from './audit';

export const removeOldAuditEntries = (db: Database, cutoff: number) =>
  removeSome(db, 'audit_entries', sql`at < ${cutoff}`);

export const removeExpiredIdempotencyKeys = (db: Database, now: number) =>
  removeSome(db, 'idempotency_keys', sql`expires_at <= ${now}`);

export const removeIdempotencyKeysOf = (db: Database, tenantId: string, until: number) =>
  removeSome(db, 'idempotency_keys', sql`tenant_id = ${tenantId} and created_at <= ${until}`);

export type Deletion = Pick<AuditEntry, 'id' | 'at' | 'action' | 'target_id' | 'tenant_id'>;

/** The entry of a deletion keeps its old values until all earlier entries of its target have lost theirs. */
export function deletionsNotForgotten(db: Database, action: 'tenant.deleted' | 'endpoint.deleted', until: number) {
  return db.all<Deletion>(sql`
    select id, at, action, target_id, tenant_id from audit_entries
    where action = ${action} and at <= ${until}
      and action in ('tenant.deleted', 'endpoint.deleted') and old_values is not null
    order by at limit 20`);
}

/** Clears the values in the entries of what was deleted, and the names of a deleted tenant's users. Yields between steps. */
export async function* forgetValues(db: Database, deletion: Deletion): AsyncGenerator<void> {
  const isTenant = deletion.action === 'tenant.deleted';
  const names = isTenant ? sql`, actor_name = case when actor_role <> 'tenant' then actor_name end` : sql``;
  for (let after = { at: 0, id: '' }; after.id !== deletion.id; yield) {
    const conditions = allOf(
      equals('tenant_id', deletion.tenant_id),
      !isTenant && equals('target_id', deletion.target_id),
      sql`(at, id) > (${after.at}, ${after.id}) and (at, id) <= (${deletion.at}, ${deletion.id})`,
    );
    const rows = await db.all<typeof after>(
      sql`select at, id from audit_entries where ${conditions} order by at, id limit ${AT_ONCE}`,
    );
    if (rows.length === 0) return;
    const ids = isOneOf(rows.map(({ id }) => id));
    await db.transaction(async (tx) =>
      tx.run(sql`update audit_entries set old_values = null, new_values = null ${names} where id ${ids}`),
    );
    after = rows.at(-1)!;
  }
}
