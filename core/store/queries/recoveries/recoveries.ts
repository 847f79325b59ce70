import { type Criteria, type Recovery, type Standing, WAKE_NOW } from '../../../domain/recovery/recovery';
import { first, type Reader, type Table, type Transaction } from '../../database';
import { leading } from '../../index-choice';
import { allOf, equals, FOR_UPDATE, isOneOf, sql } from '../../sql';
import { byId, limitOf, olderThanCursor, type Page, pageOf, type PageRequest } from '../page';

/** `select` is a word of SQL, and the lists are JSON. */
type Row = Omit<Recovery, 'select' | 'event_types' | 'scopes' | 'include_pending' | 'resume' | 'resuming'> & {
  selection: Recovery['select'];
  event_types: string | null;
  scopes: string;
  include_pending: number;
  resume: number;
  resuming: string | null;
};

type Progress = Omit<Recovery, keyof Criteria | Standing | 'untracked' | 'has_old_run' | 'resuming'>;

/** The columns that the recovery's own steps change. Its outcomes are added by the commits that record them. */
export const RECOVERY_PROGRESS: Table<Progress> = {
  name: 'recoveries',
  columns: {
    id: 'text',
    status: 'text',
    total: 'bigint',
    replayed: 'bigint',
    retried: 'bigint',
    resumed_endpoints: 'bigint',
    skipped_endpoints: 'bigint',
    visited_id: 'text',
    revisited_id: 'text',
    waiting_for: 'text',
    wake_at: 'bigint',
    ended_at: 'bigint',
  },
};

export const RECOVERY_OUTCOMES: Table<Pick<Recovery, 'id' | Standing | 'wake_at'>> = {
  name: 'recoveries',
  columns: {
    id: 'text',
    arrived: 'bigint',
    failed: 'bigint',
    cancelled: 'bigint',
    retrying: 'bigint',
    wake_at: 'bigint',
  },
};

const RECOVERIES: Table<Row> = {
  name: 'recoveries',
  columns: {
    ...RECOVERY_PROGRESS.columns,
    ...RECOVERY_OUTCOMES.columns,
    tenant_id: 'text',
    endpoint_id: 'text',
    selection: 'text',
    since: 'bigint',
    until: 'bigint',
    through: 'bigint',
    event_types: 'text',
    scopes: 'text',
    tag: 'text',
    include_pending: 'bigint',
    resume: 'bigint',
    resuming: 'text',
    untracked: 'bigint',
    has_old_run: 'bigint',
  },
};

function fromRow({ selection, ...row }: Row): Recovery {
  return {
    ...row,
    select: selection,
    event_types: row.event_types && JSON.parse(row.event_types),
    scopes: JSON.parse(row.scopes),
    include_pending: row.include_pending === 1,
    resume: row.resume === 1,
    resuming: row.resuming && JSON.parse(row.resuming),
  };
}

const jsonOrNull = (value: object | null) => (value ? JSON.stringify(value) : null);

export function insertRecovery(tx: Transaction, recovery: Recovery): void {
  const row = {
    ...recovery,
    selection: recovery.select,
    event_types: jsonOrNull(recovery.event_types),
    scopes: JSON.stringify(recovery.scopes),
    include_pending: Number(recovery.include_pending),
    resume: Number(recovery.resume),
    resuming: jsonOrNull(recovery.resuming),
  };
  tx.insert(RECOVERIES, [row]);
}

export async function findRecoveries(reader: Reader, ids: string[], lock = sql``): Promise<Recovery[]> {
  return (await reader.all<Row>(sql`select * from recoveries where id ${isOneOf(ids)} order by id ${lock}`)).map(
    fromRow,
  );
}

export const findRecovery = async (reader: Reader, id: string) => (await findRecoveries(reader, [id])).at(0);

/** These locks come last, after any on tenants and queues. */
export const lockRecoveries = (tx: Transaction, ids: string[]) => findRecoveries(tx, ids, FOR_UPDATE);

export function saveResuming(
  tx: Transaction,
  to: Pick<Recovery, 'id' | 'resuming' | 'through'>,
  resumed: number,
): void {
  tx.run(sql`
    update recoveries set resuming = ${jsonOrNull(to.resuming)}, through = ${to.through},
      resumed_endpoints = resumed_endpoints + ${resumed}
    where id = ${to.id}`);
}

export interface RecoveryFilter {
  tenant_id?: string | null | undefined;
  endpoint_id?: string | undefined;
  status?: Recovery['status'] | undefined;
  tag?: string | undefined;
}

export async function listRecoveries(
  reader: Reader,
  filter: RecoveryFilter,
  page: PageRequest,
): Promise<Page<Recovery>> {
  const { tenant_id, endpoint_id, status, tag } = filter;
  const lead = endpoint_id ? leading('endpoint_id', endpoint_id) : leading('tenant_id', tenant_id);
  const conditions = allOf(
    lead.condition,
    !!endpoint_id && equals('tenant_id', tenant_id),
    equals('status', status),
    equals('tag', tag),
    olderThanCursor(page),
  );
  const rows = await reader.all<Row>(
    sql`select * from recoveries where ${conditions} order by ${lead.order()} id desc ${limitOf(page)}`,
  );
  return pageOf(rows.map(fromRow), page, byId);
}

/** Those of one tenant or, for null, those that span all tenants. */
export async function countRunningRecoveries(reader: Reader, tenantId: string | null): Promise<number> {
  const owner = tenantId === null ? sql`tenant_id is null` : sql`tenant_id = ${tenantId}`;
  const query = sql`select count(*) as count from recoveries where status = 'running' and ${owner}`;
  return (await first<{ count: number }>(reader, query))!.count;
}

/** A time after `latest` was set by a clock that has since been put back, and is due too. */
export async function dueRecoveries(reader: Reader, now: number, latest: number): Promise<Recovery[]> {
  const lists = await Promise.all(
    [sql`wake_at <= ${now}`, sql`wake_at > ${latest}`].map((isDue) =>
      reader.all<Row>(sql`select * from recoveries where ${isDue} order by wake_at limit 20`),
    ),
  );
  return lists.flat().map(fromRow);
}

/** Leaves `wake_at` alone if the workflow has already set it anew. */
export function noteWoken(tx: Transaction, { id, wake_at }: Recovery, nextWakeAt: number): void {
  tx.run(sql`
    update recoveries set has_old_run = 0, wake_at = case when wake_at = ${wake_at} then ${nextWakeAt} else wake_at end
    where id = ${id}`);
}

export function wakeRecovery(tx: Transaction, id: string): void {
  tx.run(sql`update recoveries set wake_at = ${WAKE_NOW}, waiting_for = null where id = ${id} and status = 'running'`);
  tx.wake('recoveries');
}
