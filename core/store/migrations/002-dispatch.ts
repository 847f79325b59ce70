import { sql } from '../sql';
import { type Migration, SORTED_TEXT } from './migration';

export const dispatch: Migration = {
  newTables: ['endpoint_queues', 'operator_events', 'downtime'],
  statements: () => [
    sql`alter table notices rename to operator_events`,

    sql`create table endpoint_queues (
      endpoint_id ${SORTED_TEXT} primary key, tenant_id ${SORTED_TEXT} not null, revision text not null,
      queued bigint not null default 0, blocked bigint not null default 0, starting bigint not null default 0,
      sending bigint not null default 0, sleeping bigint not null default 0, unscheduled bigint not null default 0,
      delayed bigint not null default 0, held bigint not null default 0, interruptions bigint not null default 0,
      speed text not null, progress_at bigint not null default 0, dispatch_group text, turn_at bigint, wake_at bigint,
      signal_at bigint, workflow_started_at bigint, newest_delivered_at bigint, failing_since bigint, rate_window text,
      tally text, circuit text, closed_at bigint, catch_up_since bigint, hold text, slow_start bigint
    )`,
    // Every queue with a backlog is woken, and finds its group then. Sleeping deliveries get new workflows, below.
    sql`insert into endpoint_queues (
      endpoint_id, tenant_id, revision, queued, blocked, starting, sending, unscheduled, interruptions, speed,
      progress_at, wake_at, signal_at, workflow_started_at, newest_delivered_at, failing_since, rate_window, tally
    ) select
      endpoint_id, tenant_id, revision, queued, blocked, starting, sending, sleeping + unscheduled, interruptions,
      case pace when 'quick' then 'healthy' when 'unproven' then 'new' else 'slow' end,
      progress_at, case when queued > 0 then 0 end, news_at, case when news_at is null then 0 end,
      newest_delivered_at, failing_since, rate_window, tally
    from lanes`,
    sql`drop table lanes`,
    sql`create index queues_by_tenant on endpoint_queues (tenant_id)`,
    sql`create index queues_by_group on endpoint_queues (dispatch_group, tenant_id, turn_at)
      where dispatch_group is not null`,
    sql`create index queues_to_wake on endpoint_queues (wake_at) where wake_at is not null`,
    sql`create index queues_to_signal on endpoint_queues (signal_at) where signal_at is not null`,
    sql`create index queues_by_workflow on endpoint_queues (workflow_started_at, endpoint_id)
      where workflow_started_at is not null`,
    sql`create index queues_failing on endpoint_queues (endpoint_id) where failing_since is not null`,

    sql`alter table deliveries rename column due_at to deadline_at`,
    sql`alter table deliveries add column queued_at bigint`,
    sql`alter table deliveries add column last_attempt_at bigint`,
    sql`alter table deliveries add column brought_forward bigint not null default 0`,
    sql`update deliveries set queued_at = coalesce(deadline_at, next_attempt_at), deadline_at = null
      where stage in ('queued', 'blocked') and stage is not null`,
    sql`update deliveries set stage = 'unscheduled', deadline_at = next_attempt_at
      where stage in ('sleeping', 'unscheduled') and stage is not null`,
    sql`drop index deliveries_due`,
    sql`drop index deliveries_queued`,
    sql`create index deliveries_by_deadline on deliveries (stage, deadline_at) where deadline_at is not null`,
    sql`create index deliveries_queued on deliveries (endpoint_id, queued_at, id) where stage = 'queued'`,
    sql`create index deliveries_waiting on deliveries (endpoint_id, stage, id)
      where (stage = 'sleeping' or stage = 'unscheduled' or stage = 'delayed' or stage = 'held')`,

    sql`create table downtime (id ${SORTED_TEXT} primary key, record text not null)`,
    // Format 1 has no heartbeat, so the last sign of a worker is the last call that it recorded.
    sql`insert into downtime
      select 'all', '{"seen_at":' || coalesce(cast(nullif(max(progress_at), 0) as text), 'null') || '}'
      from endpoint_queues`,
    sql`delete from meta where id in ('witness', 'swept_at')`,
  ],
};
