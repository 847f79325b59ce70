import { z } from 'zod';
import { ERROR_CLASSES } from '../../../core/domain/delivery/outcome';
import { DELIVERY_STATUSES } from '../../../core/domain/delivery/delivery';
import { tag } from '../../../core/domain/event/tags';
import { time } from '../../../core/domain/input';
import { deliveryFor, endpointFor } from '../../../core/operations/accounts/access';
import { cancelDelivery, retryDelivery } from '../../../core/operations/delivery/delivery-actions';
import { replay } from '../../../core/operations/delivery/replay';
import { flag, soughtId } from '../fields';
import { pageQuery, pageRequest } from '../paging';
import { route, TENANT_ACCESS } from '../../http/route';
import { deliveryPage, deliveryPageSchema } from './delivery-page';
import { deliveryDetail, deliveryDetailSchema, deliverySchema, showDelivery } from './delivery-view';

const logQuery = pageQuery.extend({
  status: z
    .enum([...DELIVERY_STATUSES, 'undelivered', 'missed'])
    .optional()
    .meta({
      description:
        '`undelivered` is failed, dead or exhausted. `missed` is the first delivery of each event that ended so, and has not arrived since.',
    }),
  error_class: z.enum(ERROR_CLASSES).optional(),
  event_type: soughtId.optional(),
  event_id: soughtId.optional(),
  tag: tag
    .optional()
    .meta({ description: "One of the event's `tags`. The list then follows the events, newest first." }),
  since: time.optional().meta({ description: 'On `created_at`, inclusive.' }),
  until: time.optional().meta({ description: 'On `created_at`, inclusive.' }),
  include_attempts: flag
    .optional()
    .meta({ description: "Adds each delivery's `attempts`. A page then also ends at 4 MiB of them." }),
});

export const deliveryRoutes = [
  route({
    ...TENANT_ACCESS,
    method: 'GET',
    path: '/v1/deliveries',
    name: 'listDeliveries',
    summary: 'List deliveries',
    query: logQuery.extend({ endpoint_id: soughtId.optional() }),
    response: deliveryPageSchema,
    handle: ({ principal, query }, { store }) => deliveryPage(store, principal, query, pageRequest(query)),
  }),
  route({
    ...TENANT_ACCESS,
    method: 'GET',
    path: '/v1/webhook-endpoints/{id}/deliveries',
    name: 'listEndpointDeliveries',
    summary: "List an endpoint's deliveries",
    query: logQuery,
    response: deliveryPageSchema,
    async handle({ principal, params, query }, { store }) {
      await endpointFor(store, principal, params.id);
      return deliveryPage(store, principal, { ...query, endpoint_id: params.id }, pageRequest(query));
    },
  }),
  route({
    ...TENANT_ACCESS,
    method: 'GET',
    path: '/v1/deliveries/{id}',
    name: 'getDelivery',
    summary: 'Get a delivery with its attempts',
    response: deliveryDetailSchema,
    handle: async ({ principal, params }, { store }) =>
      deliveryDetail(store, principal, await deliveryFor(store, principal, params.id)),
  }),
  route({
    ...TENANT_ACCESS,
    method: 'POST',
    path: '/v1/deliveries/{id}/cancel',
    name: 'cancelDelivery',
    action: 'delivery.cancelled',
    summary: 'Cancel a pending delivery',
    response: deliverySchema,
    problems: ['delivery_not_pending'],
    handle: async ({ principal, params }, services) =>
      showDelivery(services.store, await cancelDelivery(services, principal, params.id)),
  }),
  route({
    ...TENANT_ACCESS,
    method: 'POST',
    path: '/v1/deliveries/{id}/retry',
    name: 'retryDelivery',
    action: 'delivery.retried',
    summary: "Make a pending delivery's next attempt now",
    response: deliverySchema,
    problems: ['delivery_not_pending', 'endpoint_not_active', 'delivery_blocked'],
    handle: async ({ principal, params }, services) =>
      showDelivery(services.store, await retryDelivery(services, principal, params.id)),
  }),
  route({
    ...TENANT_ACCESS,
    method: 'POST',
    path: '/v1/webhook-endpoints/{id}/deliveries/{eventId}/replay',
    name: 'replayEvent',
    action: 'delivery.replayed',
    summary: 'Send an event to an endpoint again',
    description: 'Makes a new delivery, with a full schedule, ahead of any backlog. Every call sends.',
    status: 202,
    response: deliverySchema,
    problems: ['endpoint_not_active', 'delivery_blocked', 'event_erased'],
    handle: async ({ principal, params }, { store }) =>
      showDelivery(store, await replay(store, principal, params.id, params.eventId)),
  }),
];
