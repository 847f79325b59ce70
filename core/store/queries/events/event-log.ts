import { firstSeqAt } from '../../../domain/event/event';
import type { Reader } from '../../database';
import { filteredBy, leading, unindexed } from '../../index-choice';
import { allOf, equals, isOneOf, raw, sql } from '../../sql';
import { limitOf, type Page, pageOf, type PageRequest, splitKey } from '../page';
import { withinScopes } from '../within-scopes';
import { CREATED_AT, lastRedatedSeq, seqAfterEventsBefore } from './event-times';
import { EVENT_HEAD, type EventHead, eventKey } from './events';

export interface EventFilter {
  tenantId: string | null;
  type?: string | undefined;
  tag?: string | undefined;
  /** Also turns the order to oldest first. */
  since?: number | undefined;
  until?: number | undefined;
  scopes: string[];
}

type EventRef = Pick<EventHead, 'tenant_id' | 'seq'>;

const keyOf = ({ tenant_id, seq }: EventRef) => eventKey(tenant_id, seq);

/** The table to read, and the conditions that lead to one index of it. `event_tags` has the filtered columns too. */
function sourceOf({ tenantId, type, tag }: EventFilter) {
  if (tag !== undefined) {
    const rest = allOf(filteredBy('tenant_id', tenantId), filteredBy('type', type));
    return { table: raw('event_tags'), lead: leading('tag', tag), rest };
  }
  if (type !== undefined)
    return { table: raw('events'), lead: leading('type', type), rest: equals('tenant_id', tenantId) };
  return { table: raw('events'), lead: leading('tenant_id', tenantId), rest: null };
}

/** Needed only while there are redated events, for which the bounds on `seq` are too wide. */
function inPeriod({ tag, since = 0, until = Number.MAX_SAFE_INTEGER }: EventFilter) {
  const ofTagged = sql`(
    select coalesce(e.created_at, e.seq / 1000) from events e
    where e.tenant_id = event_tags.tenant_id and e.seq = event_tags.seq)`;
  return sql`${tag === undefined ? CREATED_AT : ofTagged} between ${since} and ${until}`;
}

export async function listEventHeads(reader: Reader, filter: EventFilter, page: PageRequest): Promise<Page<EventHead>> {
  const { since, until } = filter;
  const [direction, beyond] = since === undefined ? [raw('desc'), raw('<')] : [raw('asc'), raw('>')];
  const after = page.after === undefined ? null : splitKey(page.after);
  const { table, lead, rest } = sourceOf(filter);
  const isOneTenant = filter.tenantId !== null;
  const lastRedated = (since ?? until) === undefined ? 0 : await lastRedatedSeq(reader);
  const conditions = allOf(
    lead.condition,
    rest,
    withinScopes('type', filter.scopes),
    // A cursor replaces the bound that it has passed: of two bounds on one side, the index might be read from the wrong one.
    since !== undefined && !after && sql`seq >= ${firstSeqAt(since)}`,
    until !== undefined &&
      (since !== undefined || !after) &&
      sql`seq < ${seqAfterEventsBefore(until + 1, lastRedated)}`,
    lastRedated > 0 && inPeriod(filter),
    after &&
      (isOneTenant ? sql`seq ${beyond} ${after[0]}` : sql`(seq, tenant_id) ${beyond} (${after[0]}, ${after[1]})`),
  );
  const order = isOneTenant ? sql`seq ${direction}` : sql`seq ${direction}, tenant_id ${direction}`;
  const found = sql`from ${table} where ${conditions} order by ${lead.order(direction)} ${order} ${limitOf(page)}`;
  if (filter.tag === undefined)
    return pageOf(await reader.all<EventHead>(sql`select ${EVENT_HEAD} ${found}`), page, keyOf);

  const { rows, last } = pageOf(await reader.all<EventRef>(sql`select tenant_id, seq ${found}`), page, keyOf);
  const heads = await reader.all<EventHead>(sql`
    select ${EVENT_HEAD} from events
    where seq ${isOneOf(rows.map(({ seq }) => seq))} and ${unindexed('tenant_id')} ${isOneOf(rows.map((row) => row.tenant_id))}`);
  const byKey = new Map(heads.map((head) => [keyOf(head), head]));
  return { rows: rows.flatMap((row) => byKey.get(keyOf(row)) ?? []), last };
}
