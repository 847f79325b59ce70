import { type Actor, type Role, withAllRights } from './actor';
import { Problem } from './problem';

/** An actor that calls an API, with a key, a portal link or a session. */
export interface Principal extends Actor {
  expires_at: number | null;
  /** Set if it has signed in with a poll token, which only the call to poll accepts. */
  poll_token_hash?: string;
}

/** Whoever has the admin key from the settings. */
export const ADMIN_KEY: Principal = { ...withAllRights('admin_key'), expires_at: null };

export const DEFAULT_TENANT = 'default';
export const OPERATOR_TENANT = 'operator';

/** These two tenants always exist. */
export const isBuiltInTenant = (id: string) => id === DEFAULT_TENANT || id === OPERATOR_TENANT;

export function maySee(actor: Actor, { tenant_id }: { tenant_id: string }): boolean {
  return actor.tenant_id === null || actor.tenant_id === tenant_id;
}

/** Whether it works for the operator, and not for one of the operator's customers. */
export const isStaff = ({ role }: Pick<Actor, 'role'>) => role === 'admin' || role === 'viewer';

export const mayReadSecrets = ({ role, read_only }: Actor) => !read_only && (role === 'admin' || role === 'tenant');

export function tenantNotFound(id: string, field = 'tenant_id'): Problem {
  return new Problem('tenant_not_found', `There is no tenant "${id}". POST /v1/tenants makes one.`, field);
}

/** The tenant that a call is about; null when it spans all. */
export function tenantNamedBy(actor: Actor, named: string | null | undefined, field = 'tenant_id'): string | null {
  if (named && !maySee(actor, { tenant_id: named })) {
    throw new Problem(
      'not_found',
      `This call is kept to the tenant "${actor.tenant_id}", so it cannot name "${named}".`,
      field,
    );
  }
  return named ?? actor.tenant_id;
}

export function forbidden(detail: string, field?: string): Problem {
  return new Problem('forbidden', detail, field);
}

export function requireRole({ role }: Actor, roles: readonly Role[]): void {
  if (!roles.includes(role))
    throw forbidden(`This call needs a key with the role ${roles.join(' or ')}, and this one's is ${role}.`);
}

export function requireWritable({ read_only }: Actor): void {
  if (read_only) throw forbidden('This link is read-only.');
}
