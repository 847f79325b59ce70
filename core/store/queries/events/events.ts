import type { Event } from '../../../domain/event/event';
import { first, type Reader, type Table, type Transaction } from '../../database';
import { unindexed } from '../../index-choice';
import { allOf, isOneOf, perDialect, sql } from '../../sql';
import { deleteStaleEventTags, insertEventTags } from './event-tags';

export const EVENTS: Table<Event> = {
  name: 'events',
  columns: {
    tenant_id: 'text',
    seq: 'bigint',
    id: 'text',
    type: 'text',
    created_at: 'bigint',
    occurred_at: 'bigint',
    contains_pii: 'bigint',
    ordering_key: 'text',
    traceparent: 'text',
    tracestate: 'text',
    tags: 'text',
    uid: 'text',
    request_key: 'text',
    raw_media_type: 'text',
    data: 'text',
  },
};

export function insertEvents(tx: Transaction, events: Event[]): void {
  tx.insert(EVENTS, events);
  insertEventTags(tx, events);
}

/** An event without its data. */
export type EventHead = Omit<Event, 'data'> & {
  /** Null once erased. */
  data_bytes: number | null;
};

export const EVENT_HEAD = sql`
  tenant_id, seq, id, type, created_at, occurred_at, contains_pii, ordering_key, traceparent, tracestate, tags,
  uid, request_key, raw_media_type, octet_length(data) as data_bytes`;

export function findEventHeads(reader: Reader, tenantId: string, ids: string[]): Promise<EventHead[]> {
  return reader.all(sql`select ${EVENT_HEAD} from events where id ${isOneOf(ids)} and ${sameTenant(tenantId)}`);
}

/** For a tenant that its statistics lack, PostgreSQL would read all of the tenant's events in search of a few. */
export const sameTenant = (tenantId: string) =>
  sql`${perDialect({ sqlite: sql`tenant_id`, postgres: unindexed('tenant_id') })} = ${tenantId}`;

/** The condition for a tenant's events with these numbers. */
export const withSeqs = (tenantId: string, seqs: number[]) => sql`seq ${isOneOf(seqs)} and ${sameTenant(tenantId)}`;

/** Ids are unique within a tenant only, so without one there may be more than one. Two are enough to tell. */
export function findEventsById(reader: Reader, tenantId: string | null, id: string): Promise<Event[]> {
  return reader.all(
    sql`select * from events where id = ${id} and ${allOf(tenantId !== null && sameTenant(tenantId))} limit 2`,
  );
}

export function findEvent(reader: Reader, tenantId: string, seq: number): Promise<Event | undefined> {
  return first(reader, sql`select * from events where tenant_id = ${tenantId} and seq = ${seq}`);
}

export const eventKey = (tenantId: string, seq: number) => `${seq} ${tenantId}`;

/** By `eventKey`. */
export async function findEvents(
  reader: Reader,
  wanted: { tenant_id: string; seq: number }[],
): Promise<Map<string, Event>> {
  const seqsByTenant = new Map<string, number[]>();
  for (const { tenant_id, seq } of wanted) {
    if (!seqsByTenant.has(tenant_id)) seqsByTenant.set(tenant_id, []);
    seqsByTenant.get(tenant_id)!.push(seq);
  }
  const lists = await Promise.all(
    [...seqsByTenant].map(([tenantId, seqs]) =>
      reader.all<Event>(sql`select * from events where ${withSeqs(tenantId, seqs)}`),
    ),
  );
  return new Map(lists.flat().map((event) => [eventKey(event.tenant_id, event.seq), event]));
}

/** Each delivery's event, in their order. */
export async function eventsOf(reader: Reader, deliveries: { tenant_id: string; event_seq: number }[]) {
  const wanted = deliveries.map(({ tenant_id, event_seq }) => ({ tenant_id, seq: event_seq }));
  const events = await findEvents(reader, wanted);
  return wanted.map(({ tenant_id, seq }) => events.get(eventKey(tenant_id, seq)));
}

export function eraseEventData(tx: Transaction, { tenant_id, seq }: Pick<Event, 'tenant_id' | 'seq'>): void {
  tx.run(sql`
    update events set data = null, tags = null, ordering_key = null, traceparent = null, tracestate = null
    where tenant_id = ${tenant_id} and seq = ${seq}`);
  deleteStaleEventTags(tx, tenant_id, [seq]);
}
