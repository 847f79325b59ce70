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
    sql`create index audit_entries_by_action on audit_entries (action, at, id)`,
    sql`create index audit_entries_by_tenant_action on audit_entries (tenant_id, action, at, id)`,
    sql`create index audit_entries_to_forget on audit_entries (action, at)
      where action in ('tenant.deleted', 'endpoint.deleted') and old_values is not null`,

    sql`create table idempotency_keys (
      id ${SORTED_TEXT} primary key, request_id text not null, target_id text, tenant_id ${SORTED_TEXT},
      sealed_response text, created_at bigint not null, expires_at bigint not null
    )`,
    sql`create index idempotency_keys_by_expiry on idempotency_keys (expires_at)`,
    sql`create index idempotency_keys_by_tenant on idempotency_keys (tenant_id)`,

    sql`alter table api_keys add column alert_at bigint`,
    sql`update api_keys set alert_at = coalesce(revoked_at, expires_at) where portal = 0`,
    sql`create index api_keys_to_alert on api_keys (alert_at) where alert_at is not null`,
    sql`create index api_keys_ended on api_keys (id)
      where portal = 0 and alert_at is null and coalesce(revoked_at, expires_at) is not null`,

    sql`alter table alerts add column mailed_at bigint`,
    sql`create index alerts_mailed on alerts (tenant_id, mailed_at) where mailed_at is not null`,

    sql`alter table endpoint_queues add column reordered_through text`,
    sql`create index queues_being_reordered on endpoint_queues (endpoint_id) where reordered_through is not null`,

    // An endpoint may be given its id, so lists go by another that sorts by time.
    sql`alter table endpoints add column serial_id ${SORTED_TEXT}`,
    sql`update endpoints set serial_id = id`,
    sql`drop index endpoints_by_tenant`,
    sql`drop index endpoints_by_tenant_status`,
    sql`drop index endpoints_by_status`,
    sql`create index endpoints_by_age on endpoints (serial_id) where status <> 'deleted'`,
    sql`create index endpoints_by_tenant on endpoints (tenant_id, serial_id) where status <> 'deleted'`,
    sql`create index endpoints_by_tenant_status on endpoints (tenant_id, status, serial_id)`,
    sql`create index endpoints_by_status on endpoints (status, serial_id)`,
  ],
};
