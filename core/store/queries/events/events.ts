import { type Event, firstSeqAt } from '../../../domain/event/event';
import { first, type Reader, type Table, type Transaction } from '../../database';
import { leading, limitOf, type Page, pageOf, type PageRequest, splitKey } from '../page';
import { isRareType } from '../rare-type';
import { allOf, byDialect, equals, isOneOf, raw, sql } from '../../sql';
import { withinScopes } from '../within-scopes';

export const EVENTS: Table<Event> = {
  name: 'events',
  columns: {
    tenant_id: 'text',
    seq: 'bigint',
    id: 'text',
    type: 'text',
    occurred_at: 'bigint',
    contains_pii: 'bigint',
    ordering_key: 'text',
    traceparent: 'text',
    fingerprint: 'text',
    data: 'text',
  },
};

/** An event without its data. */
export type EventHead = Omit<Event, 'data'> & {
  /** Null once erased. */
  data_bytes: number | null;
};

const HEAD = sql`
  tenant_id, seq, id, type, occurred_at, contains_pii, ordering_key, traceparent, fingerprint,
  octet_length(data) as data_bytes`;

export function findEventHeads(reader: Reader, tenantId: string, ids: string[]): Promise<EventHead[]> {
  return reader.all(sql`select ${HEAD} from events where id ${isOneOf(ids)} and ${sameTenant(tenantId)}`);
}

/** With no statistics yet, PostgreSQL may walk all of a tenant's events by the primary key in search of one id. */
const sameTenant = (tenantId: string) =>
  sql`${byDialect({ sqlite: 'tenant_id', postgres: `tenant_id || ''` })} = ${tenantId}`;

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
      reader.all<Event>(sql`select * from events where tenant_id = ${tenantId} and seq ${isOneOf(seqs)}`),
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

export interface EventFilter {
  tenantId: string | null;
  type?: string | undefined;
  /** Also turns the order to oldest first. */
  since?: number | undefined;
  scopes: string[];
}

export async function listEventHeads(reader: Reader, filter: EventFilter, page: PageRequest): Promise<Page<EventHead>> {
  const [direction, beyond] = filter.since === undefined ? [raw('desc'), raw('<')] : [raw('asc'), raw('>')];
  const after = page.after === undefined ? null : splitKey(page.after);
  const byTenant = !!filter.tenantId && !(await isRareType(reader, 'events', filter.type));
  const lead = byTenant ? leading('tenant_id', filter.tenantId) : leading('type', filter.type);
  const lastKey = byTenant ? sql`` : sql`, tenant_id ${direction}`;
  const conditions = allOf(
    lead.condition,
    byTenant ? equals(`type || ''`, filter.type) : equals(`tenant_id || ''`, filter.tenantId),
    withinScopes('type', filter.scopes),
    // A cursor is always past `since`, and two lower bounds might start the walk at the wrong one.
    !after && filter.since !== undefined && sql`seq >= ${firstSeqAt(Math.min(filter.since, 9e12))}`,
    after && (byTenant ? sql`seq ${beyond} ${after[0]}` : sql`(seq, tenant_id) ${beyond} (${after[0]}, ${after[1]})`),
  );
  const rows = await reader.all<EventHead>(sql`
    select ${HEAD} from events where ${conditions}
    order by ${lead.order(direction)} seq ${direction}${lastKey} ${limitOf(page)}`);
  return pageOf(rows, page, (event) => eventKey(event.tenant_id, event.seq));
}

export function eraseEventData(tx: Transaction, { tenant_id, seq }: Pick<Event, 'tenant_id' | 'seq'>): void {
  tx.run(sql`update events set data = null where tenant_id = ${tenant_id} and seq = ${seq}`);
}
