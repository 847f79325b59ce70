// The table `event_tags` is the index by which events are found: one row for each tag of each event.
import { type Event, tagsOf } from '../../../domain/event/event';
import type { Table, Transaction } from '../../database';
import { isOneOf, raw, sql } from '../../sql';

type Row = Pick<Event, 'seq' | 'tenant_id' | 'type'> & { tag: string; event_id: string };

const EVENT_TAGS: Table<Row> = {
  name: 'event_tags',
  columns: { tag: 'text', seq: 'bigint', tenant_id: 'text', type: 'text', event_id: 'text' },
};

export function insertEventTags(tx: Transaction, events: Event[]): void {
  const rowsOf = (event: Event) =>
    tagsOf(event).map((tag) => ({
      tag,
      seq: event.seq,
      tenant_id: event.tenant_id,
      type: event.type,
      event_id: event.id,
    }));
  tx.insert(EVENT_TAGS, events.flatMap(rowsOf));
}

/** Call after erasing or deleting events. Of these events, those that still have their tags stay findable. */
export function deleteStaleEventTags(tx: Transaction, tenantId: string, seqs: number[]): void {
  tx.run(sql`
    delete from event_tags where seq ${isOneOf(seqs)} and tenant_id = ${tenantId}
    and (select e.tags from events e where e.tenant_id = event_tags.tenant_id and e.seq = event_tags.seq) is null`);
}

/** The condition that the event which these two columns name has the tag. */
export function hasTag(tag: string, tenantColumn: string, seqColumn: string) {
  return sql`(
    select 1 from event_tags tagged
    where tagged.tag = ${tag} and tagged.seq = ${raw(seqColumn)} and tagged.tenant_id = ${raw(tenantColumn)}
  ) is not null`;
}
