import type { Delivery, DeliveryState, OwnedStage } from '../../../domain/delivery/delivery';
import { first, type Reader, type Table, type Transaction } from '../../database';
import { isOneOf, sql } from '../../sql';

type Place = Pick<Delivery, 'id' | 'stage' | 'due_at' | 'next_attempt_at' | 'claim_count' | 'has_workflow'>;

/** For a move with no outcome. SQLite rewrites every index on a column that is set, changed or not. */
export const DELIVERY_PLACES: Table<Place> = {
  name: 'deliveries',
  columns: {
    id: 'text',
    stage: 'text',
    due_at: 'bigint',
    next_attempt_at: 'bigint',
    claim_count: 'bigint',
    has_workflow: 'bigint',
  },
};

export const DELIVERY_STATES: Table<DeliveryState & { id: string }> = {
  name: 'deliveries',
  columns: {
    ...DELIVERY_PLACES.columns,
    status: 'text',
    attempt_count: 'bigint',
    first_attempt_at: 'bigint',
    throttled_since: 'bigint',
    retry_reason: 'text',
    response_status: 'bigint',
    duration_ms: 'bigint',
    error_class: 'text',
    error_message: 'text',
    ended_at: 'bigint',
  },
};

export const DELIVERIES: Table<Delivery> = {
  name: 'deliveries',
  columns: {
    ...DELIVERY_STATES.columns,
    tenant_id: 'text',
    endpoint_id: 'text',
    event_seq: 'bigint',
    event_id: 'text',
    event_type: 'text',
    contains_pii: 'bigint',
    data_length: 'bigint',
    envelope: 'bigint',
    policy_version: 'text',
    replay_of: 'text',
    ordering_key: 'text',
  },
};

/** Enough to lock a delivery's queue, after which its row is read again. */
export type DeliveryRef = Pick<Delivery, 'id' | 'endpoint_id'>;

export async function findDeliveries(reader: Reader, ids: string[]): Promise<Delivery[]> {
  return ids.length === 0 ? [] : reader.all(sql`select * from deliveries where id ${isOneOf(ids)}`);
}

export function findDelivery(reader: Reader, id: string): Promise<Delivery | undefined> {
  return first(reader, sql`select * from deliveries where id = ${id}`);
}

/** Oldest first, replays too. */
export async function deliveriesOfEvent(reader: Reader, tenantId: string, eventId: string): Promise<Delivery[]> {
  return reader.all(
    sql`select * from deliveries where event_id = ${eventId} and tenant_id || '' = ${tenantId} order by id || ''`,
  );
}

export function headOfQueue(reader: Reader, endpointId: string, limit: number): Promise<Delivery[]> {
  return reader.all(sql`
    select * from deliveries where endpoint_id = ${endpointId} and stage = 'queued' order by due_at, id limit ${limit}`);
}

/** The earliest pending delivery with an ordering key: the only one that may be sent. */
export function firstWithKey(reader: Reader, endpointId: string, orderingKey: string): Promise<Delivery | undefined> {
  return first(
    reader,
    sql`
      select * from deliveries
      where endpoint_id = ${endpointId} and ordering_key = ${orderingKey} and stage is not null and ordering_key is not null
      order by event_seq limit 1`,
  );
}

/** The rows of a stage whose `due_at` is before `time`, earliest first. */
export function dueInStage(reader: Reader, stage: OwnedStage, time: number, limit: number): Promise<DeliveryRef[]> {
  return reader.all(sql`
    select id, endpoint_id from deliveries where stage = ${stage} and due_at < ${time} order by due_at limit ${limit}`);
}

/** Makes every lease overdue, for a process that knows their holder to be dead. */
export function expireLeases(tx: Transaction): void {
  tx.run(sql`update deliveries set due_at = 0 where stage = 'sending'`);
  tx.run(sql`update deliveries set due_at = 0 where stage = 'starting'`);
}

const pendingAt = (endpointId: string) =>
  sql`endpoint_id = ${endpointId} and status = 'pending' and status <> 'delivered'`;

export function startOrdering(tx: Transaction, endpointId: string): void {
  tx.run(sql`
    update deliveries set ordering_key = coalesce(
      (select e.ordering_key from events e where e.tenant_id = deliveries.tenant_id and e.seq = deliveries.event_seq), ''
    ) where ${pendingAt(endpointId)} and replay_of is null`);
}

export function stopOrdering(tx: Transaction, endpointId: string): void {
  tx.run(sql`
    update deliveries set ordering_key = null, stage = case stage when 'blocked' then 'queued' else stage end
    where ${pendingAt(endpointId)}`);
}
