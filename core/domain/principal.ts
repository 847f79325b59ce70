import { Problem } from './problem';

export const ROLES = ['admin', 'publisher', 'tenant'] as const;
export type Role = (typeof ROLES)[number];

/** Who makes an API call. */
export interface Principal {
  role: Role;
  /** Null for the operator's key from the settings. */
  key_id: string | null;
  /** The one tenant that the caller is kept to, if any. */
  tenant_id: string | null;
  scopes: string[];
  /** A portal link acts for its tenant, but owns no endpoint, since it soon expires. */
  portal: boolean;
  read_only: boolean;
  expires_at: number | null;
}

export const DEFAULT_TENANT = 'default';
export const OPERATOR_TENANT = 'operator';

export function maySee(principal: Principal, { tenant_id }: { tenant_id: string }): boolean {
  return principal.tenant_id === null || principal.tenant_id === tenant_id;
}

export function tenantNotFound(id: string, field = 'tenant_id'): Problem {
  return new Problem('tenant_not_found', `There is no tenant "${id}". POST /v1/tenants makes one.`, field);
}

/** The tenant that a call is about; null when it spans all. */
export function tenantNamedBy(
  principal: Principal,
  named: string | null | undefined,
  field = 'tenant_id',
): string | null {
  if (named && !maySee(principal, { tenant_id: named })) {
    throw new Problem(
      'not_found',
      `This call is kept to the tenant "${principal.tenant_id}", so it cannot name "${named}".`,
      field,
    );
  }
  return named ?? principal.tenant_id;
}

export function forbidden(detail: string, field?: string): Problem {
  return new Problem('forbidden', detail, field);
}
