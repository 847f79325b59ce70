import { z } from 'zod';
import { durationMs } from '../../../core/domain/duration';
import { ENDPOINT_STATUSES, type EndpointStatus } from '../../../core/domain/endpoint/endpoint';
import { mayReadSecretsOf } from '../../../core/domain/endpoint/rights';
import { MAX_EVENT_BYTES } from '../../../core/domain/event/event';
import { duration, text } from '../../../core/domain/input';
import { endpointFor } from '../../../core/operations/accounts/access';
import { newestSecretOf, revealCredentials, rotateSecret } from '../../../core/operations/endpoints/secrets';
import { changeStatus, STATUS_ACTIONS } from '../../../core/operations/endpoints/status';
import { changeEndpoint, createEndpoint, deleteEndpoint } from '../../../core/operations/endpoints/endpoints';
import { sendTest } from '../../../core/operations/delivery/test-send';
import { listEndpointIds } from '../../../core/store/queries/endpoints/endpoints';
import { readQueues } from '../../../core/store/queries/endpoints/queues';
import { countThatFits } from '../../../core/store/queries/fitting-page';
import { eventType, flag } from '../fields';
import { cursorAfter, listOf, pageQuery, pageRequest } from '../paging';
import { route, TENANT_ACCESS } from '../../http/route';
import { attemptSchema, attemptView } from './delivery-view';
import { endpointChanges, newEndpoint, secretInput } from './endpoint-input';
import { endpointSchema, endpointView } from './endpoint-view';
import { pollTokenSchema } from './polling';

const secretSchema = z.object({ secret: z.string() });

function statusRoute(verb: 'pause' | 'resume' | 'disable', to: EndpointStatus, summary: string) {
  return route({
    ...TENANT_ACCESS,
    method: 'POST',
    path: `/v1/webhook-endpoints/{id}/${verb}`,
    name: `${verb}Endpoint`,
    summary,
    action: STATUS_ACTIONS[to],
    response: endpointSchema,
    problems: to === 'active' ? ['endpoint_quota_exceeded'] : [],
    handle: async ({ principal, params }, { store }) =>
      endpointView(await changeStatus(store, principal, params.id, to), principal),
  });
}

export const endpointRoutes = [
  route({
    ...TENANT_ACCESS,
    method: 'POST',
    path: '/v1/webhook-endpoints',
    name: 'createEndpoint',
    action: 'endpoint.created',
    summary: 'Create an endpoint',
    body: newEndpoint,
    status: 201,
    response: endpointSchema
      .extend({ ...secretSchema.shape, poll_token: pollTokenSchema.optional() })
      .meta({ id: 'CreatedEndpoint' }),
    problems: ['url_not_allowed', 'policy_not_found', 'endpoint_quota_exceeded', 'already_exists'],
    async handle({ principal, body }, services) {
      const view = await createEndpoint(services, principal, body);
      return { ...endpointView(view, principal), secret: newestSecretOf(view.endpoint), poll_token: view.pollToken };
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
      attention: flag
        .optional()
        .meta({ description: 'Only those that are disabled or failing, or whose owner key has ended.' }),
      q: text(255).optional().meta({
        description: 'Text in the id, the description, the host of the URL, or the address of the destination.',
      }),
    }),
    response: listOf(endpointSchema),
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
      const items = existing.map((view) => endpointView(view, principal));
      const count = countThatFits(items.map((item) => JSON.stringify(item).length));
      const lastThatFits = count < items.length && existing[count - 1]!.endpoint;
      return {
        data: items.slice(0, count),
        next_cursor: cursorAfter(lastThatFits ? (lastThatFits.serial_id ?? lastThatFits.id) : last),
      };
    },
  }),
  route({
    ...TENANT_ACCESS,
    method: 'GET',
    path: '/v1/webhook-endpoints/{id}',
    name: 'getEndpoint',
    summary: 'Get an endpoint',
    response: endpointSchema,
    handle: async ({ principal, params }, { store }) =>
      endpointView(await endpointFor(store, principal, params.id), principal),
  }),
  route({
    ...TENANT_ACCESS,
    method: 'PATCH',
    path: '/v1/webhook-endpoints/{id}',
    name: 'updateEndpoint',
    action: 'endpoint.updated',
    summary: 'Change an endpoint',
    description:
      '`{"status": "active"}` resumes it. A tenant key that changes `url` or `destination` clears `pii_enabled`, and for another server or queue must give its headers and OAuth2 secret again.',
    body: endpointChanges,
    response: endpointSchema,
    problems: ['url_not_allowed', 'policy_not_found', 'endpoint_quota_exceeded', 'already_exists'],
    handle: async ({ principal, params, body }, services) =>
      endpointView(await changeEndpoint(services, principal, params.id, body), principal),
  }),
  route({
    ...TENANT_ACCESS,
    method: 'DELETE',
    path: '/v1/webhook-endpoints/{id}',
    name: 'deleteEndpoint',
    action: 'endpoint.deleted',
    summary: 'Delete an endpoint',
    description: 'Its pending deliveries fail at once.',
    handle: ({ principal, params }, { store }) => deleteEndpoint(store, principal, params.id),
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
    action: 'endpoint.secret_read',
    response: secretSchema.extend({
      headers: z.record(z.string(), z.string()).optional().meta({
        description:
          'On the wire `svix`, any custom headers other than `Authorization` and its like, with their values.',
      }),
    }),
    async handle({ principal, params }, { store }) {
      const { secret, headers } = await revealCredentials(store, principal, params.id);
      return { secret: secret.secret, ...(Object.keys(headers).length > 0 && { headers }) };
    },
  }),
  route({
    ...TENANT_ACCESS,
    method: 'POST',
    path: '/v1/webhook-endpoints/{id}/secret/rotate',
    name: 'rotateSecret',
    action: 'endpoint.secret_rotated',
    summary: 'Rotate the signing secret',
    description: 'The older secrets also sign for `overlap`, which is 24h unless given.',
    body: z.strictObject({ secret: secretInput.nullish(), overlap: duration('0s', '90d').nullish() }),
    response: secretSchema,
    async handle({ principal, params, body }, { store }) {
      const overlapMs = body.overlap ? durationMs(body.overlap) : undefined;
      return { secret: await rotateSecret(store, principal, params.id, { secret: body.secret, overlapMs }) };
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
    waitsOutside: true,
    response: attemptSchema.extend({ request_body: z.string() }).meta({ id: 'TestAttempt' }),
    async handle({ principal, params, body, dataTexts }, services) {
      const view = await endpointFor(services.store, principal, params.id);
      return attemptView(
        await sendTest(services, principal, view, { type: body.type ?? undefined, data: dataTexts[0] }),
        mayReadSecretsOf(principal, view.endpoint) ? view.endpoint.receiver : null,
      );
    },
  }),
];
