// An event's deliveries to one endpoint: the first, which has no `replay_of`, and any number of replays. Each query
// here seeks the few that it needs, so its cost does not depend on how often the event has been replayed.
import { type Delivery, DELIVERY_STATUSES, type DeliveryStatus } from '../../../domain/delivery/delivery';
import { first, type Reader, type Table } from '../../database';
import { endpointWithinEvent } from '../../index-choice';
import { isOneOf, type Sql, sql, unionAll } from '../../sql';

/**
 * Ended undelivered, with no later replay that arrived. Partial indexes repeat this condition word for word. It has no
 * `in (…)`, for which SQLite would build a temporary table each time that it writes a row.
 */
export const IS_UNRECOVERED = sql`status <> 'pending' and status <> 'delivered' and status <> 'cancelled' and recovered_by is null`;

/** One row for each event that has not reached an endpoint: its first delivery. */
export const IS_MISSED = sql`${IS_UNRECOVERED} and replay_of is null`;

export const DELIVERY_LINKS: Table<Pick<Delivery, 'id' | 'recovered_by' | 'retried_by'>> = {
  name: 'deliveries',
  columns: { id: 'text', recovered_by: 'text', retried_by: 'text' },
};

/** The delivery `other` is of the same event and to the same endpoint as the delivery `d`. */
export const IS_SIBLING = sql`other.event_id = d.event_id and ${endpointWithinEvent('other.endpoint_id')} = d.endpoint_id`;

/** Takes one status, since SQLite would pass over the index for a list of them. */
export const isOpenReplay = (status: DeliveryStatus) =>
  sql`other.replay_of is not null and other.recovered_by is null and other.status = ${status}`;

export async function latestDelivery(reader: Reader, endpointId: string, eventId: string) {
  const siblings = sql`select * from deliveries where event_id = ${eventId} and ${endpointWithinEvent('endpoint_id')} = ${endpointId}`;
  const [replay, original] = await Promise.all([
    first<Delivery>(reader, sql`${siblings} and replay_of is not null order by id desc limit 1`),
    first<Delivery>(reader, sql`${siblings} and replay_of is null`),
  ]);
  return replay ?? original;
}

/**
 * The earlier deliveries that these replays have made good, and that do not say so yet: every first delivery, and up
 * to `limit` replays.
 */
export async function madeGoodBy(reader: Reader, replayIds: string[], limit: number) {
  const earlier = (condition: Sql) => sql`
    select other.*, d.id as replay_id from deliveries d cross join deliveries other
    where d.id ${isOneOf(replayIds)} and ${IS_SIBLING} and ${condition}`;
  const replaysByStatus = DELIVERY_STATUSES.filter((status) => status !== 'delivered').map((status) =>
    earlier(sql`${isOpenReplay(status)} and other.id < d.id`),
  );
  type Row = Delivery & { replay_id: string };
  const [firsts, replays] = await Promise.all([
    reader.all<Row>(
      earlier(sql`other.replay_of is null and other.recovered_by is null and other.status <> 'delivered'`),
    ),
    reader.all<Row>(sql`${unionAll(replaysByStatus)} limit ${limit}`),
  ]);
  return { firsts, replays };
}
