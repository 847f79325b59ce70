import { firstSeqAt } from '../../../core/domain/event/event';
import { isGeneratedId, timeOfId } from '../../../core/domain/ids';
import { eraseEvent } from '../../../core/operations/publishing/erase-event';
import { type EventHead, findEventHeads } from '../../../core/store/queries/events/events';
import { sliceEvents } from '../../../core/store/queries/slices/log';
import type { Store } from '../../../core/store/store';
import { Prepared } from '../../http/response';
import { ADMIN, ADMIN_OR_TENANT, route } from '../../http/route';
import { withContent } from '../fields';
import { APP, appIn, MESSAGE, messageIn } from '../finders';
import { badIterator, listed } from '../paging';
import { fitting, logFilterOf, logQuery, messageWriter } from './message-out';

/** The place of a message that retention has removed is still known from the time in its id. */
async function seqOf(store: Store, tenantId: string, id: string): Promise<number> {
  const [head] = await findEventHeads(store.db, tenantId, [id]);
  if (!head && !isGeneratedId(id)) throw badIterator();
  return head?.seq ?? firstSeqAt(timeOfId(id));
}

export const messageRoutes = [
  route({
    method: 'GET',
    path: `${APP}/msg`,
    name: 'v1.message.list',
    summary: "List an application's messages",
    roles: ADMIN_OR_TENANT,
    query: logQuery,
    async handle(request, services) {
      const { actor } = await appIn(request, services);
      const { query } = request;
      const { store } = services;
      return listed<EventHead>(query, {
        order: 'descending',
        async read(slice) {
          const beyond = slice.beyond === undefined ? undefined : await seqOf(store, actor.tenant_id, slice.beyond);
          const heads = await sliceEvents(store.db, actor.tenant_id, logFilterOf(actor, query), { ...slice, beyond });
          return fitting(heads, query, (head) => head.data_bytes);
        },
        keyOf: ({ id }) => id,
        async show(heads) {
          const write = await messageWriter(store, actor, heads, query);
          return heads.flatMap((head) => write(head));
        },
      });
    },
  }),
  route({
    method: 'GET',
    path: MESSAGE,
    name: 'v1.message.get',
    summary: 'Get a message by its id or its eventId',
    roles: ADMIN_OR_TENANT,
    query: withContent,
    async handle(request, services) {
      const { actor, event } = await messageIn(request, services);
      const write = await messageWriter(services.store, actor, [event], request.query);
      return new Prepared(write(event)[0]!);
    },
  }),
  route({
    method: 'DELETE',
    path: `${MESSAGE}/content`,
    name: 'v1.message.expunge-content',
    summary: "Erase a message's payload",
    roles: ADMIN,
    action: 'event.erased',
    async handle(request, services) {
      const { actor, event } = await messageIn(request, services);
      await eraseEvent(services, actor, event.id);
    },
  }),
];
