import type { Role } from './actor';

const OPERATOR: readonly Role[] = ['admin'];
const STAFF: readonly Role[] = ['admin', 'viewer'];
const OWNER: readonly Role[] = ['admin', 'tenant'];

/** Everything that the audit log records, with the roles that may do it. */
export const ACTION_ROLES = {
  'alert.acknowledged': OWNER,
  'api_key.created': OPERATOR,
  'api_key.revoked': OPERATOR,
  'api_key.rotated': OPERATOR,
  'api_key.updated': OPERATOR,
  'branding.updated': OPERATOR,
  'delivery.cancelled': OWNER,
  'delivery.replayed': OWNER,
  'delivery.response_erased': OPERATOR,
  'delivery.retried': OWNER,
  'endpoint.created': OWNER,
  'endpoint.deleted': OWNER,
  'endpoint.disabled': OWNER,
  'endpoint.paused': OWNER,
  'endpoint.poll_token_rotated': OWNER,
  'endpoint.resumed': OWNER,
  'endpoint.secret_read': OWNER,
  'endpoint.secret_rotated': OWNER,
  'endpoint.updated': OWNER,
  'event.erased': OWNER,
  'event_type.deleted': OPERATOR,
  'event_type.stored': OPERATOR,
  'policy.deleted': OPERATOR,
  'policy.stored': OPERATOR,
  'portal_link.created': OPERATOR,
  'portal_link.ended': ['tenant'],
  'portal_link.revoked': OPERATOR,
  'portal_link.revoked_all': OPERATOR,
  'recovery.cancelled': OWNER,
  'recovery.started': OWNER,
  'session.ended': STAFF,
  'session.started': STAFF,
  'tenant.created': OPERATOR,
  'tenant.deleted': OPERATOR,
  'tenant.updated': OPERATOR,
} satisfies Record<string, readonly Role[]>;

export type Action = keyof typeof ACTION_ROLES;
