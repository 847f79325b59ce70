// A queue's `signal_at` says when its endpoint's workflow must be signalled, as something about its health has changed.
import { URGENT } from '../../../domain/endpoint/queue';
import { type Database, first, type Reader, type Table, type Transaction } from '../../database';
import { FOR_UPDATE, isOneOf, sql } from '../../sql';

export interface HealthChange {
  endpoint_id: string;
  tenant_id: string;
  signal_at: number;
}

/** Urgent changes first, then the oldest. */
export function dueHealthChanges(reader: Reader, now: number, limit: number): Promise<HealthChange[]> {
  return reader.all(sql`
    select endpoint_id, tenant_id, signal_at from endpoint_queues where signal_at <= ${now}
    order by signal_at limit ${limit}`);
}

/** Takes changes for one worker to signal. Each comes up again at `retryAt`, unless its workflow has read it by then. */
export function takeHealthChanges(db: Database, changes: HealthChange[], now: number, retryAt: number) {
  return db.transaction(async (tx) => {
    const taken = await tx.all<HealthChange>(sql`
      select endpoint_id, tenant_id, signal_at from endpoint_queues
      where endpoint_id ${isOneOf(changes.map((it) => it.endpoint_id))} and coalesce(signal_at <= ${now}, false)
      order by endpoint_id ${FOR_UPDATE}`);
    tx.update<{ endpoint_id: string; signal_at: number }>(
      { name: 'endpoint_queues', columns: { endpoint_id: 'text', signal_at: 'bigint' } },
      taken.map(({ endpoint_id }) => ({ endpoint_id, signal_at: retryAt })),
    );
    return taken;
  });
}

export function markHealthChanged(tx: Transaction, endpointIds: string[], at: number): void {
  tx.run(sql`
    update endpoint_queues set signal_at = ${at}
    where endpoint_id ${isOneOf(endpointIds)} and (signal_at is null or signal_at > ${at})`);
  tx.wake('health_changes');
}

/** For when Temporal has lost the endpoints' workflows. Those that wait for a resume or a deadline come first. */
export function markWorkflowsLost(tx: Transaction, now: number): void {
  tx.run(sql`
    update endpoint_queues set workflow_started_at = null, signal_at = case
      when signal_at <= ${now} then signal_at
      when tally is not null or exists (select 1 from endpoints e where e.id = endpoint_id and e.status <> 'active')
      then ${URGENT + 1} else cast(${now} as bigint) end
    where exists (select 1 from endpoints e where e.id = endpoint_id and e.status <> 'deleted')`);
  tx.wake('health_changes');
}

const WORKFLOW_STARTS: Table<{ endpoint_id: string; workflow_started_at: number }> = {
  name: 'endpoint_queues',
  columns: { endpoint_id: 'text', workflow_started_at: 'bigint' },
};

export function noteWorkflowsStarted(tx: Transaction, endpointIds: string[], now: number): void {
  tx.update(
    WORKFLOW_STARTS,
    endpointIds.map((endpoint_id) => ({ endpoint_id, workflow_started_at: now })),
  );
}

/**
 * The endpoint of the marker workflow: of those that still exist, the one whose workflow was started last. That
 * workflow runs for as long as the endpoint exists, so a Temporal server that does not know it has lost state.
 */
export async function markerEndpointId(reader: Reader): Promise<string | undefined> {
  const query = sql`
    select endpoint_id from endpoint_queues where workflow_started_at is not null
      and (select e.status from endpoints e where e.id = endpoint_id) <> 'deleted'
    order by workflow_started_at desc, endpoint_id desc limit 1`;
  return (await first<{ endpoint_id: string }>(reader, query))?.endpoint_id;
}
