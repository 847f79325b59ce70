import { z } from 'zod';
import { ROLES, tenantNamedBy } from '../../../core/domain/principal';
import { timeOfId } from '../../../core/domain/ids';
import { identifier, text, time } from '../../../core/domain/input';
import { formatTime } from '../../../core/domain/time';
import { changeKey, createKey, rotateKey } from '../../../core/operations/accounts/api-keys';
import { type ApiKey, listKeys } from '../../../core/store/queries/accounts/api-keys';
import { timestamp, typePatterns } from '../fields';
import { listed, listOf, pageQuery, pageRequest } from '../paging';
import { ADMIN, route } from '../../http/route';

const keyChanges = z
  .strictObject({ name: text(255).nullable(), scopes: typePatterns, expires_at: time.nullable() })
  .partial();

const keySchema = z
  .object({
    id: z.string(),
    name: z.string().nullable(),
    role: z.enum(ROLES),
    tenant_id: z.string().nullable(),
    scopes: z.array(z.string()),
    expires_at: timestamp.nullable(),
    revoked_at: timestamp.nullable(),
    created_at: timestamp,
  })
  .meta({ id: 'ApiKey' });

const issuedKeySchema = keySchema
  .extend({ key: z.string().meta({ description: 'Shown only this once.' }) })
  .meta({ id: 'IssuedApiKey' });

function keyView({ id, name, role, tenant_id, scopes, expires_at, revoked_at }: ApiKey): z.input<typeof keySchema> {
  const times = {
    expires_at: formatTime(expires_at),
    revoked_at: formatTime(revoked_at),
    created_at: formatTime(timeOfId(id)),
  };
  return { id, name, role, tenant_id, scopes, ...times };
}

const issuedView = ({ record, key }: { record: ApiKey; key: string }) => ({ ...keyView(record), key });

export const apiKeyRoutes = [
  route({
    method: 'POST',
    path: '/v1/api-keys',
    name: 'createApiKey',
    summary: 'Create an API key',
    description: 'A `publisher` key with a `tenant_id` or `scopes` can publish only within them.',
    roles: ADMIN,
    byTenant: true,
    body: keyChanges
      .extend({
        role: z.enum(ROLES),
        tenant_id: identifier.nullish(),
        expires_at: time.refine((at) => at > Date.now(), 'has passed, so the key would never work').nullish(),
      })
      .meta({ example: { role: 'publisher' } }),
    status: 201,
    answer: issuedKeySchema,
    handle: async ({ principal, body }, { store }) =>
      issuedView(await createKey(store, { ...body, tenant_id: tenantNamedBy(principal, body.tenant_id) })),
  }),
  route({
    method: 'GET',
    path: '/v1/api-keys',
    name: 'listApiKeys',
    summary: 'List API keys',
    roles: ADMIN,
    byTenant: true,
    query: pageQuery,
    answer: listOf(keySchema),
    handle: async ({ principal, query }, { store }) =>
      listed(await listKeys(store.db, principal.tenant_id, pageRequest(query)), keyView),
  }),
  route({
    method: 'PATCH',
    path: '/v1/api-keys/{id}',
    name: 'updateApiKey',
    summary: "Change a key's name, scopes or expiry",
    roles: ADMIN,
    body: keyChanges,
    answer: keySchema,
    problems: ['read_only'],
    handle: async ({ params, body }, { store }) => keyView(await changeKey(store, params.id, body)),
  }),
  route({
    method: 'DELETE',
    path: '/v1/api-keys/{id}',
    name: 'revokeApiKey',
    summary: 'Revoke a key',
    description: 'Deliveries to the endpoints that it owns fail until those are moved to another key.',
    roles: ADMIN,
    handle: async ({ params }, { store }) => void (await changeKey(store, params.id, { revoked_at: Date.now() })),
  }),
  route({
    method: 'POST',
    path: '/v1/api-keys/{id}/rotate',
    name: 'rotateApiKey',
    summary: 'Give a key a new text',
    description: 'It keeps its id and its endpoints. The old text stops working at once.',
    roles: ADMIN,
    answer: issuedKeySchema,
    problems: ['read_only'],
    handle: async ({ params }, { store }) => issuedView(await rotateKey(store, params.id)),
  }),
];
