// A message is an event. Its channels are the event's tags, and so are its own tags, each with "#" before it.
import { z } from 'zod';
import { createdAt, type Event, tagsOf } from '../../../core/domain/event/event';
import { text, time } from '../../../core/domain/input';
import { formatTime } from '../../../core/domain/time';
import { svixName } from '../../../core/domain/uid';
import { withheldFrom } from '../../../core/operations/accounts/access';
import { type EventHead, eventKey, findEvents } from '../../../core/store/queries/events/events';
import { countThatFits } from '../../../core/store/queries/fitting-page';
import type { LogFilter } from '../../../core/store/queries/slices/log';
import type { Store } from '../../../core/store/store';
import { withRawMember } from '../../http/response';
import { channel, distinct, withContent } from '../fields';
import type { AppActor } from '../finders';
import { pageQuery } from '../paging';

export const MOST_CHANNELS = 5;
export const messageTag = text(128).regex(/^\P{Cc}+$/u, 'must not be empty, or hold a control character');

export const eventTagsOf = (channels?: string[] | null, tags?: string[] | null) => [
  ...(channels ?? []),
  ...(tags ?? []).map((tag) => `#${tag}`),
];

/** The filters of every list of messages or attempts. */
export const logQuery = pageQuery.extend({
  ...withContent.shape,
  channel: channel.optional(),
  tag: messageTag.optional(),
  before: time.optional(),
  after: time.optional(),
  event_types: z
    .string()
    .transform((names) => names.split(','))
    .pipe(distinct(svixName(), 100))
    .optional(),
});

export function logFilterOf({ scopes }: AppActor, query: z.output<typeof logQuery>): LogFilter {
  const tags = eventTagsOf(query.channel ? [query.channel] : null, query.tag ? [query.tag] : null);
  return { scopes, tags, types: query.event_types, from: query.after, before: query.before };
}

/** A payload is always an object, so any other data is given as text under `raw`. Null data has been erased. */
export function payloadOf({ raw_media_type }: Pick<Event, 'raw_media_type'>, data: string | null): string {
  if (data === null) return '{"expired":true}';
  if (raw_media_type) return `{"raw":${data}}`;
  return /^\s*\{/.test(data) ? data : JSON.stringify({ raw: data });
}

/** `payload` is JSON text. An event published through /v1 may have tags that cannot be channels. */
export function messageText(event: Omit<EventHead, 'data_bytes'>, payload: string, more?: object): string {
  const all = tagsOf(event);
  const channels = all.filter((tag) => /^[\w.-]{1,128}$/.test(tag)).slice(0, MOST_CHANNELS);
  const tags = all.filter((tag) => !channels.includes(tag)).map((tag) => tag.replace(/^#/, ''));
  const fields = {
    id: event.id,
    eventId: event.uid ?? null,
    eventType: event.type,
    channels: channels.length > 0 ? channels : null,
    tags: tags.length > 0 ? tags : undefined,
    timestamp: formatTime(createdAt(event)),
    ...more,
  };
  return withRawMember(fields, 'payload', payload);
}

/** A page also ends once it has 1 MiB of payloads. */
export function fitting<Row>(rows: Row[], query: { with_content: boolean }, bytesOf: (row: Row) => number | null) {
  const count = query.with_content ? countThatFits(rows.map((row) => bytesOf(row) ?? 0)) : rows.length;
  return { rows: rows.slice(0, count), isCut: count < rows.length };
}

/**
 * Reads the payloads, and gives the function that writes one of these events as the actor may see it. That gives
 * nothing for a withheld event in a list by channel or tag, since its tags are part of what is withheld.
 */
export async function messageWriter(
  store: Store,
  actor: AppActor,
  heads: Omit<EventHead, 'data_bytes'>[],
  query: { with_content: boolean; channel?: string | undefined; tag?: string | undefined },
) {
  const [isWithheld, events] = await Promise.all([
    withheldFrom(store, actor, heads),
    findEvents(store.db, query.with_content ? heads : []),
  ]);
  return (head: (typeof heads)[number], more?: object): string[] => {
    if (isWithheld(head)) {
      return (query.channel ?? query.tag) ? [] : [messageText({ ...head, tags: null }, '{"withheld":true}', more)];
    }
    const data = events.get(eventKey(head.tenant_id, head.seq))?.data ?? null;
    return [messageText(head, query.with_content ? payloadOf(head, data) : '{}', more)];
  };
}
