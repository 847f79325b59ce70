import { z } from 'zod';
import { durationMs } from '../../../core/domain/duration';
import { duration, identifier, text } from '../../../core/domain/input';
import { notFound } from '../../../core/domain/problem';
import { tenantId } from '../../../core/domain/tenant-id';
import { formatTime } from '../../../core/domain/time';
import { uid } from '../../../core/domain/uid';
import { createPortalLink, revokePortalLinks } from '../../../core/operations/accounts/portal-links';
import { changeTenant, createTenant, deleteTenant } from '../../../core/operations/accounts/tenants';
import { findTenant, listTenants, type Tenant } from '../../../core/store/queries/accounts/tenants';
import { timestamp } from '../fields';
import { listed, listOf, pageQuery, pageRequest } from '../paging';
import { portalUrl } from '../../http/portal-url';
import { ADMIN, route } from '../../http/route';

const addresses = z
  .array(
    text(254)
      .trim()
      .regex(/^[^\s@<>,;"]+@[^\s@<>,;"]+$/, 'must be one mail address, such as ops@example.com'),
  )
  .max(50);

const tenantMetadata = z
  .record(z.string(), z.string())
  .refine((value) => JSON.stringify(value).length <= 8192, 'must be at most 8192 characters as JSON');

export const tenantChanges = z
  .strictObject({
    name: text(255).nullable(),
    uid: uid('app_').nullable().meta({ description: "A second unique name, by which Svix's API also finds it." }),
    metadata: tenantMetadata,
    contacts: z.strictObject({ technical: addresses, admins: addresses }).partial(),
    endpoint_quota: z.int().min(0).max(1_000_000).meta({ description: 'Active endpoints; 100 unless given.' }),
    default_policy: identifier.nullable().meta({ description: 'For its new endpoints that name none.' }),
  })
  .partial();

const tenantSchema = z
  .object({
    id: z.string(),
    name: z.string().nullable(),
    uid: z.string().nullable(),
    metadata: z.record(z.string(), z.string()),
    contacts: z.object({ technical: z.array(z.string()), admins: z.array(z.string()) }),
    endpoint_quota: z.int(),
    default_policy: z.string().nullable(),
    created_at: timestamp,
  })
  .meta({ id: 'Tenant' });

const tenantView = ({ throttle_rate: _rate, updated_at: _updatedAt, ...tenant }: Tenant) => ({
  ...tenant,
  created_at: formatTime(tenant.created_at),
});

export const tenantRoutes = [
  route({
    method: 'POST',
    path: '/v1/tenants',
    name: 'createTenant',
    summary: 'Create a tenant',
    action: 'tenant.created',
    body: tenantChanges
      .extend({ id: tenantId.optional() })
      .meta({ example: { id: 'acme', contacts: { technical: ['ops@example.com'] } } }),
    status: 201,
    response: tenantSchema,
    problems: ['already_exists', 'policy_not_found'],
    handle: async ({ principal, body }, { store }) => tenantView(await createTenant(store, principal, body)),
  }),
  route({
    method: 'GET',
    path: '/v1/tenants',
    name: 'listTenants',
    summary: 'List tenants',
    roles: ADMIN,
    query: pageQuery,
    response: listOf(tenantSchema),
    handle: async ({ query }, { store }) => listed(await listTenants(store.db, pageRequest(query)), tenantView),
  }),
  route({
    method: 'GET',
    path: '/v1/tenants/{id}',
    name: 'getTenant',
    summary: 'Get a tenant',
    roles: ADMIN,
    response: tenantSchema,
    async handle({ params }, { store }) {
      const tenant = await findTenant(store.db, params.id);
      if (!tenant) throw notFound('tenant', params.id);
      return tenantView(tenant);
    },
  }),
  route({
    method: 'PATCH',
    path: '/v1/tenants/{id}',
    name: 'updateTenant',
    summary: 'Change a tenant',
    action: 'tenant.updated',
    body: tenantChanges,
    response: tenantSchema,
    problems: ['already_exists', 'policy_not_found'],
    handle: async ({ principal, params, body }, { store }) =>
      tenantView(await changeTenant(store, principal, params.id, body)),
  }),
  route({
    method: 'DELETE',
    path: '/v1/tenants/{id}',
    name: 'deleteTenant',
    summary: 'Delete a tenant',
    description: 'Cancels its deliveries, revokes its keys and erases all of it.',
    action: 'tenant.deleted',
    problems: ['read_only'],
    handle: ({ principal, params }, services) => deleteTenant(services, principal, params.id),
  }),
  route({
    method: 'POST',
    path: '/v1/tenants/{id}/portal-links',
    name: 'createPortalLink',
    summary: 'Make a link to the console for one tenant',
    description: 'Whoever has the link acts for the tenant until it expires: after 1h unless given.',
    action: 'portal_link.created',
    body: z.strictObject({
      expires_in: duration('1s', '30d').nullish(),
      read_only: z.boolean().nullish(),
      actor: text(255).trim().nullish().meta({ description: "The customer's user, as the audit log will name them." }),
    }),
    status: 201,
    response: z.object({ id: z.string(), url: z.string(), expires_at: timestamp }).meta({ id: 'PortalLink' }),
    async handle({ principal, params, body, headers }, { store, site }) {
      const { record, key } = await createPortalLink(store, principal, params.id, {
        lifeMs: durationMs(body.expires_in ?? '1h'),
        read_only: body.read_only ?? false,
        user: body.actor || null,
      });
      return { id: record.id, url: portalUrl(site, headers, key), expires_at: formatTime(record.expires_at!) };
    },
  }),
  route({
    method: 'DELETE',
    path: '/v1/tenants/{id}/portal-links',
    name: 'revokePortalLinks',
    action: 'portal_link.revoked_all',
    summary: "Revoke all of a tenant's portal links",
    description: '`DELETE /v1/api-keys/{id}` revokes one.',
    handle: ({ principal, params }, { store }) => revokePortalLinks(store, principal, params.id),
  }),
];
