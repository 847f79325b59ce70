import { byDialect, perDialect, sql } from '../sql';
import type { Migration } from './migration';

const ERASED_DELIVERIES = sql`
  select d.id from events e join deliveries d on d.event_id = e.id and d.tenant_id = e.tenant_id where e.data is null`;

/** Where a text starts in an attempt's `detail`, whose keys release 0.1.0 wrote in one order. */
const inDetail = (text: string) => sql`${byDialect({ sqlite: 'instr', postgres: 'strpos' })}(detail, ${text})`;

const IS_OPERATOR_EVENT = sql`tenant_id = 'operator' and type like 'hookline.%' and data like '{%"tenant_id":"%'`;
const SUBJECT_TENANT = perDialect({
  sqlite: sql`json_extract(data, '$.tenant_id')`,
  postgres: sql`substring(data from '"tenant_id":"([A-Za-z0-9_:-]+)"')`,
});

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

    // What release 0.1.0 left of the events that it erased.
    sql`update events set ordering_key = null, traceparent = null where data is null`,
    sql`update deliveries set ordering_key = case when stage is not null then ordering_key end, data_length = 0
      where id in (${ERASED_DELIVERIES})`,
    sql`update attempts set response_body = null,
      detail = substr(detail, 1, ${inDetail(',"request_headers":')}) || '"request_headers":{},"response_headers":null}'
      where delivery_id in (${ERASED_DELIVERIES}) and ${inDetail(',"request_headers":')} > 0`,

    // Hookline's own events are tagged with the tenant that they tell of, so that they can be erased with it.
    sql`insert into event_tags select ${SUBJECT_TENANT}, seq, tenant_id, type, id from events
      where ${IS_OPERATOR_EVENT} and tags is null and ${SUBJECT_TENANT} is not null`,
    sql`update events set tags = '["' || ${SUBJECT_TENANT} || '"]' where ${IS_OPERATOR_EVENT} and tags is null`,

    // Release 0.1.0 rounded a filter's long numbers as it stored them, so such a filter can only be applied to doubles.
    sql`update endpoints set settings = '{"rounded_filter":true,' || substr(settings, 2) where settings like '%"filter":{%'`,
  ],
};
