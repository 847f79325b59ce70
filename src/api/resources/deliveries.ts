import { z } from 'zod';
import { ERROR_CLASSES } from '../../domain/answer';
import type { Caller } from '../../domain/caller';
import { DELIVERY_STATUSES } from '../../domain/delivery';
import { time } from '../../domain/input';
import { deliveryFor, endpointFor } from '../../operations/access';
import { cancel, changePending, retryNow } from '../../operations/pending-delivery';
import { replay } from '../../operations/replay';
import { listDeliveries } from '../../store/delivery-log';
import type { Store } from '../../store/store';
import { soughtId } from '../fields';
import { listed, listOf, pageQuery, pageRequest } from '../paging';
import { route, TENANT_ACCESS } from '../route';
import { deliveryDetail, deliveryDetailSchema, deliverySchema, deliveryViewer, showDelivery } from './delivery-view';

const logQuery = pageQuery.extend({
  status: z
    .enum([...DELIVERY_STATUSES, 'undelivered'])
    .optional()
    .meta({ description: '`undelivered` is failed, dead or exhausted.' }),
  error_class: z.enum(ERROR_CLASSES).optional(),
  event_type: soughtId.optional(),
  event_id: soughtId.optional(),
  since: time.optional().meta({ description: 'On `created_at`, inclusive.' }),
  until: time.optional().meta({ description: 'On `created_at`, inclusive.' }),
});

async function log(
  store: Store,
  { tenant_id, scopes }: Caller,
  query: z.output<typeof logQuery> & { endpoint_id?: string },
) {
  const page = await listDeliveries(store.db, { ...query, tenant_id, scopes }, pageRequest(query));
  return listed(page, await deliveryViewer(store, page.rows));
}

export const deliveryRoutes = [
  route({
    ...TENANT_ACCESS,
    method: 'GET',
    path: '/v1/deliveries',
    name: 'listDeliveries',
    summary: 'List deliveries',
    query: logQuery.extend({ endpoint_id: soughtId.optional() }),
    answer: listOf(deliverySchema),
    handle: ({ caller, query }, { store }) => log(store, caller, query),
  }),
  route({
    ...TENANT_ACCESS,
    method: 'GET',
    path: '/v1/webhook-endpoints/{id}/deliveries',
    name: 'listEndpointDeliveries',
    summary: "List an endpoint's deliveries",
    query: logQuery,
    answer: listOf(deliverySchema),
    async handle({ caller, params, query }, { store }) {
      await endpointFor(store, caller, params.id);
      return log(store, caller, { ...query, endpoint_id: params.id });
    },
  }),
  route({
    ...TENANT_ACCESS,
    method: 'GET',
    path: '/v1/deliveries/{id}',
    name: 'getDelivery',
    summary: 'Get a delivery with its attempts',
    answer: deliveryDetailSchema,
    handle: async ({ caller, params }, { store }) =>
      deliveryDetail(store, caller, await deliveryFor(store, caller, params.id)),
  }),
  route({
    ...TENANT_ACCESS,
    method: 'POST',
    path: '/v1/deliveries/{id}/cancel',
    name: 'cancelDelivery',
    summary: 'Cancel a pending delivery',
    answer: deliverySchema,
    problems: ['delivery_not_pending'],
    async handle({ caller, params }, { store, nudge }) {
      const row = await changePending(store, await deliveryFor(store, caller, params.id), cancel);
      if (row.has_workflow) nudge.delivery(row.id);
      return showDelivery(store, row);
    },
  }),
  route({
    ...TENANT_ACCESS,
    method: 'POST',
    path: '/v1/deliveries/{id}/retry',
    name: 'retryDelivery',
    summary: "Make a pending delivery's next attempt now",
    answer: deliverySchema,
    problems: ['delivery_not_pending'],
    handle: async ({ caller, params }, { store }) =>
      showDelivery(store, await changePending(store, await deliveryFor(store, caller, params.id), retryNow)),
  }),
  route({
    ...TENANT_ACCESS,
    method: 'POST',
    path: '/v1/webhook-endpoints/{id}/deliveries/{eventId}/replay',
    name: 'replayEvent',
    summary: 'Send an event to an endpoint again',
    description: 'Makes a new delivery, with a full schedule, ahead of any backlog. Every call sends.',
    status: 202,
    answer: deliverySchema,
    problems: ['endpoint_not_active', 'event_erased'],
    async handle({ caller, params }, { store }) {
      const { endpoint } = await endpointFor(store, caller, params.id);
      return showDelivery(store, await replay(store, caller, endpoint, params.eventId));
    },
  }),
];
