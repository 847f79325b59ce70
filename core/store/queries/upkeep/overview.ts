import { AHEAD_OF_BACKLOG, STAGES } from '../../../domain/delivery/delivery';
import type { EndpointStatus } from '../../../domain/endpoint/endpoint';
import { alertsMatching } from '../endpoints/alerts';
import { first, type Reader } from '../../database';
import { allOf, equals, raw, sql } from '../../sql';

export interface OverviewScope {
  tenant_id: string | null;
  endpoint_id?: string | undefined;
}

const PENDING = raw(STAGES.join(' + '));

const IS_ACTIVE = sql`exists (select 1 from endpoints e where e.id = endpoint_queues.endpoint_id and e.status = 'active')`;

/** Asked of active endpoints only: what is held for another may wait for days, and would hide a real delay. */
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
          min(case when queued > 0 and ${IS_ACTIVE} then ${OLDEST_QUEUED_AT} end) as oldest_queued_at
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
