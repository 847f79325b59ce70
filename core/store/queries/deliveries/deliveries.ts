import type { Delivery, DeliveryState, OwnedStage, RETRY_STAGES } from '../../../domain/delivery/delivery';
import { first, type Reader, type Table, type Transaction } from '../../database';
import { isOneOf, sql } from '../../sql';
import { unindexed } from '../../index-choice';

type Position = Pick<
  Delivery,
  'id' | 'stage' | 'queued_at' | 'deadline_at' | 'next_attempt_at' | 'claim_count' | 'has_workflow' | 'brought_forward'
>;

/** For a move with no outcome. SQLite rewrites every index on a column that is set, changed or not. */
export const DELIVERY_POSITIONS: Table<Position> = {
  name: 'deliveries',
  columns: {
    id: 'text',
    stage: 'text',
    queued_at: 'bigint',
    deadline_at: 'bigint',
    next_attempt_at: 'bigint',
    claim_count: 'bigint',
    has_workflow: 'bigint',
    brought_forward: 'bigint',
  },
};

export const DELIVERY_STATES: Table<DeliveryState & { id: string }> = {
  name: 'deliveries',
  columns: {
    ...DELIVERY_POSITIONS.columns,
    status: 'text',
    attempt_count: 'bigint',
    first_attempt_at: 'bigint',
    last_attempt_at: 'bigint',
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
    recovered_by: 'text',
    recovery_id: 'text',
    retried_by: 'text',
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
    sql`select * from deliveries where event_id = ${eventId} and ${unindexed('tenant_id')} = ${tenantId} order by ${unindexed('id')}`,
  );
}

export function headOfQueue(reader: Reader, endpointId: string, limit: number): Promise<Delivery[]> {
  return reader.all(sql`
    select * from deliveries where endpoint_id = ${endpointId} and stage = 'queued' order by queued_at, id limit ${limit}`);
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

/** SQLite uses a partial index only for a query that repeats the index's condition. */
const AWAITS_RETRY = sql`(stage = 'sleeping' or stage = 'unscheduled' or stage = 'delayed' or stage = 'held')`;

/** Some of an endpoint's retries in one stage, oldest first. */
export function retriesIn(reader: Reader, endpointId: string, stage: (typeof RETRY_STAGES)[number], limit: number) {
  return reader.all<Delivery>(sql`
    select * from deliveries where endpoint_id = ${endpointId} and stage = ${stage} and ${AWAITS_RETRY}
    order by id limit ${limit}`);
}

/** One page of a walk through all deliveries that wait for a retry. */
export function retriesAfter(reader: Reader, after: Delivery | undefined, limit: number): Promise<Delivery[]> {
  const { endpoint_id = '', stage = '', id = '' } = after ?? {};
  return reader.all(sql`
    select * from deliveries where (endpoint_id, stage, id) > (${endpoint_id}, ${stage}, ${id}) and ${AWAITS_RETRY}
    order by endpoint_id, stage, id limit ${limit}`);
}

type Deadline = DeliveryRef & { deadline_at: number };

/** The rows of a stage whose deadline is `time` or earlier, earliest first. */
export function deadlinesIn(reader: Reader, stage: OwnedStage, time: number, limit: number): Promise<Deadline[]> {
  return reader.all(sql`
    select id, endpoint_id, deadline_at from deliveries where stage = ${stage} and deadline_at <= ${time}
    order by deadline_at limit ${limit}`);
}

/** For rows whose tenant has been deleted, and that are yet to be removed: nobody is to act on them. */
export function dropDeadlines(tx: Transaction, ids: string[]): void {
  tx.run(sql`update deliveries set deadline_at = null where id ${isOneOf(ids)}`);
}

/** Makes every lease overdue, for a process that knows their holder to be dead. A consumer that polled lives on. */
export function expireLeases(tx: Transaction): void {
  tx.run(sql`
    update deliveries set deadline_at = 0 where stage in ('sending', 'starting') and deadline_at > 0
      and not exists (select 1 from fetches f where f.delivery_id = deliveries.id and f.claim = deliveries.claim_count)`);
}
