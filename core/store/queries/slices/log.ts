// Events, deliveries and attempts, by time.
import { type Delivery, DELIVERY_STATUSES, type DeliveryStatus } from '../../../domain/delivery/delivery';
import { type Progress, PROGRESS_STATES } from '../../../domain/delivery/progress';
import { firstSeqAt } from '../../../domain/event/event';
import { firstIdAt } from '../../../domain/ids';
import { first, type Reader } from '../../database';
import { endpointWithinEvent, filteredBy, leading, unindexed } from '../../index-choice';
import { allOf, type Condition, isOneOf, type Sql, sql, unionAll } from '../../sql';
import { type Attempt, ATTEMPT_COLUMNS, attemptFromRow, type AttemptRow } from '../deliveries/attempts';
import { hasTag } from '../events/event-tags';
import { EVENT_HEAD, type EventHead, withSeqs } from '../events/events';
import { withinScopes } from '../within-scopes';
import { during, inOrder, isBeyond, merged, type Period, type Slice } from './slice';

export interface LogFilter extends Period {
  scopes: string[];
  types?: string[] | undefined;
  /** The event has every one of them. */
  tags: string[];
}

function aboutEvent({ scopes, types, tags }: LogFilter, typeColumn: string, table: string, seqColumn: string) {
  return [
    withinScopes(typeColumn, scopes),
    types && sql`${unindexed(typeColumn)} ${isOneOf(types)}`,
    ...tags.map((tag) => hasTag(tag, `${table}.tenant_id`, `${table}.${seqColumn}`)),
  ] satisfies Condition[];
}

const aboutDelivery = (filter: LogFilter) => aboutEvent(filter, 'd.event_type', 'd', 'event_seq');

export function findEventHeadsBySeq(reader: Reader, tenantId: string, seqs: number[]): Promise<EventHead[]> {
  return reader.all(sql`select ${EVENT_HEAD} from events where ${withSeqs(tenantId, seqs)}`);
}

/** By `seq`. */
export async function sliceEvents(reader: Reader, tenantId: string, filter: LogFilter, slice: Slice<number>) {
  const rest = allOf(
    ...aboutEvent(filter, 'e.type', 'e', 'seq'),
    ...during(filter, 'e.seq', firstSeqAt),
    isBeyond(slice, 'e.seq', (seq) => sql`${seq}`),
  );
  const range = (table: Sql, column: string, value: string, tenant: Condition) => sql`
    select e.seq from ${table} e where ${allOf(leading(column, value).condition, tenant, rest)}
    ${inOrder(slice, column, 'e.seq')}`;
  const [tag] = filter.tags;
  const ranges =
    tag === undefined
      ? (filter.types?.map((type) => range(sql`events`, 'e.type', type, sql`e.tenant_id = ${tenantId}`)) ?? [
          range(sql`events`, 'e.tenant_id', tenantId, null),
        ])
      : [range(sql`event_tags`, 'e.tag', tag, filteredBy('e.tenant_id', tenantId))];
  const found = merged(slice, await reader.all<{ seq: number }>(unionAll(ranges)), ({ seq }) => seq);
  const heads = await findEventHeadsBySeq(
    reader,
    tenantId,
    found.map(({ seq }) => seq),
  );
  return merged(slice, heads, ({ seq }) => seq);
}

/** The same rule as `progressOf`. */
const PROGRESS = sql`case
  when d.status = 'delivered' or d.recovered_by is not null then 'arrived'
  when d.status = 'pending' then case when d.first_attempt_at is null then 'waiting' else 'retrying' end
  when d.status = 'cancelled' then 'cancelled'
  when d.first_attempt_at is not null then 'failed' end`;

/** The first delivery of each event to the endpoint, among those with this status. */
function firstDeliveries(endpointId: string, status: DeliveryStatus, filter: LogFilter): Sql {
  return allOf(
    leading('d.endpoint_id', endpointId).condition,
    sql`d.status = ${status} and ${unindexed('d.replay_of')} is null`,
    ...aboutDelivery(filter),
    ...during(filter, 'd.id', (ms) => firstIdAt('dlv', ms)),
  );
}

/** The statuses that a delivery in one of these states can have. */
function statusesWith(states: readonly Progress[]): readonly DeliveryStatus[] {
  if (states.every((state) => state === 'waiting' || state === 'retrying')) return ['pending'];
  return DELIVERY_STATUSES.filter((status) => status !== 'delivered' || states.includes('arrived'));
}

