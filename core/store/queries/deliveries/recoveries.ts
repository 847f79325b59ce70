import { type Delivery, UNDELIVERED_STATUSES } from '../../../domain/delivery/delivery';
import { firstIdAt } from '../../../domain/ids';
import { first, type Reader, type Table, type Transaction } from '../../database';
import { byId, leading, limitOf, olderThanCursor, type Page, pageOf, type PageRequest } from '../page';
import { allOf, byDialect, isOneOf, sql } from '../../sql';
import { withinScopes } from '../within-scopes';

/** Which deliveries a recovery is about: those made for the endpoint from `since` to `until`. */
export interface RecoveryRange {
  endpoint_id: string;
  since: number;
  until: number;
  /** JSON: the scopes of the key that started it. */
  scopes: string;
}

export interface Recovery extends RecoveryRange {
  id: string;
  tenant_id: string;
  include_pending: 0 | 1;
  status: 'running' | 'completed' | 'cancelled';
  total: number;
  replayed: number;
  retried: number;
  /** The last delivery that has been dealt with. */
  cursor_id: string;
  /** When to presume that it has no workflow. */
  due_at: number | null;
  ended_at: number | null;
}

export const RECOVERIES: Table<Recovery> = {
  name: 'recoveries',
  columns: {
    id: 'text',
    tenant_id: 'text',
    endpoint_id: 'text',
    since: 'bigint',
    until: 'bigint',
    include_pending: 'bigint',
    scopes: 'text',
    status: 'text',
    total: 'bigint',
    replayed: 'bigint',
    retried: 'bigint',
    cursor_id: 'text',
    due_at: 'bigint',
    ended_at: 'bigint',
  },
};

export function findRecovery(reader: Reader, id: string): Promise<Recovery | undefined> {
  return first(reader, sql`select * from recoveries where id = ${id}`);
}

export async function listRecoveries(reader: Reader, endpointId: string, page: PageRequest): Promise<Page<Recovery>> {
  const rows = await reader.all<Recovery>(sql`
    select * from recoveries where endpoint_id = ${endpointId} and ${allOf(olderThanCursor(page))}
    order by id desc ${limitOf(page)}`);
  return pageOf(rows, page, byId);
}

export function dueRecoveries(reader: Reader, now: number): Promise<Recovery[]> {
  return reader.all(sql`select * from recoveries where due_at <= ${now} order by due_at limit 20`);
}

export function postponeRecoveries(tx: Transaction, ids: string[], dueAt: number): void {
  tx.run(sql`update recoveries set due_at = ${dueAt} where id ${isOneOf(ids)} and status = 'running'`);
}

/** For an endpoint that its statistics do not know yet, PostgreSQL would walk all its deliveries for each one. */
const OTHER_ENDPOINT = byDialect({ sqlite: 'other.endpoint_id', postgres: `other.endpoint_id || ''` });

/** Every delivery of its event to the endpoint ended undelivered, it is the first of them in range, and the data is there. */
const isMissed = (range: RecoveryRange) => sql`
  not exists (
    select 1 from deliveries other where other.event_id = d.event_id and ${OTHER_ENDPOINT} = d.endpoint_id and (
      other.status in ('pending', 'delivered', 'cancelled')
      or (other.id || '' < d.id and other.id || '' > ${firstIdAt('dlv', range.since)})
    )
  ) and exists (select 1 from events e where e.tenant_id = d.tenant_id and e.seq = d.event_seq and e.data is not null)`;

const IS_WAITING_TO_RETRY = sql`d.stage || '' in ('sleeping', 'unscheduled')`;

/** The deliveries with one status that a recovery would act on, oldest first. */
function inRange(range: RecoveryRange, status: string, afterId = '') {
  const lead = leading('d.endpoint_id', range.endpoint_id);
  const from = firstIdAt('dlv', range.since);
  return sql`
    from deliveries d where ${lead.condition} and d.status = ${status} and d.status <> 'delivered'
    and d.id > ${afterId > from ? afterId : from} and d.id < ${firstIdAt('dlv', range.until + 1)}
    and ${allOf(withinScopes('d.event_type', JSON.parse(range.scopes)))}
    and ${status === 'pending' ? IS_WAITING_TO_RETRY : isMissed(range)} order by ${lead.order(sql`asc`)} d.id`;
}

export async function countRecoverable(reader: Reader, range: RecoveryRange) {
  const count = async (status: string) => {
    const query = sql`select count(*) as count from (select 1 ${inRange(range, status)}) found`;
    return (await first<{ count: number }>(reader, query))!.count;
  };
  const [pending, ...missed] = await Promise.all([count('pending'), ...UNDELIVERED_STATUSES.map(count)]);
  return { total: missed.reduce((sum, more) => sum + more), pending };
}

/** The next deliveries to replay or, if pending, to retry; oldest first. */
export async function nextToRecover(reader: Reader, recovery: Recovery, limit: number): Promise<Delivery[]> {
  const statuses = [...UNDELIVERED_STATUSES, ...(recovery.include_pending ? ['pending'] : [])];
  const lists = await Promise.all(
    statuses.map((status) =>
      reader.all<Delivery>(sql`select d.* ${inRange(recovery, status, recovery.cursor_id)} limit ${limit}`),
    ),
  );
  return lists
    .flat()
    .toSorted((a, b) => (a.id < b.id ? -1 : 1))
    .slice(0, limit);
}
