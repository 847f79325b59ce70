import { sql } from '../sql';
import { type Migration, SORTED_TEXT } from './migration';

export const audit: Migration = {
  newTables: ['audit_entries', 'idempotency_keys'],
  statements: () => [
    sql`create table audit_entries (
      id ${SORTED_TEXT} primary key, at bigint not null, actor_type text not null, actor_id text, actor_name text,
      actor_role text not null, action text not null, target_id ${SORTED_TEXT} not null, tenant_id ${SORTED_TEXT},
      old_values text, new_values text
    )`,
    sql`create index audit_entries_by_age on audit_entries (at, id)`,
    sql`create index audit_entries_by_tenant on audit_entries (tenant_id, at, id)`,
    sql`create index audit_entries_by_target on audit_entries (target_id, at, id)`,

    sql`create table idempotency_keys (
      id ${SORTED_TEXT} primary key, request_id text not null, target_id text, tenant_id ${SORTED_TEXT},
      sealed_response text, created_at bigint not null, expires_at bigint not null
    )`,
    sql`create index idempotency_keys_by_expiry on idempotency_keys (expires_at)`,
    sql`create index idempotency_keys_by_tenant on idempotency_keys (tenant_id)`,
  ],
};
