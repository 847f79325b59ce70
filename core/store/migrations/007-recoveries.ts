import { endpointWithinEvent } from '../index-choice';
import { sql } from '../sql';
import { type Migration, SORTED_TEXT } from './migration';

const ENDPOINT = endpointWithinEvent('endpoint_id');
const UNRECOVERED = sql`status <> 'pending' and status <> 'delivered' and status <> 'cancelled' and recovered_by is null`;

/** Recoveries that span endpoints and count their outcomes, and deliveries that name the replay that made them good. */
export const recoveries: Migration = {
  newTables: ['follow_ups', 'recovery_bookmarks'],
  statements: () => [
    sql`alter table deliveries add column recovered_by text`,
    sql`alter table deliveries add column recovery_id text`,
    sql`alter table deliveries add column retried_by text`,
    sql`drop index deliveries_by_event`,
    sql`create index deliveries_by_event on deliveries (event_id, ${ENDPOINT}, replay_of)`,
    sql`create index deliveries_replays on deliveries (event_id, ${ENDPOINT}, id) where replay_of is not null`,
    sql`create index deliveries_replays_by_status on deliveries (event_id, ${ENDPOINT}, status, id)
      where replay_of is not null and recovered_by is null`,
    sql`update deliveries set recovered_by = (
        select min(replay.id) from deliveries replay
        where replay.event_id = deliveries.event_id and ${endpointWithinEvent('replay.endpoint_id')} = deliveries.endpoint_id
        and replay.replay_of is not null and replay.recovered_by is null and replay.status = 'delivered'
        and (deliveries.replay_of is null or replay.id > deliveries.id)
      ) where status <> 'delivered' and (event_id, endpoint_id) in (
        select event_id, endpoint_id from deliveries where replay_of is not null and status = 'delivered'
      )`,
    sql`create index deliveries_unrecovered on deliveries (endpoint_id, id) where ${UNRECOVERED}`,
    sql`create index deliveries_missed on deliveries (id) where ${UNRECOVERED} and replay_of is null`,
    sql`create index deliveries_missed_by_tenant on deliveries (tenant_id, id)
      where ${UNRECOVERED} and replay_of is null`,
    sql`create index deliveries_missed_by_endpoint on deliveries (endpoint_id, id)
      where ${UNRECOVERED} and replay_of is null`,
    sql`create table follow_ups (id ${SORTED_TEXT} primary key, endpoint_id text not null, kind text not null)`,

    sql`create table recovery_bookmarks (
      recovery_id ${SORTED_TEXT} not null, endpoint_id ${SORTED_TEXT} not null, tenant_id ${SORTED_TEXT} not null,
      position text not null, marker_id text, primary key (recovery_id, endpoint_id)
    )`,
    sql`insert into recovery_bookmarks
      select id, endpoint_id, tenant_id, cursor_id, null from recoveries where status = 'running'`,

    sql`create table wider_recoveries (
      id ${SORTED_TEXT} primary key, tenant_id ${SORTED_TEXT}, endpoint_id ${SORTED_TEXT}, selection text not null,
      since bigint not null, until bigint, through bigint not null, event_types text, scopes text not null, tag text,
      include_pending bigint not null, resume bigint not null, status text not null, total bigint not null,
      replayed bigint not null, retried bigint not null, untracked bigint not null, arrived bigint not null,
      failed bigint not null, cancelled bigint not null, retrying bigint not null, resumed_endpoints bigint not null,
      skipped_endpoints bigint not null, visited_id text, revisited_id text not null, waiting_for text, wake_at bigint,
      has_old_run bigint not null, ended_at bigint
    )`,
    // A cancelled recovery's workflow may still have been running, so it is replaced as well, and then ends.
    sql`insert into wider_recoveries select
      id, tenant_id, endpoint_id, 'missed', since, until, until, null, scopes, null, include_pending, 0, status, total,
      replayed, retried, replayed + retried, 0, 0, 0, 0, 0, 0, null, '', null,
      case when status <> 'completed' then 0 end, 1, ended_at
      from recoveries`,
    sql`drop table recoveries`,
    sql`alter table wider_recoveries rename to recoveries`,
    sql`create index recoveries_by_endpoint on recoveries (endpoint_id, id)`,
    sql`create index recoveries_by_tenant on recoveries (tenant_id, id)`,
    sql`create index recoveries_running on recoveries (tenant_id) where status = 'running'`,
    sql`create index recoveries_due on recoveries (wake_at) where wake_at is not null`,
  ],
};
