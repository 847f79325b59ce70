import { AHEAD_OF_BACKLOG, STAGES } from '../../../domain/delivery/delivery';
import type { EndpointStatus } from '../../../domain/endpoint/endpoint';
import { ENDPOINT_CLASSES } from '../../../domain/endpoint/queue';
import { alertsMatching } from '../endpoints/alerts';
import { first, type Reader } from '../../database';
import { allOf, equals, isOneOf, raw, sql } from '../../sql';

export interface OverviewScope {
  tenant_id: string | null;
  endpoint_id?: string | undefined;
}

const PENDING = raw(STAGES.join(' + '));

const IS_ACTIVE = sql`exists (select 1 from endpoints e where e.id = endpoint_queues.endpoint_id and e.status = 'active')`;

const IS_SENT_TO = sql`exists (
  select 1 from endpoints e where e.id = endpoint_queues.endpoint_id and e.status = 'active' and e.is_pulled = 0)`;

/** Not asked of an inactive or a polling endpoint: its deliveries may wait for days, and would hide a real delay. */
const OLDEST_QUEUED_AT = sql`(
  select min(queued_at) from deliveries d
  where stage = 'queued' and queued_at > ${AHEAD_OF_BACKLOG} and d.endpoint_id = endpoint_queues.endpoint_id)`;

/** How things stand now. It reads the queues' counters, so its cost does not grow with the deliveries. */
export async function readOverview(reader: Reader, scope: OverviewScope) {
  const owned = (idColumn: string) => allOf(equals('tenant_id', scope.tenant_id), equals(idColumn, scope.endpoint_id));
  const [backlog, statuses, failing, alerts] = await Promise.all([
    first<{ pending: number; queued: number; in_flight: number; oldest_queued_at: number | null }>(
      reader,
      sql`
        select coalesce(sum(${PENDING}), 0) as pending,
          coalesce(sum(queued + blocked + starting), 0) as queued, coalesce(sum(sending), 0) as in_flight,
          min(case when queued > 0 and ${IS_SENT_TO} then ${OLDEST_QUEUED_AT} end) as oldest_queued_at
        from endpoint_queues where ${owned('endpoint_id')} and ${PENDING} > 0`,
    ),
    reader.all<{ status: EndpointStatus; count: number }>(
      sql`select status, count(*) as count from endpoints where ${owned('id')} group by status`,
    ),
    first<{ count: number; open_circuits: number }>(
      reader,
      sql`
        select count(*) as count, count(circuit) as open_circuits from endpoint_queues
        where failing_since is not null and ${owned('endpoint_id')} and ${IS_ACTIVE}`,
    ),
    first<{ count: number }>(
      reader,
      sql`select count(*) as count from alerts where ${alertsMatching({ ...scope, status: 'open' })}`,
    ),
  ]);
  const inStatus = (status: EndpointStatus) => statuses.find((row) => row.status === status)?.count ?? 0;
  return {
    backlog: backlog!,
    endpoints: {
      active: inStatus('active'),
      paused: inStatus('paused'),
      disabled: inStatus('disabled'),
      failing: failing!.count,
      open_circuits: failing!.open_circuits,
    },
    open_alerts: alerts!.count,
  };
}

/**
 * The due deliveries of endpoints that have room for them and wait for workflows to be started, if the oldest has been
 * due since `dueBefore`. An endpoint at one of its limits has room for a moment whenever a call ends. So one with a rate
 * limit is left out, as is one whose calls are nearly all open already, unless it has had no turn since `turnBefore`.
 */
export async function readWorkflowBacklog(reader: Reader, dueBefore: number, turnBefore: number) {
  const groups = ENDPOINT_CLASSES.map((endpointClass) => `workflow:${endpointClass}`);
  const backlog = await first<{ deliveries: number; oldest_queued_at: number | null }>(
    reader,
    sql`
      select coalesce(sum(queued), 0) as deliveries, min(${OLDEST_QUEUED_AT}) as oldest_queued_at from endpoint_queues
      where dispatch_group is not null and dispatch_group ${isOneOf(groups)} and rate_window is null
        and (4 * starting > sending or turn_at < ${turnBefore})`,
  );
  const { deliveries, oldest_queued_at } = backlog!;
  return oldest_queued_at !== null && oldest_queued_at < dueBefore ? { deliveries, oldest_queued_at } : null;
}
