import type { Endpoint } from '../domain/endpoint';
import { CLEAN_TALLY } from '../domain/health';
import type { Lane } from '../domain/lane';
import { CATALOG_REVISION, type NamedPolicy } from './catalog';
import type { LockedRows, Reader, Table, Transaction } from './database';
import { FOR_UPDATE, isOneOf, sql } from './sql';
import type { Store } from './store';

type Row = Omit<Lane, 'rate_window' | 'tally'> & {
  /** Repeats the tally's, for the index of failing endpoints. */
  failing_since: number | null;
  rate_window: string | null;
  tally: string | null;
};

const CHANGING: Table<Omit<Row, 'tenant_id'>> = {
  name: 'lanes',
  columns: {
    endpoint_id: 'text',
    revision: 'text',
    queued: 'bigint',
    blocked: 'bigint',
    starting: 'bigint',
    sending: 'bigint',
    sleeping: 'bigint',
    unscheduled: 'bigint',
    interruptions: 'bigint',
    pace: 'text',
    progress_at: 'bigint',
    turn_class: 'text',
    turn_at: 'bigint',
    wake_at: 'bigint',
    news_at: 'bigint',
    newest_delivered_at: 'bigint',
    failing_since: 'bigint',
    rate_window: 'text',
    tally: 'text',
  },
};

/** An endpoint with its traffic and its policy as they are now. */
export interface LaneView {
  lane: Lane;
  endpoint: Endpoint;
  policy: NamedPolicy;
}

type ReadRow = Row & { catalog_revision: string };

const selectLanes = (ids: string[]) =>
  sql`select *, ${CATALOG_REVISION} from lanes where endpoint_id ${isOneOf(ids)} order by endpoint_id`;

const LOCKED: LockedRows = {
  table: 'lanes',
  key: 'endpoint_id',
  alsoReads: ['meta'],
  query: (ids) => sql`${selectLanes(ids)} ${FOR_UPDATE}`,
};

/** By endpoint id. An id with no endpoint is left out. */
export async function readLanes(store: Store, reader: Reader, endpointIds: string[]) {
  return viewsOf(store, reader, endpointIds.length > 0 ? await reader.all(selectLanes(endpointIds)) : []);
}

export async function lockLanes(store: Store, tx: Transaction, endpointIds: string[]) {
  return viewsOf(store, tx, endpointIds.length > 0 ? await tx.lock(LOCKED, [...new Set(endpointIds)]) : []);
}

async function viewsOf(store: Store, reader: Reader, rows: ReadRow[]): Promise<Map<string, LaneView>> {
  const views = new Map<string, LaneView>();
  if (rows.length === 0) return views;
  const lanes = rows.map((row): Lane => ({
    ...row,
    rate_window: row.rate_window ? JSON.parse(row.rate_window) : [],
    tally: row.tally ? JSON.parse(row.tally) : CLEAN_TALLY,
  }));
  const endpoints = await store.endpoints.ofLanes(reader, lanes);
  let catalog = await store.catalogs.current(reader, rows[0]!.catalog_revision);
  for (const lane of lanes) {
    const endpoint = endpoints.get(lane.endpoint_id);
    if (!endpoint) continue;
    // While we waited for the lock, the endpoint may have been given a policy newer than the revision that we read.
    if (!catalog.policies.has(endpoint.policy)) catalog = await store.catalogs.current(reader);
    views.set(endpoint.id, { lane, endpoint, policy: catalog.policies.get(endpoint.policy)! });
  }
  return views;
}

export function insertLane(tx: Transaction, { id, tenant_id }: Endpoint): void {
  tx.run(sql`
    insert into lanes (
      endpoint_id, tenant_id, revision, queued, blocked, starting, sending, sleeping, unscheduled, interruptions,
      pace, progress_at
    ) values (${id}, ${tenant_id}, ${id}, 0, 0, 0, 0, 0, 0, 0, 'unproven', 0)`);
}

export function updateLanes(tx: Transaction, lanes: Lane[]): void {
  const rows = lanes.map((lane) => ({
    ...lane,
    failing_since: lane.tally.failing_since,
    rate_window: lane.rate_window.length > 0 ? JSON.stringify(lane.rate_window) : null,
    tally: lane.tally === CLEAN_TALLY ? null : JSON.stringify(lane.tally),
  }));
  tx.update(CHANGING, rows);
}

/** After a policy has changed: has every queue and every tally looked at again under the new rules. */
export function reconsiderLanes(tx: Transaction, now: number): void {
  tx.run(sql`update lanes set wake_at = ${now} where wake_at is not null`);
  tx.run(
    sql`update lanes set news_at = ${now} where failing_since is not null and (news_at is null or news_at > ${now})`,
  );
  tx.wake('turns');
  tx.wake('news');
}
