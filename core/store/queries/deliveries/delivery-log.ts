import type { ErrorClass } from '../../../domain/delivery/outcome';
import { type Delivery, type DeliveryStatus, UNDELIVERED_STATUSES } from '../../../domain/delivery/delivery';
import { firstIdAt, timeOfId } from '../../../domain/ids';
import type { Reader } from '../../database';
import { byId, leading, limitOf, olderThanCursor, type Page, pageOf, type PageRequest } from '../page';
import { isRareType } from '../rare-type';
import { allOf, equals, raw, sql } from '../../sql';
import { withinScopes } from '../within-scopes';

export interface DeliveryFilter {
  tenant_id?: string | null | undefined;
  endpoint_id?: string | undefined;
  status?: DeliveryStatus | 'undelivered' | undefined;
  error_class?: ErrorClass | undefined;
  event_type?: string | undefined;
  event_id?: string | undefined;
  since?: number | undefined;
  until?: number | undefined;
  scopes?: string[] | undefined;
}

const COLUMNS = ['tenant_id', 'endpoint_id', 'status', 'error_class', 'event_type', 'event_id'] as const;
type Column = (typeof COLUMNS)[number];

/** The columns of the one index that a query should walk. */
function indexedColumns(filter: DeliveryFilter): [Column, ...Column[]] {
  const owner = filter.endpoint_id ? 'endpoint_id' : filter.tenant_id ? 'tenant_id' : null;
  if (filter.event_id) return ['event_id'];
  if (filter.status && filter.status !== 'delivered') return owner ? [owner, 'status'] : ['status'];
  if (filter.error_class) return ['error_class'];
  return [owner ?? 'event_type'];
}

function newestFirst(reader: Reader, filter: DeliveryFilter, page: PageRequest, byType: boolean): Promise<Delivery[]> {
  const indexed: ReturnType<typeof indexedColumns> = byType ? ['event_type'] : indexedColumns(filter);
  const first = leading(indexed[0], filter[indexed[0]]);
  const others = COLUMNS.filter((column) => column !== indexed[0]);
  // Neither planner can use an index for `column || ''`, which leaves each only the index that we mean.
  const id = filter.event_id ? `id || ''` : 'id';
  const conditions = allOf(
    first.condition,
    ...others.map((column) => equals(indexed.includes(column) ? column : `${column} || ''`, filter[column])),
    indexed.includes('status') && sql`status <> 'delivered'`,
    filter.since !== undefined && sql`${raw(id)} >= ${firstIdAt('dlv', filter.since)}`,
    filter.until !== undefined && sql`${raw(id)} < ${firstIdAt('dlv', filter.until + 1)}`,
    withinScopes('event_type', filter.scopes),
    olderThanCursor(page, id),
  );
  return reader.all(
    sql`select * from deliveries where ${conditions} order by ${first.order()} ${raw(id)} desc ${limitOf(page)}`,
  );
}

function statusesFor({ status, error_class, endpoint_id, tenant_id }: DeliveryFilter) {
  if (status === 'undelivered') return UNDELIVERED_STATUSES;
  // A row with an error is not delivered, so one owner's errors are found among its few other rows.
  const amongFew = !status && error_class && (endpoint_id || tenant_id);
  return amongFew ? (['pending', ...UNDELIVERED_STATUSES, 'cancelled'] as const) : [status];
}

export async function listDeliveries(
  reader: Reader,
  filter: DeliveryFilter,
  page: PageRequest,
): Promise<Page<Delivery>> {
  const byType =
    !['event_id', 'event_type'].includes(indexedColumns(filter)[0]) &&
    (await isRareType(reader, 'deliveries', filter.event_type));
  const lists = await Promise.all(
    statusesFor(filter).map((status) => newestFirst(reader, { ...filter, status }, page, byType)),
  );
  const rows = lists.flat().toSorted((a, b) => (a.id < b.id ? 1 : -1));
  return pageOf(rows, page, byId);
}

/** When the newest delivery with this status was made, if any was made since `since`. */
export async function newestMadeAt(
  reader: Reader,
  endpointId: string,
  status: DeliveryFilter['status'],
  since: number,
) {
  const [newest] = (await listDeliveries(reader, { endpoint_id: endpointId, status, since }, { limit: 1 })).rows;
  return newest ? timeOfId(newest.id) : null;
}
