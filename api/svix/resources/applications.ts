// An application is a tenant.
import { z } from 'zod';
import { isGeneratedId, timeOfId } from '../../../core/domain/ids';
import { isBuiltInTenant, type Principal } from '../../../core/domain/principal';
import { Problem } from '../../../core/domain/problem';
import { formatTime } from '../../../core/domain/time';
import { uid } from '../../../core/domain/uid';
import { changeTenant, createTenant, deleteTenant } from '../../../core/operations/accounts/tenants';
import { requireRight } from '../../../core/operations/change';
import { provideSvixPolicy } from '../../../core/operations/endpoints/svix-policy';
import type { Tenant } from '../../../core/store/queries/accounts/tenants';
import { sliceTenants } from '../../../core/store/queries/slices/configuration';
import { ADMIN, ADMIN_OR_TENANT, route, type Services } from '../../http/route';
import { failedCheck } from '../errors';
import { either, given, json, metadata, metadataOut, plainText, rateFields } from '../fields';
import { APP, appIn, orUndefined } from '../finders';
import { badIterator, listed, orderedPageQuery } from '../paging';

export const applicationIn = z.object({
  name: plainText(255).min(1, 'must not be empty'),
  uid: uid('app_').nullish(),
  metadata: metadata.optional(),
  ...rateFields,
});
type ApplicationIn = z.output<typeof applicationIn>;

const changesOf = ({ throttleRate, rateLimit, ...body }: Partial<ApplicationIn>) =>
  given({ ...body, throttle_rate: either(throttleRate, rateLimit) });

const applicationOut = (tenant: Tenant) => ({
  id: tenant.id,
  name: tenant.name || tenant.id,
  ...(tenant.uid !== null && { uid: tenant.uid }),
  ...(tenant.throttle_rate !== null && { throttleRate: tenant.throttle_rate, rateLimit: tenant.throttle_rate }),
  metadata: metadataOut(tenant.metadata),
  createdAt: formatTime(tenant.created_at),
  updatedAt: formatTime(tenant.updated_at ?? tenant.created_at),
});

/** Its default policy gives Svix's headers and body to the endpoints that its customer adds in the portal too. */
async function create({ store, site }: Services, principal: Principal, body: ApplicationIn): Promise<Tenant> {
  requireRight(principal, 'tenant.created');
  const default_policy = await provideSvixPolicy(store, [site.defaultPolicy]);
  return createTenant(store, principal, { ...changesOf(body), default_policy }, 'app');
}

/** A uid such as "operator" is free for an application, and must not lead to the built-in tenant with that id. */
async function withUid(services: Services, principal: Principal, name: string): Promise<Tenant | undefined> {
  const app = await orUndefined(appIn({ principal, params: { app_id: name } }, services));
  return app && !isBuiltInTenant(app.tenant.id) ? app.tenant : undefined;
}

async function getOrCreate(services: Services, principal: Principal, body: ApplicationIn) {
  const find = async () => (body.uid ? withUid(services, principal, body.uid) : undefined);
  const found = await find();
  if (found) return { tenant: found, isNew: false };
  try {
    return { tenant: await create(services, principal, body), isNew: true };
  } catch (error) {
    // Another request may have made it meanwhile.
    const tenant = error instanceof Problem && error.code === 'already_exists' && (await find());
    if (tenant) return { tenant, isNew: false };
    throw error;
  }
}

/** The id of the application that a path names, which is made from `application` if there is none. */
export async function appMadeOnFirstUse(
  services: Services,
  principal: Principal,
  name: string,
  application: ApplicationIn,
): Promise<string> {
  const found = await withUid(services, principal, name);
  if (found) return found.id;
  if (application.uid !== name) {
    const type = application.uid ? 'application_uid_mismatch' : 'application_uid_missing';
    throw failedCheck(['body', 'application', 'uid'], `application.uid: must be "${name}", as in the path`, type);
  }
  return (await getOrCreate(services, principal, application)).tenant.id;
}

/** An iterator must go on working after its application is deleted, so it holds the time unless the id tells it. */
const keyOf = ({ id, created_at }: Tenant) =>
  isGeneratedId(id) && timeOfId(id) === created_at ? id : `${created_at}~${id}`;

function positionOf(key: string) {
  const [, time, id] = /^(\d{1,15})~(.+)$/.exec(key) ?? [];
  if (id) return { created_at: Number(time), id };
  if (isGeneratedId(key)) return { created_at: timeOfId(key), id: key };
  throw badIterator();
}

export const applicationRoutes = [
  route({
    method: 'GET',
    path: '/api/v1/app',
    name: 'v1.application.list',
    summary: 'List applications',
    roles: ADMIN,
    query: orderedPageQuery,
    handle: ({ query }, { store }) =>
      listed<Tenant>(query, {
        order: 'ascending',
        read: ({ beyond, ...slice }) =>
          sliceTenants(store.db, { ...slice, beyond: beyond ? positionOf(beyond) : undefined }),
        keyOf,
        show: (tenants) => tenants.map((tenant) => JSON.stringify(applicationOut(tenant))),
      }),
  }),
  route({
    method: 'POST',
    path: '/api/v1/app',
    name: 'v1.application.create',
    summary: 'Create an application',
    action: 'tenant.created',
    query: z.object({ get_if_exists: z.stringbool('must be true or false').default(false) }),
    body: applicationIn,
    async handle({ principal, query, body }, services) {
      if (!query.get_if_exists) return json(applicationOut(await create(services, principal, body)), 201);
      const { tenant, isNew } = await getOrCreate(services, principal, body);
      return json(applicationOut(tenant), isNew ? 201 : 200);
    },
  }),
  route({
    method: 'GET',
    path: APP,
    name: 'v1.application.get',
    summary: 'Get an application',
    roles: ADMIN_OR_TENANT,
    handle: async (request, services) => json(applicationOut((await appIn(request, services)).tenant)),
  }),
  route({
    method: 'PUT',
    path: APP,
    name: 'v1.application.update',
    summary: 'Replace an application, or create one',
    action: 'tenant.updated',
    body: applicationIn,
    async handle({ principal, params, body }, services) {
      const tenant = await withUid(services, principal, params.app_id);
      if (!tenant) return json(applicationOut(await create(services, principal, body)), 201);
      const changes = { uid: null, metadata: {}, throttle_rate: null, ...changesOf(body) };
      return json(applicationOut(await changeTenant(services.store, principal, tenant.id, changes)));
    },
  }),
  route({
    method: 'PATCH',
    path: APP,
    name: 'v1.application.patch',
    summary: 'Change an application',
    action: 'tenant.updated',
    body: applicationIn.partial(),
    async handle(request, services) {
      const { tenant, actor } = await appIn(request, services);
      return json(applicationOut(await changeTenant(services.store, actor, tenant.id, changesOf(request.body))));
    },
  }),
  route({
    method: 'DELETE',
    path: APP,
    name: 'v1.application.delete',
    summary: 'Delete an application',
    action: 'tenant.deleted',
    handle: async (request, services) =>
      deleteTenant(services, request.principal, (await appIn(request, services)).tenant.id),
  }),
];