/** By id. Each event's first delivery to the endpoint, unless it failed with no call. */
export async function sliceFirstDeliveries(
  reader: Reader,
  endpointId: string,
  { progress = PROGRESS_STATES, ...filter }: LogFilter & { progress?: readonly Progress[] | undefined },
  slice: Slice<string>,
): Promise<Delivery[]> {
  const rest = allOf(
    sql`${PROGRESS} ${isOneOf(progress)}`,
    isBeyond(slice, 'd.id', (id) => sql`${id}`),
  );
  const ranges = statusesWith(progress).map(
    (status) => sql`
      select * from deliveries d where ${firstDeliveries(endpointId, status, filter)} and ${rest}
      ${inOrder(slice, 'd.endpoint_id', 'd.id')}`,
  );
  return merged(slice, await reader.all<Delivery>(unionAll(ranges)), ({ id }) => id);
}

export async function firstDeliveryId(reader: Reader, endpointId: string, eventId: string) {
  const query = sql`
    select id from deliveries
    where event_id = ${eventId} and ${endpointWithinEvent('endpoint_id')} = ${endpointId} and replay_of is null`;
  return (await first<{ id: string }>(reader, query))?.id;
}

export async function countByProgress(reader: Reader, endpointId: string, filter: LogFilter) {
  const ranges = DELIVERY_STATUSES.map(
    (status) =>
      sql`select ${PROGRESS} as progress from deliveries d where ${firstDeliveries(endpointId, status, filter)}`,
  );
  const rows = await reader.all<{ progress: Progress | null; count: number }>(
    sql`select progress, count(*) as count from (${unionAll(ranges)}) found group by progress`,
  );
  const countOf = (state: Progress) => rows.find(({ progress }) => progress === state)?.count ?? 0;
  return Object.fromEntries(PROGRESS_STATES.map((state) => [state, countOf(state)])) as Record<Progress, number>;
}

export interface AttemptKey {
  started_at: number;
  delivery_id: string;
  claim: number;
}

type OfDelivery = Pick<
  Delivery,
  'endpoint_id' | 'event_id' | 'event_seq' | 'event_type' | 'contains_pii' | 'replay_of' | 'recovery_id'
>;

export type PlacedAttempt = Attempt & AttemptKey & { delivery: OfDelivery };

export interface AttemptFilter extends LogFilter {
  tenantId: string;
  /** At least one of these two is given. */
  eventId?: string | undefined;
  endpointId?: string | undefined;
  only?: AttemptKey | undefined;
  succeeded?: boolean | undefined;
  /** 200 stands for all 2xx, and 0 for no response. */
  statusClass?: number | undefined;
}

export async function sliceAttempts(reader: Reader, filter: AttemptFilter, slice: Slice<AttemptKey>) {
  const { eventId, endpointId, only, succeeded, statusClass } = filter;
  const source =
    eventId === undefined
      ? sql`attempts a cross join deliveries d where ${leading('a.endpoint_id', endpointId).condition}`
      : sql`deliveries d cross join attempts a where ${allOf(sql`d.event_id = ${eventId}`, filteredBy('d.endpoint_id', endpointId))}`;
  const conditions = allOf(
    sql`a.delivery_id = d.id`,
    filteredBy('d.tenant_id', filter.tenantId),
    only && sql`a.delivery_id = ${only.delivery_id} and a.claim = ${only.claim} and a.started_at = ${only.started_at}`,
    succeeded !== undefined && (succeeded ? sql`a.error_class is null` : sql`a.error_class is not null`),
    statusClass !== undefined && sql`coalesce(a.response_status, 0) between ${statusClass} and ${statusClass + 99}`,
    ...aboutDelivery(filter),
    ...during(filter, 'a.started_at', (ms) => ms),
    isBeyond(
      slice,
      'a.started_at, a.delivery_id, a.claim',
      (key) => sql`${key.started_at}, ${key.delivery_id}, ${key.claim}`,
    ),
  );
  const order = [...(eventId === undefined ? ['a.endpoint_id'] : []), 'a.started_at', 'a.delivery_id', 'a.claim'];
  const rows = await reader.all<AttemptRow & OfDelivery>(sql`
    select ${ATTEMPT_COLUMNS}, d.event_id, d.event_seq, d.event_type, d.contains_pii, d.replay_of, d.recovery_id
    from ${source} and ${conditions} ${inOrder(slice, ...order)}`);
  return rows.map((row): PlacedAttempt => ({
    ...attemptFromRow(row),
    delivery_id: row.delivery_id,
    claim: row.claim,
    delivery: row,
  }));
}
