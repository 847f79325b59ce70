import { z } from 'zod';
import { durationMs } from '../../../core/domain/duration';
import { type Endpoint, ENDPOINT_STATUSES, type EndpointStatus } from '../../../core/domain/endpoint/endpoint';
import { MAX_EVENT_BYTES } from '../../../core/domain/event/event';
import { duration, text } from '../../../core/domain/input';
import { endpointFor } from '../../../core/operations/accounts/access';
import { changeStatus } from '../../../core/operations/endpoints/status';
import {
  actorOf,
  changeEndpoint,
  createEndpoint,
  DEFAULT_OVERLAP_MS,
  deleteEndpoint,
  rotateSecret,
} from '../../../core/operations/endpoints/endpoints';
import { sendTest } from '../../../core/operations/delivery/test-send';
import { listEndpointIds } from '../../../core/store/queries/endpoints/endpoints';
import { readQueues } from '../../../core/store/queries/endpoints/queues';
import { eventType, flag } from '../fields';
import { listed, listOf, pageQuery, pageRequest } from '../paging';
import { route, TENANT_ACCESS } from '../../http/route';
import { attemptSchema, attemptView } from './delivery-view';
import { endpointChanges, newEndpoint, secretInput } from './endpoint-input';
import { endpointSchema, endpointView } from './endpoint-view';

const secretSchema = z.object({ secret: z.string() });
const secretOf = ({ receiver }: Endpoint) => ({ secret: receiver.secrets[0]!.secret });

function statusRoute(verb: 'pause' | 'resume' | 'disable', to: EndpointStatus, summary: string) {
  return route({
    ...TENANT_ACCESS,
    method: 'POST',
    path: `/v1/webhook-endpoints/{id}/${verb}`,
    name: `${verb}Endpoint`,
    summary,
    answer: endpointSchema,
    problems: to === 'active' ? ['endpoint_quota_exceeded'] : [],
    async handle({ principal, params }, { store }) {
      const { endpoint } = await endpointFor(store, principal, params.id);
      return endpointView(await changeStatus(store, endpoint, { to, by: actorOf(principal) }));
    },
  });
}

export const endpointRoutes = [
  route({
    ...TENANT_ACCESS,
    method: 'POST',
    path: '/v1/webhook-endpoints',
    name: 'createEndpoint',
    summary: 'Create an endpoint',
    body: newEndpoint,
    status: 201,
    answer: endpointSchema.extend(secretSchema.shape).meta({ id: 'CreatedEndpoint' }),
    problems: ['url_not_allowed', 'policy_not_found', 'endpoint_quota_exceeded'],
    async handle({ principal, body }, services) {
      const view = await createEndpoint(services, principal, body);
      return { ...endpointView(view), ...secretOf(view.endpoint) };
    },
  }),
  route({
    ...TENANT_ACCESS,
    method: 'GET',
    path: '/v1/webhook-endpoints',
    name: 'listEndpoints',
    summary: 'List endpoints',
    query: pageQuery.extend({
      status: z.enum(ENDPOINT_STATUSES).optional(),
      attention: flag.optional().meta({ description: 'Only those that are disabled or failing.' }),
      q: text(255).optional().meta({ description: 'Text in the id, URL or description.' }),
    }),
    answer: listOf(endpointSchema),
    async handle({ principal, query }, { store }) {
      const filter = {
        tenantId: principal.tenant_id,
        status: query.status,
        needsAttention: query.attention,
        text: query.q,
      };
      const { rows, last } = await listEndpointIds(store.db, filter, pageRequest(query));
      const views = await readQueues(
        store,
        store.db,
        rows.map((row) => row.id),
      );
      const existing = rows
        .flatMap((row) => views.get(row.id) ?? [])
        .filter((view) => view.endpoint.status !== 'deleted');
      return listed({ rows: existing, last }, endpointView);
    },
  }),
  route({
    ...TENANT_ACCESS,
    method: 'GET',
    path: '/v1/webhook-endpoints/{id}',
    name: 'getEndpoint',
    summary: 'Get an endpoint',
    answer: endpointSchema,
    handle: async ({ principal, params }, { store }) => endpointView(await endpointFor(store, principal, params.id)),
  }),
  route({
    ...TENANT_ACCESS,
    method: 'PATCH',
    path: '/v1/webhook-endpoints/{id}',
    name: 'updateEndpoint',
    summary: 'Change an endpoint',
    description:
      '`{"status": "active"}` resumes it. A tenant key that changes `url` clears `pii_enabled`, and for another server must give its headers and OAuth2 secret again.',
    body: endpointChanges,
    answer: endpointSchema,
    problems: ['url_not_allowed', 'policy_not_found', 'endpoint_quota_exceeded'],
    async handle({ principal, params, body }, services) {
      const { endpoint } = await endpointFor(services.store, principal, params.id);
      return endpointView(await changeEndpoint(services, principal, endpoint, body));
    },
  }),
  route({
    ...TENANT_ACCESS,
    method: 'DELETE',
    path: '/v1/webhook-endpoints/{id}',
    name: 'deleteEndpoint',
    summary: 'Delete an endpoint',
    description: 'Its pending deliveries fail as their attempts come up.',
    handle: async ({ principal, params }, { store }) =>
      deleteEndpoint(store, principal, (await endpointFor(store, principal, params.id)).endpoint),
  }),
  statusRoute('pause', 'paused', 'Pause an endpoint'),
  statusRoute('resume', 'active', 'Resume an endpoint'),
  statusRoute('disable', 'disabled', 'Disable an endpoint'),
  route({
    ...TENANT_ACCESS,
    method: 'GET',
    path: '/v1/webhook-endpoints/{id}/secret',
    name: 'getSecret',
    summary: 'Reveal the signing secret',
    revealsSecret: true,
    answer: secretSchema,
    handle: async ({ principal, params }, { store }) =>
      secretOf((await endpointFor(store, principal, params.id)).endpoint),
  }),
  route({
    ...TENANT_ACCESS,
    method: 'POST',
    path: '/v1/webhook-endpoints/{id}/secret/rotate',
    name: 'rotateSecret',
    summary: 'Rotate the signing secret',
    description: 'The older secrets also sign for `overlap`, which is 24h unless given.',
    body: z.strictObject({ secret: secretInput.nullish(), overlap: duration('0s', '90d').nullish() }),
    answer: secretSchema,
    async handle({ principal, params, body }, { store }) {
      const { endpoint } = await endpointFor(store, principal, params.id);
      return secretOf(
        await rotateSecret(store, endpoint, body.secret, body.overlap ? durationMs(body.overlap) : DEFAULT_OVERLAP_MS),
      );
    },
  }),
  route({
    ...TENANT_ACCESS,
    method: 'POST',
    path: '/v1/webhook-endpoints/{id}/test',
    name: 'testEndpoint',
    summary: 'Send a sample once',
    description: "Works in any status, and counts toward no rule. Without `data` it sends the event type's example.",
    body: z.strictObject({ type: eventType.nullish(), data: z.unknown().optional() }),
    maxBodyBytes: MAX_EVENT_BYTES,
    answer: attemptSchema.extend({ request_body: z.string() }).meta({ id: 'TestAttempt' }),
    async handle({ principal, params, body, dataTexts }, services) {
      const view = await endpointFor(services.store, principal, params.id);
      return attemptView(await sendTest(services, view, { type: body.type ?? undefined, data: dataTexts[0] }));
    },
  }),
];
