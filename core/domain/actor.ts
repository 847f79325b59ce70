import { EVERY_TYPE } from './event/scopes';

export const ROLES = ['admin', 'publisher', 'tenant', 'viewer', 'monitor'] as const;
export type Role = (typeof ROLES)[number];

export const ACTOR_TYPES = ['admin_key', 'api_key', 'portal_link', 'user', 'signal', 'rule', 'system'] as const;

/** Whoever or whatever runs an operation: its identity for the audit log, and its rights. */
export interface Actor {
  /** `admin_key` is the key from the settings, and `user` has signed in through OpenID Connect. */
  type: (typeof ACTOR_TYPES)[number];
  /** The name of the key, the person or the rule. */
  name: string | null;
  /** The id of the API key, portal link or session. */
  key_id: string | null;
  role: Role;
  /** The one tenant that the actor is limited to, if any. */
  tenant_id: string | null;
  scopes: string[];
  read_only: boolean;
  /** Set while it makes a request that has an `Idempotency-Key`. */
  idempotency?: IdempotencyClaim;
}

export interface IdempotencyClaim {
  /** The same for every repeat of the request. */
  id: string;
  /** Different for every repeat, so that one request can make several changes under its key. */
  request_id: string;
}

export function withAllRights(type: Actor['type'], name: string | null = null): Actor {
  return { type, name, key_id: null, role: 'admin', tenant_id: null, scopes: EVERY_TYPE, read_only: false };
}

/** Hookline itself. */
export const SYSTEM = withAllRights('system');
/** Whoever can signal a workflow in Temporal has the rights of an admin. */
export const SIGNAL = withAllRights('signal');
/** One of a policy's rules for disabling an endpoint. */
export const ruleActor = (rule: string) => withAllRights('rule', rule);
