import { z } from 'zod';
import { forbidden } from '../../../core/domain/principal';
import { createdAt, tagsOf } from '../../../core/domain/event/event';
import { tag } from '../../../core/domain/event/tags';
import { time } from '../../../core/domain/input';
import { formatTime } from '../../../core/domain/time';
import { eventFor, withheldFrom } from '../../../core/operations/accounts/access';
import { eraseEvent } from '../../../core/operations/publishing/erase-event';
import { eventErased } from '../../../core/operations/delivery/replay';
import { type EventHead, eventKey, findEvents } from '../../../core/store/queries/events/events';
import { listEventHeads } from '../../../core/store/queries/events/event-log';
import { countThatFits } from '../../../core/store/queries/fitting-page';
import { Prepared, withRawMember } from '../../http/response';
import { flag, soughtId, timestamp } from '../fields';
import { cursorAfter, listOf, pageQuery, pageRequest } from '../paging';
import { route, TENANT_ACCESS } from '../../http/route';

const eventSchema = z
  .object({
    id: z.string(),
    tenant_id: z.string(),
    type: z.string(),
    occurred_at: timestamp,
    created_at: timestamp,
    contains_pii: z.boolean(),
    ordering_key: z.string().nullable(),
    tags: z.array(z.string()),
    content: z.enum(['present', 'erased', 'withheld']).meta({
      description: "`withheld` is personal data that none of the caller's endpoints may receive.",
    }),
    data: z
      .unknown()
      .meta({ description: 'As published; null unless `content` is `present` and the data was asked for.' }),
  })
  .meta({ id: 'Event' });

interface Showing {
  isErased: boolean;
  isWithheld: boolean;
  data: string | null | undefined;
}

function eventText(event: Omit<EventHead, 'data_bytes'>, { isErased, isWithheld, data }: Showing): string {
  const content = isErased ? 'erased' : isWithheld ? 'withheld' : 'present';
  const fields: Omit<z.input<typeof eventSchema>, 'data'> = {
    id: event.id,
    tenant_id: event.tenant_id,
    type: event.type,
    occurred_at: formatTime(event.occurred_at),
    created_at: formatTime(createdAt(event)),
    contains_pii: event.contains_pii === 1,
    // These often name the person.
    ordering_key: isWithheld ? null : event.ordering_key,
    tags: isWithheld ? [] : tagsOf(event),
    content,
  };
  return withRawMember(fields, 'data', (content === 'present' && data) || 'null');
}

const fittingOnePage = (heads: EventHead[]) => heads.slice(0, countThatFits(heads.map((head) => head.data_bytes ?? 0)));

export const eventRoutes = [
  route({
    ...TENANT_ACCESS,
    method: 'GET',
    path: '/v1/events',
    name: 'listEvents',
    summary: 'List events',
    description:
      'Newest first; with `since`, oldest first, for reconciling. A page also ends once it has 1 MiB of data.',
    query: pageQuery.extend({
      since: time.optional().meta({ description: 'On `created_at`, inclusive.' }),
      until: time.optional().meta({ description: 'On `created_at`, inclusive.' }),
      type: soughtId.optional(),
      tag: tag.optional(),
      include_data: flag.optional(),
    }),
    response: listOf(eventSchema),
    async handle({ principal, query }, { store }) {
      const { since, until, type, include_data = true } = query;
      const page = await listEventHeads(
        store.db,
        { tenantId: principal.tenant_id, type, tag: query.tag, since, until, scopes: principal.scopes },
        pageRequest(query),
      );
      const heads = include_data ? fittingOnePage(page.rows) : page.rows;
      const keyOf = (head: EventHead) => eventKey(head.tenant_id, head.seq);
      const [isWithheld, events] = await Promise.all([
        withheldFrom(store, principal, heads),
        findEvents(store.db, include_data ? heads : []),
      ]);
      // That a withheld event has the tag is part of what is withheld.
      const shown = query.tag === undefined ? heads : heads.filter((head) => !isWithheld(head));
      const texts = shown.map((head) =>
        eventText(head, {
          isErased: head.data_bytes === null || (include_data && !events.get(keyOf(head))?.data),
          isWithheld: isWithheld(head),
          data: events.get(keyOf(head))?.data,
        }),
      );
      const next_cursor = cursorAfter(heads.length < page.rows.length ? keyOf(heads.at(-1)!) : page.last);
      return new Prepared(withRawMember({ next_cursor }, 'data', `[${texts.join(',')}]`));
    },
  }),
  route({
    ...TENANT_ACCESS,
    method: 'GET',
    path: '/v1/events/{id}',
    name: 'getEvent',
    summary: 'Get an event',
    response: eventSchema,
    async handle({ principal, params }, { store }) {
      const event = await eventFor(store, principal, params.id);
      const isWithheld = await withheldFrom(store, principal, [event]);
      return new Prepared(
        eventText(event, { isErased: event.data === null, isWithheld: isWithheld(event), data: event.data }),
      );
    },
  }),
  route({
    ...TENANT_ACCESS,
    method: 'GET',
    path: '/v1/events/{id}/content',
    name: 'getEventContent',
    summary: "Get an event's data alone, byte for byte",
    response: z.unknown(),
    problems: ['event_erased'],
    async handle({ principal, params }, { store }) {
      const event = await eventFor(store, principal, params.id);
      if (event.data === null) throw eventErased();
      if ((await withheldFrom(store, principal, [event]))(event)) {
        throw forbidden("The event holds personal data, which none of this tenant's endpoints may receive.");
      }
      return new Prepared(event.data);
    },
  }),
  route({
    ...TENANT_ACCESS,
    method: 'DELETE',
    path: '/v1/events/{id}/content',
    name: 'eraseEvent',
    action: 'event.erased',
    summary: "Erase an event's data",
    description: "Also erases the receivers' response bodies, and cancels what is pending.",
    handle: ({ principal, params }, services) => eraseEvent(services, principal, params.id),
  }),
];
