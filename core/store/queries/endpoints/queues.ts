import type { Endpoint } from '../../../domain/endpoint/endpoint';
import { CLEAN_TALLY } from '../../../domain/endpoint/health';
import { asAppliedTo } from '../../../domain/endpoint/pull';
import type { EndpointQueue } from '../../../domain/endpoint/queue';
import { CATALOG_REVISION, type NamedPolicy } from '../events/catalog';
import type { LockedRows, Reader, Table, Transaction } from '../../database';
import { FOR_UPDATE, isOneOf, sql } from '../../sql';
import type { Store } from '../../store';

type JsonColumn = 'rate_window' | 'tally' | 'circuit' | 'hold';
type Row = Omit<EndpointQueue, JsonColumn> &
  Record<JsonColumn, string | null> & {
    /** Repeats the tally's, for the index of failing endpoints. */
    failing_since: number | null;
  };

const CHANGING: Table<Omit<Row, 'tenant_id'>> = {
  name: 'endpoint_queues',
  columns: {
    endpoint_id: 'text',
    revision: 'text',
    queued: 'bigint',
    blocked: 'bigint',
    starting: 'bigint',
    sending: 'bigint',
    sleeping: 'bigint',
    unscheduled: 'bigint',
    delayed: 'bigint',
    held: 'bigint',
    interruptions: 'bigint',
    speed: 'text',
    progress_at: 'bigint',
    dispatch_group: 'text',
    turn_at: 'bigint',
    wake_at: 'bigint',
    signal_at: 'bigint',
    newest_delivered_at: 'bigint',
    failing_since: 'bigint',
    rate_window: 'text',
    tally: 'text',
    circuit: 'text',
    closed_at: 'bigint',
    catch_up_since: 'bigint',
    hold: 'text',
    slow_start: 'bigint',
    reordered_through: 'text',
  },
};

/** An endpoint with its traffic and its policy as they are now. */
export interface QueueView {
  queue: EndpointQueue;
  endpoint: Endpoint;
  policy: NamedPolicy;
}

type ReadRow = Row & { catalog_revision: string };

const selectQueues = (ids: string[]) =>
  sql`select *, ${CATALOG_REVISION} from endpoint_queues where endpoint_id ${isOneOf(ids)} order by endpoint_id`;

const LOCKED: LockedRows = {
  table: 'endpoint_queues',
  key: 'endpoint_id',
  query: (ids) => sql`${selectQueues(ids)} ${FOR_UPDATE}`,
};

/** By endpoint id. An id with no endpoint is left out. */
export async function readQueues(store: Store, reader: Reader, endpointIds: string[]) {
  return viewsOf(store, reader, endpointIds.length > 0 ? await reader.all(selectQueues(endpointIds)) : []);
}

export async function lockQueues(store: Store, tx: Transaction, endpointIds: string[]) {
  return viewsOf(store, tx, endpointIds.length > 0 ? await tx.lock(LOCKED, [...new Set(endpointIds)]) : []);
}

async function viewsOf(store: Store, reader: Reader, rows: ReadRow[]): Promise<Map<string, QueueView>> {
  const views = new Map<string, QueueView>();
  if (rows.length === 0) return views;
  const queues = rows.map((row): EndpointQueue => ({
    ...row,
    rate_window: row.rate_window ? JSON.parse(row.rate_window) : [],
    tally: row.tally ? JSON.parse(row.tally) : CLEAN_TALLY,
    circuit: row.circuit ? JSON.parse(row.circuit) : null,
    hold: row.hold ? JSON.parse(row.hold) : null,
  }));
  const endpoints = await store.endpoints.ofQueues(reader, queues);
  let catalog = await store.catalogs.current(reader, rows[0]!.catalog_revision);
  for (const queue of queues) {
    const endpoint = endpoints.get(queue.endpoint_id);
    if (!endpoint) continue;
    // While we waited for the lock, the endpoint may have been given a policy newer than the revision that we read.
    if (!catalog.policies.has(endpoint.policy)) catalog = await store.catalogs.current(reader);
    views.set(endpoint.id, { queue, endpoint, policy: asAppliedTo(endpoint, catalog.policies.get(endpoint.policy)!) });
  }
  return views;
}

export function insertQueue(tx: Transaction, { id, tenant_id, serial_id = id }: Endpoint): void {
  tx.run(sql`
    insert into endpoint_queues (endpoint_id, tenant_id, revision, speed)
    values (${id}, ${tenant_id}, ${serial_id}, 'new')`);
}

export function updateQueues(tx: Transaction, queues: EndpointQueue[]): void {
  const rows = queues.map((queue) => ({
    ...queue,
    failing_since: queue.tally.failing_since,
    rate_window: queue.rate_window.length > 0 ? JSON.stringify(queue.rate_window) : null,
    tally: queue.tally === CLEAN_TALLY ? null : JSON.stringify(queue.tally),
    circuit: queue.circuit && JSON.stringify(queue.circuit),
    hold: queue.hold && JSON.stringify(queue.hold),
  }));
  tx.update(CHANGING, rows);
}

/** After a policy has changed: has every queue and every tally looked at again under the new rules. */
export function reconsiderQueues(tx: Transaction, now: number): void {
  tx.run(sql`update endpoint_queues set wake_at = ${now} where wake_at is not null`);
  tx.run(
    sql`update endpoint_queues set signal_at = ${now} where failing_since is not null and (signal_at is null or signal_at > ${now})`,
  );
  tx.wake('wake_times');
  tx.wake('health_changes');
}

/** The next ids of all queues, for a walk through them. */
export async function queueIdsAfter(reader: Reader, afterId: string, limit: number): Promise<string[]> {
  const rows = await reader.all<{ endpoint_id: string }>(
    sql`select endpoint_id from endpoint_queues where endpoint_id > ${afterId} order by endpoint_id limit ${limit}`,
  );
  return rows.map((row) => row.endpoint_id);
}
