import { sql } from '../sql';
import { type Migration, SORTED_TEXT } from './migration';

/** What Svix's API says about tenants, endpoints, events and event types, and its list of an endpoint's attempts. */
export const svix: Migration = {
  newTables: [],
  statements: (now) => [
    sql`alter table tenants add column uid ${SORTED_TEXT}`,
    sql`alter table tenants add column metadata text not null default '{}'`,
    sql`alter table tenants add column throttle_rate bigint`,
    sql`alter table tenants add column updated_at bigint`,
    sql`create unique index tenants_by_uid on tenants (uid) where uid is not null`,

    sql`alter table endpoints add column uid ${SORTED_TEXT}`,
    sql`alter table endpoints add column updated_at bigint`,
    sql`create unique index endpoints_by_uid on endpoints (uid, tenant_id) where uid is not null`,

    sql`alter table events add column uid ${SORTED_TEXT}`,
    sql`alter table events add column request_key ${SORTED_TEXT}`,
    sql`alter table events add column raw_media_type text`,
    sql`create unique index events_by_uid on events (uid, tenant_id) where uid is not null`,
    sql`create index events_by_request_key on events (request_key) where request_key is not null`,

    sql`alter table event_types add column archived bigint not null default 0`,
    sql`alter table event_types add column deprecated bigint not null default 0`,
    sql`alter table event_types add column feature_flag text`,
    sql`alter table event_types add column schemas text`,
    sql`alter table event_types add column created_at bigint not null default 0`,
    sql`alter table event_types add column updated_at bigint not null default 0`,
    sql`update event_types set created_at = ${now}, updated_at = ${now}`,

    sql`alter table attempts add column endpoint_id ${SORTED_TEXT}`,
    sql`update attempts set endpoint_id = (select d.endpoint_id from deliveries d where d.id = attempts.delivery_id)`,
    sql`create index attempts_by_endpoint on attempts (endpoint_id, started_at)`,
  ],
};
