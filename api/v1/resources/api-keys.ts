import { z } from 'zod';
import { ROLES } from '../../../core/domain/actor';
import { timeOfId } from '../../../core/domain/ids';
import { text, time } from '../../../core/domain/input';
import { tenantId } from '../../../core/domain/tenant-id';
import { formatTime } from '../../../core/domain/time';
import { changeKey, createKey, type IssuedKey, revokeKey, rotateKey } from '../../../core/operations/accounts/api-keys';
import { endSession } from '../../../core/operations/accounts/sessions';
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

const issuedView = ({ record, key }: IssuedKey) => ({ ...keyView(record), key });

export const apiKeyRoutes = [
  route({
    method: 'POST',
    path: '/v1/api-keys',
    name: 'createApiKey',
    summary: 'Create an API key',
    description: 'A `publisher` key with a `tenant_id` or `scopes` can publish only within them.',
    action: 'api_key.created',
    byTenant: true,
    body: keyChanges
      .extend({
        role: z.enum(ROLES),
        tenant_id: tenantId.nullish(),
      })
      .meta({ example: { role: 'publisher' } }),
    status: 201,
    response: issuedKeySchema,
    handle: async ({ principal, body }, { store }) => issuedView(await createKey(store, principal, body)),
  }),
  route({
    method: 'GET',
    path: '/v1/api-keys',
    name: 'listApiKeys',
    summary: 'List API keys',
    roles: ADMIN,
    byTenant: true,
    query: pageQuery,
    response: listOf(keySchema),
    handle: async ({ principal, query }, { store }) =>
      listed(await listKeys(store.db, principal.tenant_id, pageRequest(query)), keyView),
  }),
  route({
    method: 'PATCH',
    path: '/v1/api-keys/{id}',
    name: 'updateApiKey',
    summary: "Change a key's name, scopes or expiry",
    action: 'api_key.updated',
    body: keyChanges,
    response: keySchema,
    problems: ['read_only'],
    handle: async ({ principal, params, body }, { store }) =>
      keyView(await changeKey(store, principal, params.id, body)),
  }),
  route({
    method: 'DELETE',
    path: '/v1/api-keys/{id}',
    name: 'revokeApiKey',
    summary: 'Revoke a key, a portal link or a session',
    description: 'Deliveries to the endpoints that it owns fail until those are moved to another key.',
    action: 'api_key.revoked',
    handle: ({ principal, params }, { store }) => revokeKey(store, principal, params.id),
  }),
  route({
    method: 'POST',
    path: '/v1/api-keys/{id}/rotate',
    name: 'rotateApiKey',
    summary: 'Give a key a new text',
    description: 'It keeps its id and its endpoints. The old text stops working at once.',
    action: 'api_key.rotated',
    response: issuedKeySchema,
    problems: ['read_only'],
    handle: async ({ principal, params }, { store }) => issuedView(await rotateKey(store, principal, params.id)),
  }),
  route({
    method: 'DELETE',
    path: '/v1/session',
    name: 'endSession',
    action: 'session.ended',
    summary: 'Sign out',
    description: 'Ends the session that makes this call, which a sign-in through OpenID Connect began.',
    handle: ({ principal }, { store }) => endSession(store, principal),
  }),
];
