import { z } from 'zod';
import { durationMs } from '../../../core/domain/duration';
import { duration, identifier, text } from '../../../core/domain/input';
import { notFound } from '../../../core/domain/problem';
import { formatTime } from '../../../core/domain/time';
import { createKey } from '../../../core/operations/accounts/api-keys';
import { changeTenant, createTenant, deleteTenant } from '../../../core/operations/accounts/tenants';
import { findTenant, listTenants, type Tenant } from '../../../core/store/queries/accounts/tenants';
import { timestamp } from '../fields';
import { listed, listOf, pageQuery, pageRequest } from '../paging';
import { ADMIN, route } from '../../http/route';

const addresses = z
  .array(
    text(254)
      .trim()
      .regex(/^[^\s@<>,;"]+@[^\s@<>,;"]+$/, 'must be one mail address, such as ops@example.com'),
  )
  .max(50);

const tenantChanges = z
  .strictObject({
    name: text(255).nullable(),
    contacts: z.strictObject({ technical: addresses, admins: addresses }).partial(),
    endpoint_quota: z.int().min(0).max(1_000_000).meta({ description: 'Active endpoints; 100 unless given.' }),
    default_policy: identifier.nullable().meta({ description: 'For its new endpoints that name none.' }),
  })
  .partial();

const tenantSchema = z
  .object({
    id: z.string(),
    name: z.string().nullable(),
    contacts: z.object({ technical: z.array(z.string()), admins: z.array(z.string()) }),
    endpoint_quota: z.int(),
    default_policy: z.string().nullable(),
    created_at: timestamp,
  })
  .meta({ id: 'Tenant' });

const tenantView = (tenant: Tenant) => ({ ...tenant, created_at: formatTime(tenant.created_at) });

export const tenantRoutes = [
  route({
    method: 'POST',
    path: '/v1/tenants',
    name: 'createTenant',
    summary: 'Create a tenant',
    roles: ADMIN,
    body: tenantChanges
      .extend({ id: identifier.optional() })
      .meta({ example: { id: 'acme', contacts: { technical: ['ops@example.com'] } } }),
    status: 201,
    answer: tenantSchema,
    problems: ['already_exists', 'policy_not_found'],
    handle: async ({ body }, { store }) => tenantView(await createTenant(store, body)),
  }),
  route({
    method: 'GET',
    path: '/v1/tenants',
    name: 'listTenants',
    summary: 'List tenants',
    roles: ADMIN,
    query: pageQuery,
    answer: listOf(tenantSchema),
    handle: async ({ query }, { store }) => listed(await listTenants(store.db, pageRequest(query)), tenantView),
  }),
  route({
    method: 'GET',
    path: '/v1/tenants/{id}',
    name: 'getTenant',
    summary: 'Get a tenant',
    roles: ADMIN,
    answer: tenantSchema,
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
    roles: ADMIN,
    body: tenantChanges,
    answer: tenantSchema,
    problems: ['policy_not_found'],
    handle: async ({ params, body }, { store }) => tenantView(await changeTenant(store, params.id, body)),
  }),
  route({
    method: 'DELETE',
    path: '/v1/tenants/{id}',
    name: 'deleteTenant',
    summary: 'Delete a tenant',
    description: 'Cancels its deliveries, revokes its keys and erases all of it.',
    roles: ADMIN,
    problems: ['read_only'],
    handle: ({ params }, { store, nudge }) => deleteTenant(store, nudge, params.id),
  }),
  route({
    method: 'POST',
    path: '/v1/tenants/{id}/portal-links',
    name: 'createPortalLink',
    summary: 'Make a link to the console for one tenant',
    description: 'Whoever has the link acts for the tenant until it expires: after 1h unless given.',
    roles: ADMIN,
    body: z.strictObject({ expires_in: duration('1s', '30d').nullish(), read_only: z.boolean().nullish() }),
    status: 201,
    answer: z.object({ url: z.string(), expires_at: timestamp }).meta({ id: 'PortalLink' }),
    async handle({ params, body, headers }, { store, site }) {
      const expires_at = Date.now() + durationMs(body.expires_in ?? '1h');
      const read_only = body.read_only ? 1 : 0;
      const { key } = await createKey(store, {
        role: 'tenant',
        tenant_id: params.id,
        portal: 1,
        read_only,
        expires_at,
      });
      // In the fragment, which a browser sends to no server.
      return { url: `${site.publicUrl ?? `http://${headers.host}`}/portal#${key}`, expires_at: formatTime(expires_at) };
    },
  }),
];
