import { byDialect, sql } from '../sql';
import { type Migration, SORTED_TEXT } from './migration';

/** SQLite then keeps the rows in the primary key's own tree, as the only copy. */
const KEY_ONLY = byDialect({ sqlite: 'without rowid', postgres: '' });

/** Tags, and an index for every two filters of the event and delivery lists. */
export const search: Migration = {
  newTables: ['event_tags'],
  statements: () => [
    sql`alter table events add column tags text`,
    // The first three columns are unique. The key holds the other two so that a search reads nothing but the key.
    sql`create table event_tags (
      tag ${SORTED_TEXT} not null, seq bigint not null, tenant_id ${SORTED_TEXT} not null, type ${SORTED_TEXT} not null,
      event_id ${SORTED_TEXT} not null, primary key (tag, seq, tenant_id, type, event_id)
    ) ${KEY_ONLY}`,
    sql`create index event_tags_by_event on event_tags (seq, tenant_id)`,
    sql`create index events_by_type_tenant on events (type, tenant_id, seq)`,

    sql`drop index deliveries_by_endpoint`,
    sql`drop index deliveries_by_tenant`,
    sql`drop index deliveries_by_type`,
    sql`drop index deliveries_by_error`,
    sql`drop index deliveries_by_status`,
    sql`drop index deliveries_by_tenant_status`,
    sql`drop index deliveries_by_endpoint_status`,

    sql`create index deliveries_by_status on deliveries (status, id)`,
    sql`create index deliveries_by_tenant_status on deliveries (tenant_id, status, id)`,
    sql`create index deliveries_by_endpoint_status on deliveries (endpoint_id, status, id)`,
    sql`create index deliveries_by_type_status on deliveries (event_type, status, id)`,
    sql`create index deliveries_by_type_tenant on deliveries (event_type, tenant_id, id)`,
    sql`create index deliveries_by_type_endpoint on deliveries (event_type, endpoint_id, id)`,
    sql`create index deliveries_by_error_status on deliveries (error_class, status, id) where error_class is not null`,
    sql`create index deliveries_by_error_tenant on deliveries (error_class, tenant_id, id) where error_class is not null`,
    sql`create index deliveries_by_error_endpoint on deliveries (error_class, endpoint_id, id) where error_class is not null`,
    sql`create index deliveries_by_error_type on deliveries (error_class, event_type, id) where error_class is not null`,
  ],
};
