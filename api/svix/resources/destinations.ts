// How each message has fared at each endpoint: an event's first delivery there, with what its replays achieved.
import { z } from 'zod';
import type { Delivery } from '../../../core/domain/delivery/delivery';
import { progressOf } from '../../../core/domain/delivery/progress';
import { DAY, MINUTE } from '../../../core/domain/duration';
import { firstIdAt, isGeneratedId, timeOfId } from '../../../core/domain/ids';
import { time } from '../../../core/domain/input';
import { formatTime } from '../../../core/domain/time';
import { replay } from '../../../core/operations/delivery/replay';
import { deliveriesOfEvent } from '../../../core/store/queries/deliveries/deliveries';
import { type QueueView, readQueues } from '../../../core/store/queries/endpoints/queues';
import {
  countByProgress,
  findEventHeadsBySeq,
  firstDeliveryId,
  sliceFirstDeliveries,
} from '../../../core/store/queries/slices/log';
import { merged } from '../../../core/store/queries/slices/slice';
import type { Store } from '../../../core/store/store';
import { ADMIN_OR_TENANT, route } from '../../http/route';
import { refusal } from '../errors';
import { json } from '../fields';
import { ENDPOINT, endpointIn, endpointNamed, MESSAGE, messageIn } from '../finders';
import { badIterator, listed, pageQuery } from '../paging';
import { endpointFields } from './endpoint-out';
import { fitting, logFilterOf, logQuery, messageWriter } from './message-out';
import { statusFields, statusParameter } from './statuses';

const STATS_PERIOD_MS = 28 * DAY;
/** A caller's clock may differ from ours by this much. */
export const CLOCK_SLACK_MS = 5 * MINUTE;

const outcomeOf = (delivery: Delivery) => ({
  ...statusFields(progressOf(delivery)!),
  nextAttempt: formatTime(delivery.next_attempt_at),
});

async function positionOf(store: Store, endpointId: string, eventId: string): Promise<string> {
  const id = await firstDeliveryId(store.db, endpointId, eventId);
  if (!id && !isGeneratedId(eventId)) throw badIterator();
  return id ?? firstIdAt('dlv', timeOfId(eventId));
}

export const destinationRoutes = [
  route({
    method: 'GET',
    path: `${ENDPOINT}/msg`,
    name: 'v1.message-attempt.list-attempted-messages',
    summary: "List an endpoint's messages",
    roles: ADMIN_OR_TENANT,
    query: logQuery.extend({ status: statusParameter.optional() }),
    async handle(request, services) {
      const { actor, id } = await endpointIn(request, services);
      const { query } = request;
      const { store } = services;
      return listed<Delivery>(query, {
        order: 'descending',
        async read(slice) {
          const beyond = slice.beyond === undefined ? undefined : await positionOf(store, id, slice.beyond);
          const filter = { ...logFilterOf(actor, query), progress: query.status };
          return fitting(
            await sliceFirstDeliveries(store.db, id, filter, { ...slice, beyond }),
            query,
            (row) => row.data_length,
          );
        },
        keyOf: ({ event_id }) => event_id,
        async show(rows) {
          const heads = await findEventHeadsBySeq(
            store.db,
            actor.tenant_id,
            rows.map((row) => row.event_seq),
          );
          const write = await messageWriter(store, actor, heads, query);
          const bySeq = new Map(heads.map((head) => [head.seq, head]));
          return rows.flatMap((row) =>
            bySeq.has(row.event_seq) ? write(bySeq.get(row.event_seq)!, outcomeOf(row)) : [],
          );
        },
      });
    },
  }),
  route({
    method: 'GET',
    path: `${MESSAGE}/endpoint`,
    name: 'v1.message-attempt.list-attempted-destinations',
    summary: "List a message's endpoints",
    roles: ADMIN_OR_TENANT,
    query: pageQuery,
    async handle(request, services) {
      const { actor, event } = await messageIn(request, services);
      const { store } = services;
      const deliveries = await deliveriesOfEvent(store.db, actor.tenant_id, event.id);
      let views: Map<string, QueueView>;
      return listed<Delivery>(request.query, {
        order: 'descending',
        async read(slice) {
          const { beyond, direction } = slice;
          const isBeyond = (id: string) => beyond === undefined || (direction === 'asc' ? id > beyond : id < beyond);
          const shown = deliveries.filter((row) => !row.replay_of && progressOf(row) && isBeyond(row.endpoint_id));
          const rows = merged(slice, shown, (row) => row.endpoint_id);
          views = await readQueues(
            store,
            store.db,
            rows.map((row) => row.endpoint_id),
          );
          return rows.filter((row) => views.has(row.endpoint_id));
        },
        keyOf: (row) => row.endpoint_id,
        show: (rows) =>
          rows.map((row) =>
            JSON.stringify({ ...endpointFields(views.get(row.endpoint_id)!.endpoint, actor), ...outcomeOf(row) }),
          ),
      });
    },
  }),
  route({
    method: 'POST',
    path: `${MESSAGE}/endpoint/{endpoint_id}/resend`,
    name: 'v1.message-attempt.resend',
    summary: 'Send a message to an endpoint again',
    action: 'delivery.replayed',
    async handle(request, services) {
      const { actor, event } = await messageIn(request, services);
      const { endpoint } = await endpointNamed(services.store, actor, request.params.endpoint_id);
      await replay(services.store, actor, endpoint.id, event.id);
      return json({}, 202);
    },
  }),
  route({
    method: 'GET',
    path: `${ENDPOINT}/stats`,
    name: 'v1.endpoint.get-stats',
    summary: "Count an endpoint's messages by status",
    roles: ADMIN_OR_TENANT,
    query: z.object({ since: time.optional(), until: time.optional() }),
    async handle(request, services) {
      const { actor, id } = await endpointIn(request, services);
      const now = services.store.clock.now();
      const { until = now, since = until - STATS_PERIOD_MS } = request.query;
      if (until > now + CLOCK_SLACK_MS) throw refusal(400, 'invalid_range', 'until: must not be in the future');
      if (until - since > STATS_PERIOD_MS + CLOCK_SLACK_MS)
        throw refusal(400, 'invalid_range', 'since: must be at most 28 days before until');
      const filter = { scopes: actor.scopes, tags: [], from: since, before: until + 1 };
      const { arrived, waiting, retrying, failed, cancelled } = await countByProgress(services.store.db, id, filter);
      return json({ success: arrived, pending: waiting, sending: retrying, fail: failed, canceled: cancelled });
    },
  }),
];
