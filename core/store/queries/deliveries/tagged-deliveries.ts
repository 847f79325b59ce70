// Tags are indexed by event, not by delivery, so that a tag costs one row however many endpoints get the event. A list by
// tag therefore follows the events, newest first, and each event's deliveries and replays stand together.
import type { Delivery } from '../../../domain/delivery/delivery';
import { CLOCK_SKEW_MS } from '../../../domain/event/event';
import { lastRedatedSeq, seqAfterEventsBefore } from '../events/event-times';
import type { Reader } from '../../database';
import { filteredBy, leading, unindexed } from '../../index-choice';
import { allOf, type Condition, perDialect, sql, unionAll } from '../../sql';
import { countUpTo } from '../count-up-to';
import { hasTag } from '../events/event-tags';
import { limitOf, type Page, pageOf, type PageRequest, splitKey } from '../page';
import { withinScopes } from '../within-scopes';
import {
  chooseIndex,
  countInIndex,
  type DeliveryFilter,
  type LogIndex,
  matching,
  rangesOf,
  remainderOf,
} from './delivery-filter';

type TagFilter = DeliveryFilter & { tag: string };

/** The most deliveries that are read and sorted in place of following the tag. */
const MOST_SORTED = 20_000;

const keyOf = ({ event_seq, id, tenant_id }: Delivery) => `${event_seq} ${id} ${tenant_id}`;

function pastCursor({ after }: PageRequest): { events: Condition; deliveries: Condition } {
  if (after === undefined) return { events: null, deliveries: null };
  const [seq, rest] = splitKey(after);
  const [id, ...tenant] = rest.split(' ');
  return {
    events: sql`t.seq <= ${seq}`,
    deliveries: sql`(d.event_seq, d.tenant_id, d.id) < (${seq}, ${tenant.join(' ')}, ${id!})`,
  };
}

/** Reads the tag's events in order, and stops when the page is full. */
function fromTag(filter: TagFilter, page: PageRequest, lastRedated: number) {
  const lead = leading('t.tag', filter.tag);
  const past = pastCursor(page);
  const events = allOf(
    lead.condition,
    filteredBy('t.tenant_id', filter.tenant_id),
    filteredBy('t.type', filter.event_type),
    withinScopes('t.type', filter.scopes),
    past.events ??
      (filter.until !== undefined &&
        sql`t.seq < ${seqAfterEventsBefore(filter.until + CLOCK_SKEW_MS + 1, lastRedated)}`),
  );
  const ofEvent = allOf(
    sql`d.event_id = t.event_id and ${unindexed('d.tenant_id')} = t.tenant_id`,
    matching(filter),
    past.deliveries,
  );
  // Each form keeps `t` as the outer loop.
  const deliveries = perDialect({
    sqlite: sql`deliveries d on ${ofEvent}`,
    postgres: sql`lateral (select * from deliveries d where ${ofEvent} offset 0) d`,
  });
  return sql`
    select d.* from event_tags t cross join ${deliveries} where ${events}
    order by ${lead.order()} t.seq desc, t.tenant_id desc, d.id desc ${limitOf(page)}`;
}

/** Reads all that the other filters give, and keeps what has the tag. */
function fromIndex(index: LogIndex, filter: TagFilter, page: PageRequest) {
  const rest = allOf(
    remainderOf(index, filter),
    pastCursor(page).deliveries,
    hasTag(filter.tag, 'd.tenant_id', 'd.event_seq'),
  );
  const found = rangesOf(index, filter).map(
    (range) => sql`select * from deliveries d where ${range.condition} and ${rest}`,
  );
  return sql`select * from (${unionAll(found)}) found order by event_seq desc, tenant_id desc, id desc ${limitOf(page)}`;
}

export async function listTaggedDeliveries(
  reader: Reader,
  filter: TagFilter,
  page: PageRequest,
): Promise<Page<Delivery>> {
  const [index, tagged] = await Promise.all([
    chooseIndex(reader, filter),
    countUpTo(reader, [sql`from event_tags where tag = ${filter.tag}`], MOST_SORTED),
  ]);
  const othersAreFewer = (await countInIndex(reader, index, filter, tagged)) < tagged;
  const query = othersAreFewer ? fromIndex(index, filter, page) : fromTag(filter, page, await lastRedatedSeq(reader));
  return pageOf(await reader.all<Delivery>(query), page, keyOf);
}
