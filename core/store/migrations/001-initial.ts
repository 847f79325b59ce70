import { sql } from '../sql';
import { type Migration, SORTED_TEXT } from './migration';

export const initial: Migration = {
  newTables: [
    'tenants',
    'api_keys',
    'policies',
    'policy_versions',
    'event_types',
    'endpoints',
    'lanes',
    'events',
    'deliveries',
    'fan_outs',
    'attempts',
    'alerts',
    'recoveries',
    'notices',
    'count_log',
    'rollups',
  ],
  statements: (now) => [
    sql`create table tenants (
      id ${SORTED_TEXT} primary key, display_name text, contacts text not null, endpoint_quota bigint not null,
      default_policy ${SORTED_TEXT}, revision text not null, last_seq bigint not null, created_at bigint not null,
      deleted_at bigint
    )`,
    sql`create index tenants_by_age on tenants (created_at, id)`,
    sql`create index tenants_deleted on tenants (deleted_at) where deleted_at is not null`,

    sql`create table api_keys (
      id ${SORTED_TEXT} primary key, display_name text, role text not null, tenant_id ${SORTED_TEXT},
      scopes text not null, hash ${SORTED_TEXT} not null, portal bigint not null, read_only bigint not null,
      expires_at bigint, revoked_at bigint
    )`,
    sql`create unique index api_keys_by_hash on api_keys (hash)`,
    sql`create index api_keys_by_tenant on api_keys (tenant_id, id)`,
    sql`create index api_keys_portal on api_keys (expires_at) where portal = 1`,

    sql`create table policies (id ${SORTED_TEXT} primary key, definition text not null)`,
    sql`create table policy_versions (id ${SORTED_TEXT} primary key, policy text not null)`,
    sql`create table event_types (
      id ${SORTED_TEXT} primary key, description text not null, json_schema text, example text
    )`,

    sql`create table endpoints (
      id ${SORTED_TEXT} primary key, tenant_id ${SORTED_TEXT} not null, status text not null, disabled_reason text,
      locked bigint not null, epoch bigint not null, status_changed_at bigint not null, policy ${SORTED_TEXT} not null,
      owner_key_id ${SORTED_TEXT}, settings text not null, search_text text not null, sealed_receiver text not null
    )`,
    sql`create index endpoints_by_tenant on endpoints (tenant_id, id)`,
    sql`create index endpoints_by_tenant_status on endpoints (tenant_id, status, id)`,
    sql`create index endpoints_by_status on endpoints (status, id)`,
    sql`create index endpoints_by_owner on endpoints (owner_key_id) where owner_key_id is not null`,

    sql`create table lanes (
      endpoint_id ${SORTED_TEXT} primary key, tenant_id ${SORTED_TEXT} not null, revision text not null,
      queued bigint not null, blocked bigint not null, starting bigint not null, sending bigint not null,
      sleeping bigint not null, unscheduled bigint not null, interruptions bigint not null, pace text not null,
      progress_at bigint not null, turn_class text, turn_at bigint, wake_at bigint, news_at bigint,
      newest_delivered_at bigint, failing_since bigint, rate_window text, tally text
    )`,
    sql`create index lanes_by_tenant on lanes (tenant_id)`,
    sql`create index lanes_in_line on lanes (turn_class, tenant_id, turn_at) where turn_class is not null`,
    sql`create index lanes_asleep on lanes (wake_at) where wake_at is not null`,
    sql`create index lanes_with_news on lanes (news_at) where news_at is not null`,
    sql`create index lanes_failing on lanes (endpoint_id) where failing_since is not null`,

    sql`create table events (
      tenant_id ${SORTED_TEXT} not null, seq bigint not null, id ${SORTED_TEXT} not null, type ${SORTED_TEXT} not null,
      occurred_at bigint not null, contains_pii bigint not null, ordering_key text, traceparent text, fingerprint text,
      data text, primary key (tenant_id, seq)
    )`,
    sql`create unique index events_by_id on events (id, tenant_id)`,
    sql`create index events_by_age on events (seq, tenant_id)`,
    sql`create index events_by_type on events (type, seq, tenant_id)`,

    sql`create table deliveries (
      id ${SORTED_TEXT} primary key, tenant_id ${SORTED_TEXT} not null, endpoint_id ${SORTED_TEXT} not null,
      event_seq bigint not null, event_id ${SORTED_TEXT} not null, event_type ${SORTED_TEXT} not null,
      contains_pii bigint not null, data_length bigint not null, envelope bigint not null,
      policy_version text not null, replay_of text, ordering_key ${SORTED_TEXT}, status text not null, stage text,
      due_at bigint, next_attempt_at bigint, attempt_count bigint not null, claim_count bigint not null,
      first_attempt_at bigint, throttled_since bigint, retry_reason text, response_status bigint, duration_ms bigint,
      error_class text, error_message text, has_workflow bigint not null, ended_at bigint
    )`,
    sql`create index deliveries_by_endpoint on deliveries (endpoint_id, id)`,
    sql`create index deliveries_by_tenant on deliveries (tenant_id, id)`,
    sql`create index deliveries_by_event on deliveries (event_id, endpoint_id)`,
    sql`create index deliveries_by_type on deliveries (event_type, id)`,
    sql`create index deliveries_by_error on deliveries (error_class, id) where error_class is not null`,
    sql`create index deliveries_by_status on deliveries (status, id) where status <> 'delivered'`,
    sql`create index deliveries_by_tenant_status on deliveries (tenant_id, status, id) where status <> 'delivered'`,
    sql`create index deliveries_by_endpoint_status on deliveries (endpoint_id, status, id) where status <> 'delivered'`,
    sql`create index deliveries_due on deliveries (stage, due_at) where stage is not null`,
    sql`create index deliveries_queued on deliveries (endpoint_id, due_at, id) where stage = 'queued'`,
    sql`create index deliveries_ordered on deliveries (endpoint_id, ordering_key, event_seq)
      where stage is not null and ordering_key is not null`,

    sql`create table fan_outs (
      id ${SORTED_TEXT} primary key, tenant_id ${SORTED_TEXT} not null, deliveries text not null
    )`,
    sql`create index fan_outs_by_tenant on fan_outs (tenant_id)`,

    sql`create table attempts (
      delivery_id ${SORTED_TEXT} not null, claim bigint not null, number bigint not null, started_at bigint not null,
      duration_ms bigint not null, response_status bigint, error_class text, detail text not null, response_body text,
      primary key (delivery_id, claim)
    )`,

    sql`create table alerts (
      id ${SORTED_TEXT} primary key, kind text not null, tenant_id ${SORTED_TEXT} not null,
      endpoint_id ${SORTED_TEXT} not null, count bigint not null, message text not null, updated_at bigint not null,
      acknowledged_at bigint, mail_status text, mail_detail text, mail_due_at bigint
    )`,
    sql`create index alerts_by_tenant on alerts (tenant_id, id)`,
    sql`create index alerts_by_endpoint on alerts (endpoint_id, id)`,
    sql`create index alerts_open on alerts (id) where acknowledged_at is null`,
    sql`create unique index alerts_folding on alerts (endpoint_id)
      where kind = 'delivery_exhausted' and acknowledged_at is null`,

    sql`create table recoveries (
      id ${SORTED_TEXT} primary key, tenant_id ${SORTED_TEXT} not null, endpoint_id ${SORTED_TEXT} not null,
      since bigint not null, until bigint not null, include_pending bigint not null, scopes text not null,
      status text not null, total bigint not null, replayed bigint not null, retried bigint not null,
      cursor_id ${SORTED_TEXT} not null, due_at bigint, ended_at bigint
    )`,
    sql`create index recoveries_by_endpoint on recoveries (endpoint_id, id)`,
    sql`create index recoveries_due on recoveries (due_at) where due_at is not null`,

    sql`create table notices (id ${SORTED_TEXT} primary key, type text not null, data text not null)`,
    sql`create table count_log (id ${SORTED_TEXT} primary key, counts text not null)`,
    sql`create table rollups (id ${SORTED_TEXT} primary key, counts text not null, expires_at bigint)`,
    sql`create index rollups_expiring on rollups (expires_at) where expires_at is not null`,

    sql`insert into tenants
      values ('default', 'Default', '{"technical":[],"admins":[]}', 100, null, '', 0, ${now}, null)`,
    sql`insert into tenants
      values ('operator', 'Operator', '{"technical":[],"admins":[]}', 100, null, '', 0, ${now}, null)`,
    sql`insert into meta values ('catalog_revision', '')`,
    sql`insert into meta values ('rollup_lock', '')`,
  ],
};
