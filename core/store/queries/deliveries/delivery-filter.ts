// Turns a filter on the delivery log into ranges of an index. Any two of its columns have an index of their own.
import { DELIVERY_STATUSES, type DeliveryStatus, UNDELIVERED_STATUSES } from '../../../domain/delivery/delivery';
import type { ErrorClass } from '../../../domain/delivery/outcome';
import { firstIdAt } from '../../../domain/ids';
import type { Reader } from '../../database';
import { filteredBy, leading, unindexed } from '../../index-choice';
import { allOf, equals, isOneOf, raw, type Sql, sql } from '../../sql';
import { countUpTo } from '../count-up-to';
import { withinScopes } from '../within-scopes';
import { IS_MISSED } from './replays';

export interface DeliveryFilter {
  tenant_id?: string | null | undefined;
  endpoint_id?: string | undefined;
  status?: DeliveryStatus | 'undelivered' | 'missed' | undefined;
  error_class?: ErrorClass | undefined;
  event_type?: string | undefined;
  event_id?: string | undefined;
  tag?: string | undefined;
  since?: number | undefined;
  until?: number | undefined;
  scopes?: string[] | undefined;
}

const COLUMNS = ['tenant_id', 'endpoint_id', 'error_class', 'event_type', 'event_id', 'status'] as const;
type Column = (typeof COLUMNS)[number];

/** The columns that an index has before `id`. None stands for the primary key. */
export type LogIndex = readonly Column[];

/** The more selective come first. */
const INDEXES: LogIndex[] = [
  ['error_class', 'endpoint_id'],
  ['error_class', 'tenant_id'],
  ['error_class', 'status'],
  ['error_class', 'event_type'],
  ['endpoint_id', 'status'],
  ['tenant_id', 'status'],
  ['event_type', 'endpoint_id'],
  ['event_type', 'tenant_id'],
  ['event_type', 'status'],
];

/** An index on these alone has a partial twin, without the status, that holds only missed deliveries. */
const MISSED_COLUMNS: LogIndex = ['tenant_id', 'endpoint_id', 'status'];

/** How far to count, to tell which of several indexes has the fewest rows. */
const COUNTED_ROWS = 5000;

/** The rows of `deliveries d` that lie together in an index, and their order there. */
export interface Range {
  condition: Sql;
  newestFirst: Sql;
}

function statusesOf({ status }: DeliveryFilter): readonly DeliveryStatus[] {
  if (status === 'undelivered' || status === 'missed') return UNDELIVERED_STATUSES;
  return status ? [status] : DELIVERY_STATUSES;
}

/** A time is a range of ids. `beforeId` is a cursor. */
function withinPeriod(id: Sql, { since, until }: DeliveryFilter, beforeId?: string) {
  const ends = [beforeId, until === undefined ? undefined : firstIdAt('dlv', until + 1)];
  const [end] = ends.filter((it) => it !== undefined).toSorted();
  return allOf(
    since !== undefined && sql`${id} >= ${firstIdAt('dlv', since)}`,
    end !== undefined && sql`${id} < ${end}`,
  );
}

/** One range; or, in an index that has the status, one for each status that the filter allows. */
export function rangesOf(index: LogIndex, filter: DeliveryFilter, beforeId?: string): Range[] {
  if (filter.status === 'missed' && index.includes('status') && index.every((it) => MISSED_COLUMNS.includes(it))) {
    const ranges = rangesOf(index.slice(0, -1), filter, beforeId);
    return ranges.map((range) => ({ ...range, condition: allOf(range.condition, IS_MISSED) }));
  }
  // An event has few deliveries, so they are sorted.
  const id = index[0] === 'event_id' ? unindexed('d.id') : raw('d.id');
  return (index.includes('status') ? statusesOf(filter) : [undefined]).map((status) => {
    const values = index.map((column) => (column === 'status' ? status : filter[column]));
    const lead = leading(`d.${index[0]}`, values[0]);
    return {
      condition: allOf(lead.condition, equals(`d.${index[1]}`, values[1]), withinPeriod(id, filter, beforeId)),
      newestFirst: sql`${lead.order()} ${id} desc`,
    };
  });
}

/** The conditions that the ranges of this index leave to be checked row by row. */
export function remainderOf(index: LogIndex, filter: DeliveryFilter): Sql {
  const conditions = COLUMNS.filter((column) => !index.includes(column)).map((column) =>
    column === 'status'
      ? filter.status && sql`${unindexed('d.status')} ${isOneOf(statusesOf(filter))}`
      : filteredBy(`d.${column}`, filter[column]),
  );
  const isStillMissed = sql`${unindexed('d.recovered_by')} is null and ${unindexed('d.replay_of')} is null`;
  return allOf(...conditions, filter.status === 'missed' && isStillMissed, withinScopes('d.event_type', filter.scopes));
}

/** The whole filter but its tag, for rows that have been found some other way. */
export const matching = (filter: DeliveryFilter) =>
  allOf(remainderOf([], filter), withinPeriod(unindexed('d.id'), filter));

export function countInIndex(reader: Reader, index: LogIndex, filter: DeliveryFilter, most: number): Promise<number> {
  const queries = rangesOf(index, filter).map(
    (range) => sql`from deliveries d where ${range.condition} order by ${range.newestFirst}`,
  );
  return countUpTo(reader, queries, most);
}

/** The index with the fewest rows to read. */
export async function chooseIndex(reader: Reader, filter: DeliveryFilter): Promise<LogIndex> {
  if (filter.event_id !== undefined) return ['event_id'];
  // An endpoint implies its tenant.
  const given = COLUMNS.filter(
    (column) => typeof filter[column] === 'string' && (column !== 'tenant_id' || filter.endpoint_id === undefined),
  );
  const usable = INDEXES.filter((index) => index.every((column) => column === 'status' || given.includes(column)));
  if (usable.length === 0) return given;
  const exact = usable.find((index) => given.every((column) => index.includes(column)));
  if (exact) return exact;
  const counts = await Promise.all(usable.map((index) => countInIndex(reader, index, filter, COUNTED_ROWS)));
  return usable[counts.indexOf(Math.min(...counts))]!;
}
