// What a recovery looks through. Each query reads a limited number of rows, however few of them are wanted, so none
// grows with the backlog.
import { type Delivery, DELIVERY_STATUSES } from '../../../domain/delivery/delivery';
import { createdAt, firstSeqAt } from '../../../domain/event/event';
import { firstIdAt, timeOfId } from '../../../domain/ids';
import type { Criteria } from '../../../domain/recovery/recovery';
import { first, type Reader } from '../../database';
import { endpointWithinEvent, leading, unindexed } from '../../index-choice';
import { allOf, isOneOf, type Sql, sql, unionAll } from '../../sql';
import { lastRedatedSeq, seqAfterEventsBefore } from '../events/event-times';
import { EVENT_HEAD, type EventHead, withSeqs } from '../events/events';
import { IS_SIBLING, IS_UNRECOVERED, isOpenReplay } from '../deliveries/replays';

export type DeliveryCandidate = Pick<Delivery, 'id' | 'event_id' | 'event_type' | 'status' | 'stage'> & {
  /** Whether its event is selected, and this is the one delivery that stands for it. */
  is_selected: number;
};

/** A recovery, or the criteria of one that is only being counted. */
type Subject = Criteria & { id?: string };

export interface Stretch {
  endpointId: string;
  /** Empty at the start. */
  after: string;
  limit: number;
}

const COLUMNS = sql`d.id, d.event_id, d.event_type, d.status, d.stage`;
const NOT_UNDELIVERED = ['pending', 'delivered', 'cancelled'] as const;
const HAS_DATA = sql`exists (
  select 1 from events e where e.tenant_id = d.tenant_id and e.seq = d.event_seq and e.data is not null)`;

const idRange = ({ since, through }: Criteria) => ({
  from: firstIdAt('dlv', since),
  to: firstIdAt('dlv', through + 1),
});

const noSibling = (condition: Sql) =>
  sql`not exists (select 1 from deliveries other where ${IS_SIBLING} and ${condition})`;

/** Every delivery of the event ended undelivered, and `d` is its first delivery, or else its first replay in the period. */
function standsForMissedEvent(subject: Subject): Sql {
  const { from, to } = idRange(subject);
  const isInPeriod = sql`${unindexed('other.id')} > ${from} and ${unindexed('other.id')} < ${to}`;
  return sql`
    d.status in ('failed', 'dead', 'exhausted') and d.recovered_by is null
    and ${allOf(...NOT_UNDELIVERED.map((status) => noSibling(isOpenReplay(status))))}
    and (d.replay_of is null or (
      ${noSibling(sql`other.replay_of is null and (${unindexed('other.status')} ${isOneOf(NOT_UNDELIVERED)} or (${isInPeriod}))`)}
      and ${noSibling(sql`other.replay_of is not null and other.id > ${from} and other.id < d.id`)}
    ))`;
}

/** A recovery's own deliveries lie within its period only after the clock has been put back. */
function isSelected(subject: Subject): Sql {
  const stands = subject.select === 'missed' ? standsForMissedEvent(subject) : sql`d.replay_of is null`;
  const isOwn = sql`coalesce(d.recovery_id, '') = ${subject.id ?? 'none'}`;
  return sql`case when ${stands} and not (${isOwn}) and ${HAS_DATA} then 1 else 0 end as is_selected`;
}

/** The endpoint's next deliveries in the period that the recovery may act on, oldest first. */
export async function nextDeliveries(reader: Reader, subject: Subject, { endpointId, after, limit }: Stretch) {
  const { from, to } = idRange(subject);
  const lead = leading('d.endpoint_id', endpointId);
  const statuses = subject.select === 'all' ? DELIVERY_STATUSES : subject.include_pending ? ['pending'] : [];
  const indexRanges = statuses.map((status) => sql`d.status = ${status}`);
  if (subject.select === 'missed') indexRanges.push(IS_UNRECOVERED);
  const oldestOfEach = indexRanges.map(
    (range) => sql`
      select ${COLUMNS}, ${isSelected(subject)} from deliveries d
      where ${lead.condition} and ${range} and d.id > ${after > from ? after : from} and d.id < ${to}
      order by ${lead.order(sql`asc`)} d.id limit ${limit}`,
  );
  const rows = await reader.all<DeliveryCandidate>(unionAll(oldestOfEach));
  return rows.toSorted((a, b) => (a.id < b.id ? -1 : 1)).slice(0, limit);
}

/** These deliveries whole, as they are now. */
export async function rereadDeliveries(reader: Reader, subject: Subject, ids: string[]) {
  if (ids.length === 0) return [];
  const query = sql`select d.*, ${isSelected(subject)} from deliveries d where d.id ${isOneOf(ids)}`;
  return reader.all<Delivery & DeliveryCandidate>(query);
}

/** The tenant's next events that may be in the period, in order of acceptance. */
export async function nextEvents(
  reader: Reader,
  tenantId: string,
  { since, through }: Criteria,
  { after, limit }: Stretch,
) {
  const lead = leading('tenant_id', tenantId);
  const from = Math.max(firstSeqAt(since), Number(after) + 1);
  const to = seqAfterEventsBefore(through + 1, await lastRedatedSeq(reader));
  return reader.all<EventHead>(sql`
    select ${EVENT_HEAD} from events where ${lead.condition} and seq >= ${from} and seq < ${to}
    order by ${lead.order(sql`asc`)} seq limit ${limit}`);
}

/** For each of these events that has a delivery to the endpoint, its first, or a replay if only replays are left. */
export function deliveriesTo(reader: Reader, endpoint: { id: string; tenant_id: string }, seqs: number[]) {
  const anyOfEvent = (condition: Sql) => sql`(
    select other.id from deliveries other where other.event_id = e.id
    and ${endpointWithinEvent('other.endpoint_id')} = ${endpoint.id} and ${condition} limit 1)`;
  return reader.all<DeliveryCandidate>(sql`
    select ${COLUMNS}, 0 as is_selected from deliveries d where d.id in (
      select coalesce(${anyOfEvent(sql`other.replay_of is null`)}, ${anyOfEvent(sql`other.replay_of is not null`)})
      from events e where ${withSeqs(endpoint.tenant_id, seqs)}
    )`);
}

/** When the newest delivery or event was made. That is in the future if the clock has been put back. */
export async function newestStoredAt(reader: Reader): Promise<number> {
  const [delivery, event] = await Promise.all([
    first<{ id: string }>(reader, sql`select id from deliveries order by id desc limit 1`),
    first<EventHead>(reader, sql`select seq, created_at from events order by seq desc limit 1`),
  ]);
  return Math.max(delivery ? timeOfId(delivery.id) : 0, event ? createdAt(event) : 0);
}

export async function countStillQueued(reader: Reader, deliveryIds: string[]): Promise<number> {
  const query = sql`select count(case when stage = 'queued' then 1 end) as count from deliveries where id ${isOneOf(deliveryIds)}`;
  return (await first<{ count: number }>(reader, query))!.count;
}
