import { z } from 'zod';
import type { Endpoint } from '../../../core/domain/endpoint/endpoint';
import { svixName, uid } from '../../../core/domain/uid';
import { changeEndpoint, createEndpoint, deleteEndpoint } from '../../../core/operations/endpoints/endpoints';
import { provideSvixPolicy } from '../../../core/operations/endpoints/svix-policy';
import type { Tenant } from '../../../core/store/queries/accounts/tenants';
import { readQueues } from '../../../core/store/queries/endpoints/queues';
import { unarchivedAmong } from '../../../core/store/queries/events/event-types';
import { sliceEndpointIds } from '../../../core/store/queries/slices/configuration';
import type { Store } from '../../../core/store/store';
import { ADMIN_OR_TENANT, route, type Services } from '../../http/route';
import { failedCheck } from '../errors';
import { channel, distinct, either, given, json, metadata, plainText, rateFields } from '../fields';
import { APP, type AppActor, appIn, ENDPOINT, endpointIn, endpointNamed, orUndefined } from '../finders';
import { badIterator, listed, orderedPageQuery } from '../paging';
import { customHeaders, signingSecret } from './endpoint-credentials';
import { endpointOut } from './endpoint-out';

const eventTypes = distinct(svixName(), 500).nullish();

const endpointUpdate = z.object({
  // An endpoint with a destination shows its address here, which may have any scheme and may be sent back.
  url: z.string().max(4096),
  uid: uid('ep_').nullish(),
  description: plainText(1000).optional(),
  disabled: z.boolean().optional(),
  eventTypes,
  filterTypes: eventTypes,
  channels: distinct(channel, 10).nullish(),
  metadata: metadata.optional(),
  version: z.int().min(1).nullish(),
  ...rateFields,
});

const newEndpoint = endpointUpdate.extend({
  url: endpointUpdate.shape.url.regex(/^\s*https?:\/\//i, 'must start with http:// or https://'),
  secret: signingSecret.nullish(),
  headers: customHeaders.nullish(),
});

/** What a PUT sets where it gives no value. Settings that Svix does not have stay as they are. */
const DEFAULTS = { uid: null, description: null, event_types: null, tags: null, metadata: null, rate_limit: null };

async function changesOf(store: Store, body: Partial<z.output<typeof endpointUpdate>>) {
  const event_types = either(body.eventTypes, body.filterTypes);
  const declared = event_types ? await unarchivedAmong(store.db, event_types) : [];
  const unknown = event_types?.filter((name) => !declared.includes(name)) ?? [];
  if (unknown.length > 0) {
    const field = body.eventTypes ? 'eventTypes' : 'filterTypes';
    throw failedCheck(
      ['body', field],
      `${field}: these event types do not exist, or are archived: ${unknown.join(', ')}`,
    );
  }
  const rate = either(body.throttleRate, body.rateLimit);
  const rate_limit = typeof rate === 'number' ? { count: rate, per: '1s' } : rate;
  const { url, description, channels } = body;
  return given({ url, uid: body.uid, description, metadata: body.metadata, event_types, tags: channels, rate_limit });
}

async function create(services: Services, tenant: Tenant, actor: AppActor, body: z.output<typeof newEndpoint>) {
  const { store, site } = services;
  const fields = {
    ...(await changesOf(store, body)),
    url: body.url,
    headers: body.headers,
    secret: body.secret,
    signing: body.secret?.startsWith('whsk_') ? 'ed25519' : 'hmac',
    status: body.disabled ? 'paused' : 'active',
  } as const;
  const policy = await provideSvixPolicy(store, [tenant.default_policy, site.defaultPolicy]);
  return json(endpointOut((await createEndpoint(services, actor, fields, policy)).endpoint, actor), 201);
}

/** `disabled` pauses: unlike an admin's disabling, that raises no alert, and the customer can undo it, as on Svix. */
function statusFor({ status }: Endpoint, disabled: boolean | undefined) {
  if (disabled === undefined || disabled === (status !== 'active')) return {};
  return { status: disabled ? 'paused' : 'active' } as const;
}

export const endpointRoutes = [
  route({
    method: 'GET',
    path: `${APP}/endpoint`,
    name: 'v1.endpoint.list',
    summary: "List an application's endpoints",
    roles: ADMIN_OR_TENANT,
    query: orderedPageQuery,
    async handle(request, services) {
      const { actor } = await appIn(request, services);
      const { store } = services;
      return listed<Endpoint>(request.query, {
        order: 'descending',
        async read(slice) {
          if (slice.beyond?.startsWith('ep_') === false) throw badIterator();
          const ids = await sliceEndpointIds(store.db, actor.tenant_id, slice);
          const views = await readQueues(store, store.db, ids);
          return ids.flatMap((id) => views.get(id)?.endpoint ?? []);
        },
        keyOf: ({ serial_id, id }) => serial_id ?? id,
        show: (endpoints) => endpoints.map((endpoint) => JSON.stringify(endpointOut(endpoint, actor))),
      });
    },
  }),
  route({
    method: 'POST',
    path: `${APP}/endpoint`,
    name: 'v1.endpoint.create',
    summary: 'Create an endpoint',
    action: 'endpoint.created',
    body: newEndpoint,
    async handle(request, services) {
      const { tenant, actor } = await appIn(request, services);
      return create(services, tenant, actor, request.body);
    },
  }),
  route({
    method: 'GET',
    path: ENDPOINT,
    name: 'v1.endpoint.get',
    summary: 'Get an endpoint',
    roles: ADMIN_OR_TENANT,
    async handle(request, services) {
      const { view, actor } = await endpointIn(request, services);
      return json(endpointOut(view.endpoint, actor));
    },
  }),
  route({
    method: 'PUT',
    path: ENDPOINT,
    name: 'v1.endpoint.update',
    summary: 'Replace an endpoint, or create one',
    action: 'endpoint.updated',
    body: endpointUpdate,
    async handle(request, services) {
      const { body, params } = request;
      const { tenant, actor } = await appIn(request, services);
      const found = (await orUndefined(endpointNamed(services.store, actor, params.endpoint_id)))?.endpoint;
      if (!found) return create(services, tenant, actor, body);
      const changes = { ...DEFAULTS, ...(await changesOf(services.store, body)), ...statusFor(found, !!body.disabled) };
      return json(endpointOut((await changeEndpoint(services, actor, found.id, changes)).endpoint, actor));
    },
  }),
  route({
    method: 'PATCH',
    path: ENDPOINT,
    name: 'v1.endpoint.patch',
    summary: 'Change an endpoint',
    action: 'endpoint.updated',
    body: endpointUpdate.partial(),
    async handle(request, services) {
      const { view, actor, id } = await endpointIn(request, services);
      const { body } = request;
      const changes = { ...(await changesOf(services.store, body)), ...statusFor(view.endpoint, body.disabled) };
      return json(endpointOut((await changeEndpoint(services, actor, id, changes)).endpoint, actor));
    },
  }),
  route({
    method: 'DELETE',
    path: ENDPOINT,
    name: 'v1.endpoint.delete',
    summary: 'Delete an endpoint',
    action: 'endpoint.deleted',
    async handle(request, services) {
      const { actor, id } = await endpointIn(request, services);
      await deleteEndpoint(services.store, actor, id);
    },
  }),
];
