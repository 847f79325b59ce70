import { sql } from '../sql';
import type { Migration } from './migration';

export const events: Migration = {
  newTables: [],
  statements: () => [
    // A short value could be recovered from this digest of the data, even after the event was erased.
    sql`alter table events drop column fingerprint`,
    sql`alter table events add column tracestate text`,
    sql`alter table events add column created_at bigint`,
    // These two are empty unless the clock has been set back.
    sql`create index events_redated_by_seq on events (seq) where created_at < seq / 1000`,
    sql`create index events_redated_by_age on events (created_at, seq, tenant_id) where created_at < seq / 1000`,

    sql`alter table fan_outs add column first_seq bigint not null default 0`,
    sql`alter table fan_outs add column delivery_count bigint not null default 1000`,
    sql`drop index fan_outs_by_tenant`,
    sql`create index fan_outs_in_order on fan_outs (tenant_id, first_seq, id)`,

    // Release 0.1.0 rounded a filter's long numbers as it stored them, so such a filter can only be applied to doubles.
    sql`update endpoints set settings = '{"rounded_filter":true,' || substr(settings, 2) where settings like '%"filter":{%'`,
  ],
};
